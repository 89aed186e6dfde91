//go:build linux

package x11

import (
	"context"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
)

// CheckAccessibility reports whether apps have a bus to offer their trees on.
func (d *Desktop) CheckAccessibility(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if err := d.bus.Reach(ctx); err != nil {
		return fault.New(fault.Desktop, "no accessibility bus, so controls get no marks: %w", err).
			WithHint("install at-spi2-core and log in again, or add --headless")
	}
	return nil
}

// CheckInput nudges the pointer and taps Shift, and reports whether the server saw both.
func (d *Desktop) CheckInput(ctx context.Context) error {
	ignored := func(what string) error {
		return fault.New(fault.Desktop, "the display ignores our %s", what).WithHint("add --headless to use a private desktop")
	}
	was, err := d.Pointer(ctx)
	if err != nil {
		return err
	}
	aim := d.bounds.Min.Add(d.bounds.Max).Div(2).Add(image.Pt(was.X%2+1, 0))
	if err := d.Move(ctx, aim); err != nil {
		return err
	}
	at, _ := d.Pointer(ctx)
	_ = d.Move(ctx, was) // it may have been on another monitor
	if at != aim {
		return ignored("pointer")
	}

	layout, err := readKeymap(d.x)
	shift := layout.keysFor[keysymOf("shift")]
	if err != nil || shift == nil {
		return ignored("keys")
	}
	defer d.ledger.settle()
	d.ledger.note(func(owed *debts) { owed.Held = shift })
	d.newGesture().push(xproto.KeyPress, byte(shift[0]))
	if state, err := xproto.QueryPointer(d.x.Conn, d.x.Root).Reply(); err != nil || state.Mask&xproto.ModMaskShift == 0 {
		return ignored("keys")
	}
	return nil
}
