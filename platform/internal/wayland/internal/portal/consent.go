//go:build linux

package portal

import (
	"cmp"
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/screensaver"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/pipewire"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xdp"
)

const (
	// patience is how long the person has to answer the dialog.
	patience = 2 * time.Minute
	// tokenName is the file, among the stored data, by which the portal remembers their answer.
	tokenName = "portal-token"
	// stopMeans completes "stopped by".
	stopMeans = "the desktop's own button that ends screen sharing"
)

// consent asks the person for a [share], and hears when they end it. It is the [seat.Presence] too, since that is all that can be seen of them.
type consent struct {
	env   platform.Env
	scale int

	asking  sync.Mutex
	current atomic.Pointer[share]
	run     atomic.Pointer[run] // nil between holds
}

// A run is one hold. Within it, no is final: a person who has refused, or ended the sharing, is not asked again.
type run struct {
	person  *seat.Person
	refusal atomic.Pointer[error]
}

func newConsent(env platform.Env, scale int) *consent { return &consent{env: env, scale: scale} }

// Attend implements [seat.Presence].
func (c *consent) Attend(p *seat.Person) (func(), error) {
	r := &run{person: p}
	c.run.Store(r)
	return func() { c.run.CompareAndSwap(r, nil) }, nil
}

// Aim implements [seat.Presence]. Nothing can be drawn over other apps.
func (*consent) Aim(image.Point) {}

// CheckUnlocked implements [seat.Presence].
func (c *consent) CheckUnlocked(ctx context.Context) error {
	if screensaver.Active(ctx, c.env) {
		return seat.ErrLocked()
	}
	return nil
}

// given returns the share that stands, or why none does. It never asks.
func (c *consent) given() (*share, error) {
	s := c.current.Load()
	if s == nil {
		return nil, fault.New(fault.Desktop, "the screen is not being shared")
	}
	return s, context.Cause(s.life)
}

// need returns the share that stands, and asks for one if none does.
func (c *consent) need(ctx context.Context) (*share, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if s, err := c.given(); err == nil {
		return s, nil
	}
	r := c.run.Load()
	if r != nil && r.refusal.Load() != nil {
		return nil, *r.refusal.Load()
	}
	if err := c.CheckUnlocked(ctx); err != nil {
		return nil, err
	}
	c.close()
	s, err := c.ask(ctx)
	if err != nil && r != nil && ctx.Err() == nil {
		r.refusal.Store(&err)
	}
	c.current.Store(s)
	return s, err
}

func (c *consent) ask(ctx context.Context) (*share, error) {
	reader, err := pipewire.Find(c.env) // before the person is troubled
	if err != nil {
		return nil, err
	}
	dir, err := home.Dir(c.env.Get)
	if err != nil {
		return nil, err
	}
	tokenFile := filepath.Join(dir, tokenName)
	session, err := xdp.Start(ctx, xdp.Config{Bus: sessionBus(c.env), TokenFile: tokenFile, Patience: patience})
	if err != nil {
		return nil, err
	}
	s := newShare(session, c.scale)
	context.AfterFunc(session.Life(), func() { s.end(c.judge(context.Cause(session.Life()), tokenFile)) })
	if err := s.watch(ctx, reader); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func sessionBus(env platform.Env) string {
	return cmp.Or(env.Get("DBUS_SESSION_BUS_ADDRESS"), "unix:path="+env.Get("XDG_RUNTIME_DIR")+"/bus")
}

// judge says what the end of a session means. Unless the lock screen has ended it, the person has, and must be asked anew.
func (c *consent) judge(cause error, tokenFile string) error {
	if !errors.Is(cause, xdp.ErrEnded) {
		return cause
	}
	if err := c.CheckUnlocked(context.Background()); err != nil {
		return err
	}
	_ = os.Remove(tokenFile) // there may be none
	var stopped error = fault.New(fault.Cancelled, "stopped by %s", stopMeans)
	if r := c.run.Load(); r != nil {
		r.refusal.Store(&stopped)
		r.person.Stopped(stopMeans)
	}
	return stopped
}

func (c *consent) close() {
	if s := c.current.Swap(nil); s != nil {
		s.close()
	}
}
