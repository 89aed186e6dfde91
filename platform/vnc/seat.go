package vnc

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/platform"
)

const (
	// lockFile is locked by the hold that is awake. The system unlocks it when that process dies.
	lockFile = "seat.lock"
	// holderFile has the token and the description of the latest hold. Only who has the lock writes it.
	holderFile    = "holder"
	longestHolder = 200 // characters
	// A file sends no event that is the same on every system.
	pollEvery = 20 * time.Millisecond
)

// A seat is one server's folder in the home folder, since a server has nowhere to keep a lock or a note.
type seat struct {
	dir  string
	hold atomic.Pointer[hold] // the latest
}

// openSeat goes by the address that answered, so that a server's names all lead to one seat.
func openSeat(homeDir string, server net.Addr) (*seat, error) {
	name := server.String()
	if at, err := netip.ParseAddrPort(name); err == nil && (at.Addr() == netip.IPv6Loopback() || at.Addr().String() == "127.0.0.1") {
		name = fmt.Sprint("localhost:", at.Port())
	}
	s := &seat{dir: filepath.Join(homeDir, "vnc", fmt.Sprintf("%.8x", sha256.Sum256([]byte(name))))}
	return s, home.Cannot("make the folder for a VNC desktop", os.MkdirAll(s.dir, 0o700))
}

func (s *seat) path(name string) string { return filepath.Join(s.dir, name) }

// A hold is a [platform.Hold]. Nothing of a person at the other end can be seen, and nothing shown to them.
type hold struct {
	seat    *seat
	token   string
	lock    *flock.Flock
	stop    context.CancelCauseFunc
	release func()
}

// Hold implements [platform.Seat]. Only Stop ends the context as cancelled: there is no Esc to watch.
func (d *Desktop) Hold(ctx context.Context, holder string) (context.Context, platform.Hold, error) {
	h := &hold{seat: d.seat, token: rand.Text(), lock: flock.New(d.path(lockFile))}
	if err := h.takeLock(); err != nil {
		return nil, nil, err
	}
	holder = excerpt.Cut(excerpt.Line(holder), longestHolder)
	var leave func()
	err := home.Cannot("note who holds the desktop", os.WriteFile(d.path(holderFile), []byte(h.token+" "+holder), 0o600))
	if err == nil {
		ctx, leave, err = running.Enrol(ctx, d.dir, holder)
	}
	if err != nil {
		_ = h.lock.Close()
		return nil, nil, err
	}
	ctx, h.stop = context.WithCancelCause(ctx)
	h.release = sync.OnceFunc(func() {
		d.hold.CompareAndSwap(h, nil)
		leave()
		_ = h.lock.Close()
	})
	if last := d.hold.Swap(h); last != nil {
		last.yield()
	}
	go h.watchForTakeover(ctx)
	d.claimPointer(d.link.Load())
	return ctx, h, nil
}

// takeLock tries for a moment, since another process may only be seeing whether it is free.
func (h *hold) takeLock() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*pollEvery)
	defer cancel()
	_, err := h.lock.TryLockContext(ctx, pollEvery)
	if errors.Is(err, context.DeadlineExceeded) {
		return h.seat.busy()
	}
	return home.Cannot("lock the VNC desktop", err)
}

// isAnothers reports whether a run that is not on this Desktop is at work.
func (s *seat) isAnothers() bool {
	if h := s.hold.Load(); h != nil && h.lock.Locked() {
		return false
	}
	lock := flock.New(s.path(lockFile))
	defer lock.Close()
	isFree, _ := lock.TryRLock()
	return !isFree
}

func (s *seat) holder() (token, description string) {
	text, _ := os.ReadFile(s.path(holderFile)) // with no file, no token fits
	token, description, _ = strings.Cut(string(text), " ")
	return token, cmp.Or(excerpt.Line(description), "an unnamed run")
}

func (s *seat) busy() error {
	_, holder := s.holder()
	return fault.New(fault.Busy, "another run is driving this desktop").WithEvidence(holder).
		WithHint("wait for it, or end it with `run-task stop`")
}

// Stop implements [platform.Seat].
func (s *seat) Stop(context.Context) (holder string, err error) {
	return strings.Join(running.StopAll(s.dir), ", "), nil
}

func (s *seat) leave() {
	if h := s.hold.Load(); h != nil {
		h.Release()
	}
}

func (h *hold) isLatest() bool {
	token, _ := h.seat.holder()
	return token == h.token
}

func (h *hold) watchForTakeover(ctx context.Context) {
	for pause(ctx, pollEvery) == nil {
		if !h.lock.Locked() && !h.isLatest() {
			h.yield()
		}
	}
}

// yield ends a hold that was resting.
func (h *hold) yield() {
	h.stop(fault.New(fault.Busy, "another run has taken the desktop"))
	h.release()
}

func (h *hold) Check(context.Context) error {
	switch {
	case !h.isLatest():
		return h.seat.busy()
	case h.seat.hold.Load() != h:
		return fault.New(fault.Busy, "this run no longer holds the desktop")
	}
	return nil
}

func (h *hold) Rest() { _ = h.lock.Unlock() }

func (h *hold) Wake() error {
	if err := h.takeLock(); err != nil {
		return err
	}
	err := h.Check(context.Background())
	if err != nil {
		h.Rest()
	}
	return err
}

func (h *hold) Release()                          { h.release() }
func (*hold) InUse() bool                         { return false }
func (*hold) AwaitIdle(ctx context.Context) error { return ctx.Err() }
func (*hold) Aim(image.Point)                     {}
