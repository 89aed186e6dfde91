package vnc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

// pointerNote has where any of our processes last put the pointer. A server does not say where it is.
const pointerNote = "vnc-pointer"

// Pointer implements [platform.Input]. It knows nothing of a person's moves.
func (d *Desktop) Pointer(context.Context) (image.Point, error) { return d.pointerIn(d.Bounds()), nil }

func (d *Desktop) pointerIn(screen image.Rectangle) (at image.Point) {
	if noted, _ := d.Note(pointerNote); json.Unmarshal(noted, &at) == nil && at.In(screen) {
		return at
	}
	return image.Pt(screen.Max.X-1, screen.Max.Y/2) // out of the way, and in no hot corner
}

func (d *Desktop) notePointer(at image.Point) {
	noted, _ := json.Marshal(at)
	_ = d.SetNote(pointerNote, noted) // without it, the next link moves the pointer aside
}

// claimPointer puts the pointer where we last did. That releases any button that a lost link or a killed run has left
// held. And TigerVNC paints the pointer into the screen for each viewer but the one that has put it where it is.
func (d *Desktop) claimPointer(l *link) {
	_ = l.send(rfb.Pointer(d.pointerIn(l.bounds()), 0)) // a loss shows in the next round trip
}

// CheckInput reports whether the server goes on answering after input. One that only lets us watch does not say so.
func (d *Desktop) CheckInput(ctx context.Context) error {
	return d.Move(ctx, d.pointerIn(d.Bounds()))
}

// Move implements [platform.Input].
func (d *Desktop) Move(ctx context.Context, to image.Point) error {
	return d.perform(ctx, func(_ context.Context, g *gesture) error { return d.move(g, to) })
}

// Click implements [platform.Input].
func (d *Desktop) Click(ctx context.Context, w platform.Window, at image.Point, button platform.Button, times int, held ...platform.Key) error {
	pressed := map[platform.Button]rfb.Buttons{platform.Left: rfb.Left, platform.Right: rfb.Right}[button]
	return d.performAt(ctx, w, at, func(ctx context.Context, g *gesture) error {
		for click := range times {
			if click > 0 {
				_ = hands.Pause(ctx, hands.BetweenClicks) // the next click sees a cancellation
			}
			if err := d.pushHolding(ctx, g, held, taps(at, pressed, 1)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Scroll implements [platform.Input].
func (d *Desktop) Scroll(ctx context.Context, w platform.Window, at, notches image.Point) error {
	return d.performAt(ctx, w, at, func(ctx context.Context, g *gesture) error {
		return g.push(ctx, slices.Concat(
			taps(at, rfb.WheelDown, notches.Y), taps(at, rfb.WheelUp, -notches.Y),
			taps(at, rfb.WheelRight, notches.X), taps(at, rfb.WheelLeft, -notches.X),
		))
	})
}

// Drag implements [platform.Input].
func (d *Desktop) Drag(ctx context.Context, w platform.Window, from, to image.Point, via ...image.Point) error {
	return d.performAt(ctx, w, from, func(ctx context.Context, g *gesture) error {
		if err := hands.CheckRoute(via, to, g.bounds()); err != nil {
			return err
		}
		if err := g.push(ctx, rfb.Pointer(from, rfb.Left)); err != nil {
			return err
		}
		if err := g.carry(ctx, from, via, to); err != nil {
			_ = g.send(taps(from, rfb.Left, 1)) // back to where letting go does least; after a loss, the next link does so
			return err
		}
		return d.move(g, to)
	})
}

func (g *gesture) carry(ctx context.Context, from image.Point, via []image.Point, to image.Point) error {
	err := hands.Carry(ctx, from, via, to, func(at image.Point) error { return g.push(ctx, rfb.Pointer(at, rfb.Left)) })
	return cmp.Or(context.Cause(ctx), err, g.confirm(ctx))
}

// performAt begins a gesture at a point of w, unless the screen has been resized since w was seen.
func (d *Desktop) performAt(ctx context.Context, w platform.Window, at image.Point, do func(context.Context, *gesture) error) error {
	return d.perform(ctx, func(ctx context.Context, g *gesture) error {
		if screen := g.bounds(); w.ID == theWindow && w.Bounds != screen {
			return fault.New(fault.StaleScreenshot, "the screen has been resized to %dx%d", screen.Dx(), screen.Dy())
		}
		if err := d.move(g, at); err != nil {
			return err
		}
		return do(ctx, g)
	})
}

// move holds no button.
func (d *Desktop) move(g *gesture, to image.Point) error {
	if err := hands.CheckOnScreen(to, g.bounds()); err != nil && !g.sent { // a drag must end, even on a screen that has shrunk
		return err
	}
	err := g.send(rfb.Pointer(to, 0))
	if err == nil {
		d.notePointer(to)
	}
	return err
}

// taps is empty for a count below 1.
func taps(at image.Point, button rfb.Buttons, count int) []byte {
	return bytes.Repeat(append(rfb.Pointer(at, button), rfb.Pointer(at, 0)...), max(0, count))
}
