//go:build linux

package x11

import (
	"context"
	"image"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/screensaver"
)

func (d *Desktop) keyboardGrabbed() bool { return d.x.KeyboardGrabbed(d.ledger.self) }

// checkFocus fails unless a key would go to w, or to a popup of its program.
// A grab with no window to show for it may be w's own, as a virtual machine's is, but a new one may be a shell's lock screen.
func (d *Desktop) checkFocus(ctx context.Context, w platform.Window, wasGrabbed bool) error {
	grabbed, top := d.keyboardGrabbed(), d.topLevel(xproto.Window(w.ID))
	if !grabbed && top != 0 && top == d.focusedTopLevel() {
		return nil
	}
	windows, err := d.Windows(ctx)
	if err != nil {
		return err
	}
	isOwnPopup := func(other platform.Window) bool { return d.isPopup(other) && d.sameProgram(other, w) }
	switch active := activeOf(windows); {
	case top == 0 || active.ID != w.ID && !isOwnPopup(active):
		return fault.New(fault.FocusFailed, "another window took the keyboard")
	case grabbed && !wasGrabbed && !slices.ContainsFunc(windows, isOwnPopup):
		return fault.New(fault.FocusFailed, "another program grabbed the keyboard")
	}
	return nil
}

// grabber returns the window that most likely has a grabbed keyboard, such as
// a launcher or a locker, unless that is the focused program. X does not say.
func (d *Desktop) grabber(windows []platform.Window) (platform.Window, bool) {
	if locker, ok := d.locker(windows); ok {
		return locker, true
	}
	focused := activeOf(windows)
	popups := slices.DeleteFunc(slices.Clone(windows), func(w platform.Window) bool { return !d.isPopup(w) })
	if len(popups) == 0 || slices.ContainsFunc(popups, func(w platform.Window) bool { return d.sameProgram(w, focused) }) {
		return platform.Window{}, false
	}
	return popups[0], true
}

// locker returns a popup that covers a whole monitor, unless it belongs to the app in use.
func (d *Desktop) locker(windows []platform.Window) (platform.Window, bool) {
	focused, screens := activeOf(windows), d.screens()
	for _, w := range windows {
		covers := slices.ContainsFunc(screens, func(screen image.Rectangle) bool { return screen.In(w.Outer) })
		if covers && d.isPopup(w) && (focused.Kind != platform.Normal || !d.sameProgram(w, focused)) {
			return w, true
		}
	}
	return platform.Window{}, false
}

// checkUnlocked costs one request unless the keyboard is grabbed, as it is by every locker.
func (d *Desktop) checkUnlocked(ctx context.Context) error {
	if !d.keyboardGrabbed() {
		return nil
	}
	windows, err := d.stack()
	if err != nil {
		return err
	}
	if _, covered := d.locker(windows); covered || screensaver.Active(ctx, d.config.Env) {
		return fault.New(fault.ScreenLocked, "the screen is locked").WithHint("unlock it, or add --headless to use a private desktop")
	}
	return ctx.Err() // which may be why no screen saver answered
}

// isPopup leaves out the helper windows that toolkits keep off the screen.
func (d *Desktop) isPopup(w platform.Window) bool {
	return w.Kind == platform.Popup && w.Outer.Overlaps(d.wholeScreen())
}

// sameProgram goes by the connection where the process is unknown.
func (d *Desktop) sameProgram(a, b platform.Window) bool {
	return a.PID != 0 && a.PID == b.PID || d.watcher.programOf(xproto.Window(a.ID)) == d.watcher.programOf(xproto.Window(b.ID))
}

func activeOf(windows []platform.Window) platform.Window {
	if i := slices.IndexFunc(windows, func(w platform.Window) bool { return w.Active }); i >= 0 {
		return windows[i]
	}
	return platform.Window{}
}
