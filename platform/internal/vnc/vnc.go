// Package vnc is the desktop of a VNC server: the whole screen as one window, with pixels and no tree.
//
// [Open] connects to one. Most programs let package desktop choose. docs/vnc.md has the limits.
package vnc

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/repaint"
	"github.com/runtask/runtask/platform/internal/seat"
)

// passwordVariable is where the command line takes the password from.
const passwordVariable = "RUN_TASK_VNC_PASSWORD"

// Config says which server to drive, and how.
type Config struct {
	// Address is HOST:PORT. There is no default port.
	Address string
	// Password is for VNC authentication, which reads its first 8 bytes.
	Password string
	// Env names the folder for stored data, which has the lock and the notes.
	Env platform.Env
	// KeyDelay is a pause after each typed character, for apps that drop keys.
	KeyDelay time.Duration

	patience patience
}

// A patience is how long a server has to greet, to answer once it has, and to come back once it is lost.
type patience struct{ greeting, answer, comeback time.Duration }

// A Desktop is a [platform.Desktop] on a VNC server.
type Desktop struct {
	pixelsOnly
	platform.Seat

	seat    *seat.Seat
	config  Config
	watcher repaint.Watcher // outlasts a link
	// life ends at Close.
	life context.Context
	end  context.CancelCauseFunc
	// link is the latest connection, which may be lost. Whoever replaces it has the token of dialling.
	link     atomic.Pointer[link]
	dialling chan struct{}

	input     sync.Mutex // held throughout a gesture
	lastInput atomic.Pointer[time.Time]
}

var _ platform.Desktop = (*Desktop)(nil)

// Open connects to a server, and waits for its whole screen.
func Open(ctx context.Context, config Config) (*Desktop, error) {
	if err := spelling.CheckHostPort(config.Address); err != nil {
		return nil, fault.New(fault.Usage, "bad VNC address %q: %w", config.Address, err).WithHint("display :1 is usually port 5901")
	}
	dir, err := home.Dir(config.Env.Get)
	if err != nil {
		return nil, err
	}
	config.patience = cmp.Or(config.patience, patience{greeting: 10 * time.Second, answer: 20 * time.Second, comeback: 30 * time.Second})
	d := &Desktop{config: config, dialling: make(chan struct{}, 1)}
	l, err := dial(ctx, config)
	if err == nil {
		if d.seat, err = openSeat(dir, l.conn.RemoteAddr()); err != nil {
			l.drop(err)
			return nil, err
		}
		d.Seat = d.seat
		err = d.adopt(ctx, l, nil)
	}
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), explain(config.Address, err))
	}
	d.life, d.end = context.WithCancelCause(context.Background())
	return d, nil
}

// System implements [platform.Desktop].
func (*Desktop) System() platform.System { return platform.UnknownSystem }

// Name says which desktop this is.
func (d *Desktop) Name() string { return "VNC server " + d.config.Address }

// Env returns the environment for a check's command. That runs on this machine, so it has no display to mistake for the desktop.
func (d *Desktop) Env() platform.Env {
	return d.config.Env.With(passwordVariable, "DISPLAY", "WAYLAND_DISPLAY")
}

// Address is empty, since this is no private desktop.
func (d *Desktop) Address() string { return "" }

// Close implements [platform.Desktop]. It lets a gesture that is under way release what it holds.
func (d *Desktop) Close() error {
	closed := fault.New(fault.Desktop, "the connection to %s has been closed", d.config.Address)
	d.end(closed)
	d.input.Lock()
	defer d.input.Unlock()
	d.dialling <- struct{}{}
	defer func() { <-d.dialling }()
	d.seat.Close()
	d.link.Load().drop(closed)
	return nil
}

// untilClosed returns a context that also ends at Close.
func (d *Desktop) untilClosed(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if d.life.Err() != nil {
		cancel(context.Cause(d.life))
	}
	unwatch := context.AfterFunc(d.life, func() { cancel(context.Cause(d.life)) })
	return ctx, func() {
		unwatch()
		cancel(nil)
	}
}
