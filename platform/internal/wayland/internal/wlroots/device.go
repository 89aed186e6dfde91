//go:build linux

package wlroots

import (
	"cmp"
	"context"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/wayland/internal/keymap"
	"github.com/runtask/runtask/platform/internal/wayland/internal/sway"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

const (
	// listenAfter is given to apps to take up a seat's first keyboard and pointer. Nothing tells when they have.
	listenAfter = 400 * time.Millisecond
	// menuDeafFor is how long after opening a menu GTK 3 ignores a click in it, which it takes for the end of the one that opened it.
	menuDeafFor = 520 * time.Millisecond
)

var buttons = map[platform.Button]int{platform.Left: wlr.LeftButton, platform.Right: wlr.RightButton}

// A device is a [hands.Device].
type device struct {
	d         *Desktop
	readyAt   time.Time
	pressedAt time.Time                   // the last key or button
	at        atomic.Pointer[image.Point] // where we last put the pointer
	keymap    *keymap.Keymap
	// window and text are those of the gesture under way.
	window platform.Window
	text   []platform.Key
	// isWithheld is set if the last push was refused, so that there is nothing to lift.
	isWithheld bool
}

func newDevice(d *Desktop, keys *keymap.Keymap) *device {
	v := &device{d: d, keymap: keys, pressedAt: time.Now()}
	if d.client.WasBare {
		v.readyAt = time.Now().Add(listenAfter)
	}
	return v
}

func (v *device) Bounds() image.Rectangle { return v.d.Bounds() }

func (v *device) Sync(ctx context.Context, w platform.Window) error { return v.d.ping(ctx, w) }

func (v *device) Admit(ctx context.Context, w platform.Window, text string) error {
	v.window, v.text = w, nil
	for _, r := range text {
		v.text = append(v.text, platform.Key(r))
	}
	wait := time.Until(v.readyAt)
	if w.Kind == platform.Popup {
		wait = max(wait, menuDeafFor-time.Since(v.pressedAt))
	}
	return hands.Pause(ctx, wait)
}

func (v *device) WindowAt(ctx context.Context, at image.Point) (platform.Window, error) {
	windows, err := v.d.Windows(ctx)
	return platform.WindowAt(windows, at), err
}

// Focused need not look for menus: keys for one go to the app of the window that has the keyboard.
func (v *device) Focused(context.Context) (platform.Window, error) {
	stack, err := v.d.sway.Windows()
	if i := slices.IndexFunc(stack.Windows, func(w sway.Window) bool { return w.Active }); i >= 0 {
		return stack.Windows[i].Window, v.d.sway.CheckMode()
	}
	return platform.Window{}, err
}

// Pointer cannot see the person move it. So each press of a button first puts it back.
func (v *device) Pointer(context.Context) (image.Point, error) {
	if at := v.at.Load(); at != nil {
		return *at, nil
	}
	return image.Point{}, fault.New(fault.Unsupported, "Wayland does not tell where the pointer is").WithHint("move it first")
}

func (v *device) Jump(ctx context.Context, to image.Point) error {
	outputs, err := v.d.client.Outputs(ctx)
	if err != nil {
		return err
	}
	if !wlr.Shows(outputs, to) { // sway would put it on the nearest
		return fault.New(fault.Usage, "point %v is on no monitor", to)
	}
	v.at.Store(&to)
	return v.d.client.Move(ctx, to)
}

func (v *device) Push(ctx context.Context, button platform.Button, nth int) error {
	if v.isWithheld = false; nth == 1 {
		if err := v.checkUncovered(ctx); err != nil {
			v.isWithheld = true
			return hands.NotSent(err)
		}
	}
	v.pressedAt = time.Now()
	return v.d.client.Press(ctx, *v.at.Load(), buttons[button])
}

// checkUncovered looks for what is in no list of windows, such as a notification. Over an X11 app, that cannot be told from its own menu.
func (v *device) checkUncovered(ctx context.Context) error {
	stack, err := v.d.sway.Windows()
	meant := slices.IndexFunc(stack.Windows, func(w sway.Window) bool {
		return w.ID == v.window.ID || w.Active && v.window.Kind == platform.Popup
	})
	switch {
	case meant < 0:
		return cmp.Or[error](err, fault.New(fault.StaleScreenshot, "no window is at that point, and a panel or the wallpaper takes no clicks"))
	case stack.Windows[meant].IsX11 && stack.Windows[meant].Active:
		return nil
	}
	under, err := v.d.sway.UnderPointer(func() error { return v.d.client.Turn(ctx, *v.at.Load(), image.Pt(1, 0)) })
	if err == nil && under != stack.Windows[meant].ID {
		return fault.New(fault.StaleScreenshot, "a notification, a panel or another app's menu is at that point")
	}
	return err
}

func (v *device) Lift(ctx context.Context, button platform.Button, _ int) error {
	if v.isWithheld {
		return nil
	}
	return v.d.client.Release(ctx, buttons[button])
}

func (v *device) Turn(ctx context.Context, notches image.Point) error {
	if err := v.checkUncovered(ctx); err != nil {
		return hands.NotSent(err)
	}
	return v.d.client.Turn(ctx, *v.at.Load(), notches)
}
