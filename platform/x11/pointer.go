//go:build linux

package x11

import (
	"context"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/x11/internal/xconn"
)

// X's numbers for the buttons.
const (
	buttonLeft  = 1
	buttonRight = 3
	wheelUp     = 4
	wheelDown   = 5
	wheelLeft   = 6
	wheelRight  = 7
)

// A drag moves as a hand does, since apps begin one only after they have seen it move.
const (
	dragStrides = 12
	dragStride  = 12 * time.Millisecond
)

// betweenClicks keeps two clicks out of the same millisecond, where Chromium takes them for one.
const betweenClicks = 10 * time.Millisecond

// Pointer implements [platform.Input].
func (d *Desktop) Pointer(context.Context) (image.Point, error) {
	reply, err := xproto.QueryPointer(d.x.Conn, d.x.Root).Reply()
	if err != nil {
		return image.Point{}, d.gone(err)
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), nil
}

// Move implements [platform.Input].
func (d *Desktop) Move(ctx context.Context, to image.Point) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !to.In(d.bounds) {
		return fault.New(fault.Usage, "point %v is outside the screen %v", to, d.bounds)
	}
	xtest.FakeInput(d.x.Conn, xproto.MotionNotify, 0, 0, d.x.Root, int16(to.X), int16(to.Y), 0)
	return d.gone(d.x.Flush())
}

// Click implements [platform.Input].
func (d *Desktop) Click(ctx context.Context, at image.Point, button platform.Button, times int) error {
	if err := d.Move(ctx, at); err != nil {
		return err
	}
	code := map[platform.Button]byte{platform.Left: buttonLeft, platform.Right: buttonRight}[button]
	for click := range times {
		if click > 0 {
			if err := pause(ctx, betweenClicks); err != nil {
				return err
			}
		}
		if err := d.tapButton(code, 1); err != nil {
			return err
		}
	}
	return nil
}

// Scroll implements [platform.Input].
func (d *Desktop) Scroll(ctx context.Context, at, notches image.Point) error {
	if err := d.Move(ctx, at); err != nil {
		return err
	}
	for wheel, times := range map[byte]int{wheelDown: notches.Y, wheelUp: -notches.Y, wheelRight: notches.X, wheelLeft: -notches.X} {
		if err := d.tapButton(wheel, times); err != nil {
			return err
		}
	}
	return nil
}

// Drag implements [platform.Input].
func (d *Desktop) Drag(ctx context.Context, from, to image.Point) error {
	if err := d.Move(ctx, from); err != nil {
		return err
	}
	defer d.ledger.settle() // which lets go of the button
	d.ledger.note(func(owed *debts) { owed.Button = buttonLeft })
	fake(d.x, xproto.ButtonPress, buttonLeft)
	for stride := 1; stride <= dragStrides; stride++ {
		if err := pause(ctx, dragStride); err != nil {
			return err
		}
		if err := d.Move(ctx, from.Add(to.Sub(from).Mul(stride).Div(dragStrides))); err != nil {
			return err
		}
	}
	return pause(ctx, 4*dragStride) // the drop target must accept before the button is let go
}

func (d *Desktop) tapButton(button byte, times int) error {
	for range times {
		fake(d.x, xproto.ButtonPress, button)
		fake(d.x, xproto.ButtonRelease, button)
	}
	return d.gone(d.x.Flush())
}

func fake(x *xconn.Conn, event, keyOrButton byte) {
	xtest.FakeInput(x.Conn, event, keyOrButton, 0, x.Root, 0, 0, 0)
}

// pause paces input, where there is no event to wait for.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
