//go:build windows

// Package windows is the desktop of 64-bit Windows 10 and 11, with UI Automation for its tree.
//
// [Open] takes the desktop that the process runs on. Most programs let package desktop choose.
package windows

import (
	"context"
	"fmt"
	"image"
	"math/bits"
	"os"
	"path/filepath"
	"time"

	system "golang.org/x/sys/windows"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/repaint"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/windows/internal/launch"
	"github.com/runtask/runtask/platform/internal/windows/internal/uia"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// lookEvery paces the watch for changes, of which Windows sends no event.
const lookEvery = 25 * time.Millisecond

// Config says how to drive the desktop.
type Config struct {
	// Env is given to launched apps, and says where the Start menu is.
	Env platform.Env
	// Monitor is a monitor's name or its number from 1. Empty means all of them.
	Monitor string
	// KeyDelay is a pause after each typed character, for apps that drop keys.
	KeyDelay time.Duration
}

// A Desktop is a [platform.Desktop] on Windows.
type Desktop struct {
	platform.Accessibility
	platform.Input
	platform.Launcher
	platform.Seat

	env      platform.Env
	screen   *screen
	device   *device
	hands    *hands.Hands
	seat     *seat.Seat
	poller   *repaint.Poller
	uia      *uia.Client
	launcher *launch.Launcher
}

var _ platform.Desktop = (*Desktop)(nil)

// Open also makes the whole process see each monitor in its real pixels.
func Open(ctx context.Context, config Config) (*Desktop, error) {
	if err := checkSystem(); err != nil {
		return nil, err
	}
	bounds, err := win32.Monitors().Find(config.Monitor)
	if err != nil {
		return nil, err
	}
	dir, err := system.KnownFolderPath(system.FOLDERID_LocalAppData, 0) // which no variable moves
	if err != nil {
		return nil, fault.New(fault.Desktop, "no folder for the desktop's lock: %w", err)
	}
	d := &Desktop{env: config.Env, uia: uia.New(), launcher: launch.New(config.Env)}
	d.screen = &screen{bounds: bounds, hosts: hosts(), presence: &presence{bounds: bounds}}
	if d.seat, err = seat.Open(filepath.Join(dir, "run-task", fmt.Sprint("session-", win32.Session())), d.screen.presence); err != nil {
		return nil, err
	}
	d.device = &device{screen: d.screen, integrity: win32.Integrity(os.Getpid())}
	d.hands = hands.New(ctx, d.device, d.seat, hands.Config{KeyDelay: config.KeyDelay})
	d.poller = repaint.NewPoller(d.screen, lookEvery)
	d.Accessibility, d.Input, d.Launcher, d.Seat = d.uia, d.hands, d.launcher, d.seat
	return d, nil
}

func checkSystem() error {
	switch {
	case bits.UintSize != 64:
		return fault.New(fault.Desktop, "no desktop: this is a 32-bit program").WithHint("use the build for amd64 or arm64")
	case !win32.HasScreen():
		return fault.New(fault.Desktop, "no desktop: this session has no screen, as in a service or over SSH").
			WithHint("start run-task from the desktop, or add --vnc HOST:PORT")
	case !win32.UseRealPixels():
		return fault.New(fault.Desktop, "no desktop: Windows scales this program's coordinates, so clicks would miss").
			WithHint("use Windows 10 1703 or later, and turn off the high DPI override in the program's properties")
	}
	return nil
}

// System implements [platform.Desktop].
func (*Desktop) System() platform.System { return platform.Windows }

// Name says which desktop this is.
func (*Desktop) Name() string { return fmt.Sprint("Windows session ", win32.Session()) }

// Env returns the environment in which a program shows on this desktop.
func (d *Desktop) Env() platform.Env { return d.env }

// Address is empty, since this is no private desktop.
func (*Desktop) Address() string { return "" }

// Bounds implements [platform.Screen].
func (d *Desktop) Bounds() image.Rectangle { return d.screen.bounds }

// Windows implements [platform.Screen].
func (d *Desktop) Windows(ctx context.Context) ([]platform.Window, error) {
	stack, err := d.screen.Windows(ctx)
	d.launcher.Saw(stack)
	return stack, err
}

// Capture implements [platform.Screen].
func (d *Desktop) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	return d.screen.Capture(ctx, area)
}

// NextChange implements [platform.Screen].
func (d *Desktop) NextChange(windows ...platform.Window) <-chan struct{} {
	return d.poller.NextChange(windows...)
}

// Sync implements [platform.Screen].
func (d *Desktop) Sync(ctx context.Context, w platform.Window) error {
	defer d.poller.Refresh()
	return d.device.Sync(ctx, w)
}

// Tree implements [platform.Accessibility]. An app that takes no messages is not asked.
func (d *Desktop) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	if len(windows) > 0 && fault.CodeOf(d.device.Sync(ctx, windows[len(windows)-1])) == fault.AppHung {
		return platform.Tree{Gap: platform.Hung}, nil
	}
	return d.uia.Tree(ctx, windows)
}

// Close implements [platform.Desktop]. Apps that it has launched stay open, if they have shown a window.
func (d *Desktop) Close() error {
	d.hands.Wait()
	d.poller.Close()
	d.seat.Close()
	_, _ = d.Windows(context.Background()) // for the launcher to see
	d.launcher.Close()
	d.uia.Close()
	return nil
}
