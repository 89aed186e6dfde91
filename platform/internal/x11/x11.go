//go:build linux

// Package x11 is the desktop of an X display, with AT-SPI for its tree.
//
// [Open] connects to a display, and [OpenPrivate] starts one of its own. Most
// programs let package desktop choose.
package x11

import (
	"cmp"
	"context"
	"image"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/x11/internal/clipboard"
	"github.com/runtask/runtask/platform/internal/x11/internal/overlay"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

// Config says which display to drive, and how.
type Config struct {
	// Env names the display and its buses, and is given to launched apps.
	Env platform.Env
	// Monitor is a monitor's name or its number from 1. Empty means all of them.
	Monitor string
	// KeyDelay is a pause after each typed character, for apps that drop keys.
	KeyDelay time.Duration
}

// A Desktop is a [platform.Desktop] on an X display.
type Desktop struct {
	platform.Accessibility
	platform.Launcher

	bus      *atspi.Client
	config   Config
	x        *xconn.Conn
	bounds   image.Rectangle
	knowsPID bool
	hosts    map[int]bool
	camera   *camera
	watcher  *watcher
	pinger   *pinger
	ledger   *ledger
	overlay  *overlay.Overlay // nil where the display cannot show one
	private  *session         // nil on a display that is not ours

	seat      sync.Mutex // held while a hold is made
	hold      atomic.Pointer[hold]
	clipboard *clipboard.Keeper // nil until the first hold, and where the display cannot have one
}

var _ platform.Desktop = (*Desktop)(nil)

// Open connects to the display that config.Env names.
func Open(ctx context.Context, config Config) (*Desktop, error) {
	display := config.Env.Get("DISPLAY")
	if display == "" {
		return nil, fault.New(fault.Desktop, "no desktop: DISPLAY is not set").
			WithHint("add --headless to use a private one")
	}
	x, err := dial(ctx, config.Env)
	if err != nil {
		return nil, fault.New(fault.Desktop, "no desktop: cannot open display %q: %w", display, err).
			WithHint("check DISPLAY and XAUTHORITY, or add --headless to use a private desktop")
	}
	d := &Desktop{config: config, x: x, hosts: apps.Ancestors(), Launcher: &apps.Launcher{Env: config.Env}}
	if err := d.prepare(); err != nil {
		x.Close()
		return nil, err
	}
	d.bus = atspi.NewClient(config.Env, x.Property(x.Root, "AT_SPI_BUS").Text())
	d.Accessibility = d.bus
	go d.handleEvents()
	return d, nil
}

func dial(ctx context.Context, env platform.Env) (*xconn.Conn, error) {
	return xconn.Dial(ctx, env.Get("DISPLAY"), cmp.Or(env.Get("XAUTHORITY"), filepath.Join(env.Get("HOME"), ".Xauthority")))
}

func (d *Desktop) prepare() (err error) {
	unusable := func(why any) error {
		return fault.New(fault.Desktop, "cannot drive display %q: %v", d.config.Env.Get("DISPLAY"), why).
			WithHint("add --headless to use a private desktop")
	}
	if d.isXWayland() && d.config.Env.Get("XDG_SESSION_TYPE") != "x11" {
		return fault.New(fault.Desktop, "%s is XWayland, which has only some of a Wayland session's windows", d.Name()).
			WithHint("pass on WAYLAND_DISPLAY and XDG_RUNTIME_DIR, or add --headless to use a private desktop")
	}
	if _, ok := d.x.Extension("XTEST"); !ok {
		return unusable("it lacks the XTEST extension")
	}
	if err := d.x.EnableXKB(); err != nil {
		return unusable(err)
	}
	if d.watcher, err = newWatcher(d.x); err != nil {
		return unusable(err)
	}
	if d.ledger, err = openLedger(d.x); err != nil {
		return unusable(err)
	}
	_, d.knowsPID = d.x.Extension("X-Resource")
	d.camera, d.pinger = newCamera(d.x), newPinger(d.x)
	if d.bounds, err = d.findMonitor(d.config.Monitor); err != nil {
		return err
	}
	d.overlay, _ = overlay.New(d.x, d.bounds) // a run can do without
	return nil
}

// System implements [platform.Desktop].
func (*Desktop) System() platform.System { return platform.Linux }

// Name says which desktop this is.
func (d *Desktop) Name() string { return "display " + d.config.Env.Get("DISPLAY") }

// Env returns the environment in which a program shows on this desktop.
func (d *Desktop) Env() platform.Env { return d.config.Env }

// Tree implements [platform.Accessibility]. An app that has already missed a
// ping is not asked, so that it costs one deadline and not one for each step.
func (d *Desktop) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	for _, w := range windows {
		if w.Kind == platform.Normal {
			if err := d.Sync(ctx, w); fault.CodeOf(err) == fault.AppHung {
				return platform.Tree{Gap: platform.Hung}, nil
			}
			break
		}
	}
	return d.bus.Tree(ctx, windows)
}

// Close implements [platform.Desktop]. It removes a private desktop that has no lease, with all that runs on it.
func (d *Desktop) Close() error {
	d.leaveSeat()
	d.ledger.settle()
	d.bus.Close()
	d.camera.close()
	d.x.Close()
	if d.private != nil {
		return d.private.leave()
	}
	return nil
}

// gone describes an error of the connection itself.
func (d *Desktop) gone(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Desktop, "display %q is gone: %w", d.config.Env.Get("DISPLAY"), err)
}

func rect(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(int(x), int(y), int(x)+int(width), int(y)+int(height))
}
