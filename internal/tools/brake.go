package tools

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/platform"
)

// A stop is kept on the desktop and in the home folder, since the person's terminal may reach only one of the two. The later word holds.
const (
	// stopFile has the person's last word.
	stopFile = "tools.stop"
	// useFile is locked by every desk, and touched at each call.
	useFile = "tools.lock"
	// inUseFor is how long after a call from a shell another is expected.
	inUseFor = 10 * time.Minute
)

// A stop says how and when the person stopped the tools, or with no How, when they resumed.
type stop struct {
	How string
	At  int64
}

const byCommand = "stopped by run-task stop"

func newStop(how string) stop { return stop{how, time.Now().UnixNano()} }

func (s stop) err() error {
	return fault.New(fault.Cancelled, "%s at %s, and not resumed since", s.How, time.Unix(0, s.At).Format(time.DateTime)).
		WithHint("run-task resume lets the tools work again")
}

// StopOn refuses the tools on a desktop, in every process.
func StopOn(seat platform.Seat) error { return writeNote(seat, stopNote, newStop(byCommand)) }

// ResumeOn lifts every stop so far for the tools on a desktop.
func ResumeOn(seat platform.Seat) error { return writeNote(seat, stopNote, newStop("")) }

// StopIn refuses the tools of a home folder on every desktop, if they are in use. A stop of some other run is no trap for next week's.
func StopIn(dir string) (wereInUse bool, err error) {
	path := filepath.Join(dir, useFile)
	info, _ := os.Stat(path)
	if info == nil { // they have never been used
		return false, nil
	}
	lock := flock.New(path)
	defer lock.Close()
	if isFree, _ := lock.TryLock(); isFree && time.Since(info.ModTime()) > inUseFor {
		return false, nil
	}
	return true, writeStop(dir, newStop(byCommand))
}

// ResumeIn lifts every stop so far for the tools of a home folder.
func ResumeIn(dir string) error {
	if info, _ := os.Stat(filepath.Join(dir, useFile)); info == nil {
		return nil
	}
	return writeStop(dir, newStop(""))
}

func readStop(dir string) (s stop) {
	text, _ := os.ReadFile(filepath.Join(dir, stopFile))
	_ = json.Unmarshal(text, &s) // with no file, nothing was ever said
	return s
}

func writeStop(dir string, s stop) error {
	text, _ := json.Marshal(s)
	return home.Cannot("note the stop", home.Replace(filepath.Join(dir, stopFile), text))
}

// A brake ends the call that is under way when the person says stop, and refuses calls until they resume.
type brake struct {
	home string
	use  *flock.Flock

	mu   sync.Mutex
	seat platform.Seat // nil while there is no desktop
	// halt ends the latest call.
	halt     context.CancelCauseFunc
	isClosed bool
}

func newBrake(dir string) (*brake, error) {
	b := &brake{home: dir, use: flock.New(filepath.Join(dir, useFile))}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, home.Cannot("make the folder for stored data", err)
	}
	_ = b.use.RLock() // where a file system has no locks, the file's age still tells
	return b, nil
}

func (b *brake) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.isClosed = true
	if b.halt != nil {
		b.halt(nil)
	}
	_ = b.use.Close()
}

func (b *brake) mind(seat platform.Seat) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seat = seat
}

// watch returns a context that ends at a stop in the home folder, or when the brake is closed.
func (b *brake) watch(ctx context.Context) (context.Context, func()) {
	const every = 20 * time.Millisecond // a file sends no event that is the same on every system
	b.mu.Lock()
	defer b.mu.Unlock()
	ctx, halt := context.WithCancelCause(ctx)
	b.halt = halt
	began := time.Now()
	_ = os.Chtimes(b.use.Path(), time.Time{}, began) // the lock still tells
	go func() {
		for ticks := time.Tick(every); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				if said := readStop(b.home); said.How != "" && said.At > began.UnixNano() {
					halt(said.err())
				}
			}
		}
	}()
	return ctx, func() { halt(nil) }
}

// pull stops the tools on the desktop, if cause is the person's doing.
func (b *brake) pull(cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if fault.CodeOf(cause) != fault.Cancelled || b.seat == nil {
		return
	}
	s := newStop(cause.Error())
	_ = writeNote(b.seat, stopNote, s) // a desktop that is gone has no tools
	if b.halt != nil {
		b.halt(s.err())
	}
}

// check fails while the tools are stopped.
func (b *brake) check() error {
	b.mu.Lock()
	seat := b.seat
	b.mu.Unlock()
	return b.checkOn(seat)
}

// checkOn takes a seat that may be nil.
func (b *brake) checkOn(seat platform.Seat) error {
	b.mu.Lock()
	isClosed := b.isClosed
	b.mu.Unlock()
	if isClosed {
		return errWithdrawn()
	}
	last := readStop(b.home)
	if seat != nil {
		if noted := readNote[stop](seat, stopNote); noted.At > last.At {
			last = noted
		}
	}
	if last.How != "" {
		return last.err()
	}
	return nil
}
