//go:build linux

// Package portal is the desktop of GNOME or KDE: pixels and input by the desktop's portals, with the person's consent,
// windows by what each shell gives away, and trees by AT-SPI. Call [Open].
package portal

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/repaint"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/gnome"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/kwin"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// Config is that of package wayland.
type Config struct {
	Env      platform.Env
	Monitor  string
	KeyDelay time.Duration
}

// A Desktop is a [platform.Desktop] that asks for consent when it first needs pixels or input.
type Desktop struct {
	platform.Accessibility
	platform.Launcher
	platform.Input
	platform.Seat

	config   Config
	socket   string
	program  string // the compositor's
	shellPID int
	layout   layout
	hosts    map[int]bool
	shell    shell
	bus      *atspi.Client
	consent  *consent
	poller   *repaint.Poller
	seat     *seat.Seat
	device   *device
	hands    *hands.Hands
}

// A shell knows the windows, of which the portals say nothing.
type shell interface {
	Windows(ctx context.Context) ([]platform.Window, error)
	// Focused returns the window that takes keys, or the zero Window if that is unknown.
	Focused(ctx context.Context) (platform.Window, error)
	Activate(ctx context.Context, w platform.Window) error
}

// Open learns what it needs over a connection to the compositor at a socket, and closes that. It raises no dialog.
func Open(ctx context.Context, conn *wire.Conn, socket string, config Config) (_ *Desktop, err error) {
	defer conn.Close()
	pid := int(conn.Peer().Pid)
	d := &Desktop{config: config, socket: socket, program: apps.Program(pid), shellPID: pid, hosts: apps.Ancestors(), Launcher: &apps.Launcher{Env: config.Env}}
	if d.program != gnome.Program && !strings.HasPrefix(d.program, kwin.Program) {
		return nil, fault.New(fault.Desktop, "no desktop: %s does not say where its windows are, so no click could be checked", cmp.Or(d.program, "this compositor")).
			WithHint("on Wayland, only sway, GNOME and KDE Plasma 6 can be driven; add --headless to use a private desktop")
	}
	if d.layout, err = readLayout(ctx, conn, config.Monitor); err != nil {
		return nil, err
	}
	d.consent = newConsent(config.Env, d.layout.scale)
	// With the compositor's process in its name, the folder of a session that has ended is never taken up again.
	dir := fmt.Sprintf("%s.run-task.%d", socket, pid)
	if d.seat, err = seat.Open(dir, d.consent); err != nil {
		return nil, err
	}
	d.bus, d.device = atspi.NewRelativeClient(config.Env), &device{Desktop: d}
	if d.program == gnome.Program {
		d.shell = gnome.New(gnome.Config{
			PID: pid, Env: config.Env, Bus: d.bus, Seat: d.seat, Monitors: d.layout.monitors, Scale: d.layout.scale, Cycle: d.device.cycleWindows,
		})
	} else {
		d.shell = kwin.New(kwin.Config{SessionBus: sessionBus(config.Env), Dir: dir, Bus: d.bus, Seat: d.seat})
	}
	d.poller = repaint.NewPoller(&glimpse{Desktop: d}, pace)
	d.hands = hands.New(ctx, d.device, d.seat, hands.Config{KeyDelay: config.KeyDelay})
	d.Accessibility, d.Input, d.Seat = d.bus, d.hands, d.seat
	return d, nil
}

// System implements [platform.Desktop].
func (*Desktop) System() platform.System { return platform.Linux }

// Name says which desktop this is.
func (d *Desktop) Name() string { return d.program + " on " + filepath.Base(d.socket) }

// Env returns the environment in which a program shows on this desktop.
func (d *Desktop) Env() platform.Env { return d.config.Env }

// Address is empty, since the desktop is not a private one.
func (*Desktop) Address() string { return "" }

// Close implements [platform.Desktop].
func (d *Desktop) Close() error {
	d.hands.Wait()
	d.seat.Close()
	d.poller.Close()
	d.consent.close()
	d.bus.Close()
	return nil
}

// CheckAccessibility reports whether apps have a bus to offer their trees on, and whether windows can be listed.
func (d *Desktop) CheckAccessibility(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := d.bus.Reach(ctx); err != nil {
		return fault.New(fault.Desktop, "no accessibility bus: %w", err).WithHint("install at-spi2-core and log in again, or add --headless")
	}
	_, err := d.Windows(ctx)
	return err
}

// CheckInput asks for consent, and reports whether that gives a keyboard whose layout is known.
func (d *Desktop) CheckInput(ctx context.Context) error {
	_, err := d.device.readKeymap(ctx)
	return err
}
