//go:build windows

package windows

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

const (
	activateTimeout = 2 * time.Second
	// glanceEvery paces the look at who has the keyboard.
	glanceEvery = 10 * time.Millisecond
	// An app has answerWithin to answer, and answerAgainWithin once it has failed to, so that it costs one wait and not one for each step.
	answerWithin      = 2 * time.Second
	answerAgainWithin = 100 * time.Millisecond
)

// Activate implements [platform.Screen].
func (d *Desktop) Activate(ctx context.Context, w platform.Window) error {
	if err := cmp.Or(d.screen.presence.CheckUnlocked(ctx), d.device.Admit(ctx, w, "")); err != nil {
		return err
	}
	handle, began := win32.Window(w.ID), time.Now()
	if handle.IsMinimised() {
		handle.Restore()
	}
	for attempt := 0; win32.Foreground() != handle || handle.IsMinimised(); attempt++ {
		const patience = 25 // glances between attempts
		switch {
		case !handle.Exists():
			return fault.New(fault.WindowGone, "window %q is gone", w.Title)
		case time.Since(began) > activateTimeout:
			return fault.New(fault.FocusFailed, "window %q did not take the keyboard within %s", w.Title, activateTimeout)
		case attempt%(2*patience) == 0:
			// Only the program that sent the last input may hand over the keyboard, so we send some that does nothing.
			_, _ = win32.Send(win32.Us.Mouse(0, image.Point{}, 0))
			win.SetForegroundWindow(handle.HWND())
		case attempt%patience == 0:
			handle.SwitchTo()
		}
		if err := hands.Pause(ctx, glanceEvery); err != nil {
			return err
		}
	}
	return nil
}

// Sync sends messages that do nothing. Each overtakes waiting input, and lets about one event of it through, so there are as many as a key has.
func (d *device) Sync(ctx context.Context, w platform.Window) error {
	const eventsOfKey = 3
	limit := answerWithin
	if w.ID != 0 && d.silent.Load() == uint64(w.ID) {
		limit = answerAgainWithin
	}
	answered := make(chan error, 1)
	go func() {
		var err error
		for i, content := 0, contentOf(win32.Window(w.ID)); i < eventsOfKey && err == nil; i++ {
			_, err = content.Send(limit, win.WM_NULL, 0, 0)
		}
		answered <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-answered:
		if errors.Is(err, win32.ErrNoAnswer) {
			d.silent.Store(uint64(w.ID))
			return fault.New(fault.AppHung, "%q is not responding", w.Title)
		}
		d.silent.CompareAndSwap(uint64(w.ID), 0)
		return nil // a window that is gone has no input left to handle
	}
}

func (d *device) Focused(context.Context) (platform.Window, error) {
	return d.describe(win32.Foreground()), nil
}

// WindowAt asks the system, which knows of shapes, and of windows that it lists to nobody, such as the Start menu.
func (d *device) WindowAt(ctx context.Context, at image.Point) (platform.Window, error) {
	if w := d.describe(win32.WindowAt(at)); w.Kind != platform.Tooltip {
		return w, nil
	}
	stack, err := d.Windows(ctx)
	return platform.WindowAt(stack, at), err
}

// Admit knows that Windows drops input for a program that it trusts more than us, and does not say so.
func (d *device) Admit(_ context.Context, w platform.Window, _ string) error {
	if _, pid := win32.Window(w.ID).Maker(); pid != 0 && win32.Integrity(pid) > d.integrity {
		return fault.New(fault.Desktop, "%q runs as administrator, and Windows lets no input from run-task reach it", w.Title).
			WithHint("start that app the ordinary way, or run-task as administrator too")
	}
	return nil
}
