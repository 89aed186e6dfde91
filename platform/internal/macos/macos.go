//go:build unix

// Package macos is the desktop of a Mac. It has been compiled, and tested against a fake, but never run on one.
//
// Open connects to the session that the process is in. Most programs let package desktop choose.
// Its pixels are the system's points, so a Retina display is captured at half its resolution.
package macos

import (
	"context"
	"image"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/macos/internal/ax"
	"github.com/runtask/runtask/platform/internal/macos/internal/keys"
	"github.com/runtask/runtask/platform/internal/macos/internal/launch"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
	"github.com/runtask/runtask/platform/internal/repaint"
	"github.com/runtask/runtask/platform/internal/screens"
	"github.com/runtask/runtask/platform/internal/seat"
)

const (
	// lookPace is the least time between two pictures, each of which is a run of a program.
	lookPace = 100 * time.Millisecond
	// burst is how many characters go out between two checks of the focus.
	burst = 8
)

// Config says how to drive the Mac.
type Config struct {
	// Env is given to launched apps.
	Env platform.Env
	// Monitor is a display's number from 1, which is the main one. Empty means all of them.
	Monitor string
	// KeyDelay is a pause after each typed character, for apps that drop keys.
	KeyDelay time.Duration
}

// A Desktop is a [platform.Desktop] on a Mac.
type Desktop struct {
	platform.Accessibility
	platform.Input
	platform.Launcher
	platform.Seat

	mac    *native.Mac
	env    platform.Env
	bounds image.Rectangle
	hosts  []int
	apps   *ax.Client
	poller *repaint.Poller
	close  func()

	mu sync.Mutex
	// described is what each app last said of its windows, which stands while it does not answer.
	described map[int]ax.Description
}

var _ platform.Desktop = (*Desktop)(nil)

// open needs no permission, so that a run can be stopped, and the faults can be listed, without one.
func open(ctx context.Context, mac *native.Mac, seatDir string, config Config) (*Desktop, error) {
	if !quartz.CurrentSession(mac).Exists {
		return nil, fault.New(fault.Desktop, "no desktop: this process is in no login session with a screen").
			WithHint("start run-task in a terminal on the Mac itself, or drive its Screen Sharing with --vnc")
	}
	mac.CGMainDisplayID() // connects to the window server, which a program with no window of its own has not done
	bounds, err := findMonitor(quartz.Displays(mac), config.Monitor)
	if err != nil {
		return nil, err
	}
	d := &Desktop{mac: mac, env: config.Env, bounds: bounds, hosts: launch.Hosts(mac), Launcher: launch.New(mac, config.Env), described: map[int]ax.Description{}}
	place, err := seat.Open(seatDir, presence{d})
	if err != nil {
		return nil, err
	}
	source, err := quartz.NewSource(mac)
	if err != nil {
		return nil, err
	}
	d.apps = ax.NewClient(mac, func(pid int) bool { return launch.ExecutableOf(mac, pid).IsChromium() })
	d.poller = repaint.NewPoller(outlines{d}, lookPace)
	device := &device{Desktop: d, source: source, keyboard: &keys.Keyboard{Mac: mac, Source: source, Env: config.Env}}
	input := hands.New(ctx, device, place, hands.Config{Burst: burst, KeyDelay: config.KeyDelay})
	d.Accessibility, d.Input, d.Seat = d.apps, input, place
	d.close = sync.OnceFunc(func() {
		input.Wait()
		device.close()
		place.Close()
		d.poller.Close()
		d.apps.Close()
	})
	return d, nil
}

func findMonitor(displays []image.Rectangle, wanted string) (image.Rectangle, error) {
	if len(displays) == 0 {
		return image.Rectangle{}, errNoDisplay()
	}
	var all screens.Layout
	for _, display := range displays {
		all = append(all, screens.Monitor{Bounds: display})
	}
	return all.Find(wanted)
}

func errNoDisplay() error {
	return fault.New(fault.Desktop, "no display is awake").WithHint("wake it, and keep it awake with `caffeinate -d`")
}

// System implements [platform.Desktop].
func (*Desktop) System() platform.System { return platform.MacOS }

// Name says which desktop this is.
func (*Desktop) Name() string { return "this Mac's desktop" }

// Env returns the environment in which a program shows on this desktop.
func (d *Desktop) Env() platform.Env { return d.env }

// Address is empty, since no desktop of a Mac is private.
func (*Desktop) Address() string { return "" }

// Bounds implements [platform.Screen].
func (d *Desktop) Bounds() image.Rectangle { return d.bounds }

// NextChange implements [platform.Screen].
func (d *Desktop) NextChange(windows ...platform.Window) <-chan struct{} {
	return d.poller.NextChange(windows...)
}

// Sync implements [platform.Screen]. An app answers between two events, so that does not prove that it has handled the last.
func (d *Desktop) Sync(ctx context.Context, w platform.Window) error {
	err := d.apps.Ping(ctx, w.PID)
	d.poller.Refresh()
	return err
}

// Close implements [platform.Desktop].
func (d *Desktop) Close() error {
	d.close()
	return nil
}
