//go:build windows

package windows

import (
	"context"
	"image"
	"time"

	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// CheckAccessibility reports whether UI Automation can be reached.
func (d *Desktop) CheckAccessibility(ctx context.Context) error {
	if err := d.uia.Reach(ctx); err != nil {
		return fault.New(fault.Desktop, "no UI Automation, so only classic controls get marks: %w", err).
			WithHint("it is part of Windows, which `sfc /scannow` repairs")
	}
	return nil
}

// CheckInput nudges the pointer and taps Shift, and reports whether the system saw both.
func (d *Desktop) CheckInput(ctx context.Context) error {
	was, err := d.Pointer(ctx)
	if err != nil {
		return err
	}
	_, monitor := win32.Monitors().Confine(d.Bounds().Min)
	aim := monitor.Min.Add(monitor.Max).Div(2).Add(image.Pt(was.X&1+1, 0))
	if err := d.Move(ctx, aim); err != nil {
		return err
	}
	defer d.Move(ctx, was) //nolint:errcheck // it may have been on another monitor
	if !soon(ctx, func() bool { at, _ := d.Pointer(ctx); return at == aim }) {
		return ignored("pointer")
	}
	defer d.device.send(ctx, win32.Us.Key(win.KEYEVENTF_KEYUP, win.VK_LSHIFT, 0)) //nolint:errcheck // if it fails, so did the press
	// It repeats as a held key does, since the keys' state may be reset when the pointer enters a window, as it is under Wine.
	isAnswered := soon(ctx, func() bool {
		err = d.device.send(ctx, win32.Us.Key(0, win.VK_LSHIFT, 0))
		return err != nil || win32.IsDown(win.VK_LSHIFT)
	})
	if !isAnswered {
		return ignored("keys")
	}
	return err
}

func soon(ctx context.Context, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for !holds() {
		if hands.Pause(ctx, glanceEvery) != nil {
			return false
		}
	}
	return true
}

func ignored(what string) error {
	return fault.New(fault.Desktop, "Windows ignores our %s", what).WithHint("bring a window to the front that does not run as administrator")
}
