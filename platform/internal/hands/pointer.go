package hands

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

const (
	// BetweenClicks keeps two clicks out of the same millisecond, where Chromium takes them for one.
	BetweenClicks = 10 * time.Millisecond
	// arriveWithin is how long a system may take to move the pointer.
	arriveWithin = 500 * time.Millisecond
	// draggingNote is set while the button is down.
	draggingNote = "dragging"
)

// Pointer implements [platform.Input].
func (h *Hands) Pointer(ctx context.Context) (image.Point, error) { return h.device.Pointer(ctx) }

// Move implements [platform.Input].
func (h *Hands) Move(ctx context.Context, to image.Point) error {
	return h.perform(ctx, platform.Window{}, "", func(g *gesture) error { return g.move(ctx, to) })
}

// Click implements [platform.Input].
func (h *Hands) Click(ctx context.Context, w platform.Window, at image.Point, button platform.Button, times int, held ...platform.Key) error {
	return h.perform(ctx, w, "", func(g *gesture) error {
		for nth := 1; nth <= times; nth++ {
			if nth > 1 {
				_ = Pause(ctx, BetweenClicks) // the next click sees a cancellation
			}
			err := g.sendAt(ctx, w, at, func() error {
				if len(held) > 0 {
					return h.device.ClickHolding(ctx, held, button, nth)
				}
				return cmp.Or(h.device.Push(ctx, button, nth), h.device.Lift(context.WithoutCancel(ctx), button, nth))
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Scroll implements [platform.Input].
func (h *Hands) Scroll(ctx context.Context, w platform.Window, at, notches image.Point) error {
	return h.perform(ctx, w, "", func(g *gesture) error {
		return g.sendAt(ctx, w, at, func() error { return h.device.Turn(ctx, notches) })
	})
}

// Drag implements [platform.Input].
func (h *Hands) Drag(ctx context.Context, w platform.Window, from, to image.Point, via ...image.Point) error {
	return h.perform(ctx, w, "", func(g *gesture) error {
		if err := CheckRoute(via, to, h.device.Bounds()); err != nil {
			return err
		}
		target, err := h.device.WindowAt(ctx, to)
		if err != nil {
			return err
		}
		err = g.sendAt(ctx, w, from, func() error {
			_ = h.seat.SetNote(draggingNote, []byte("left")) // it matters only if we are killed
			return h.device.Push(ctx, platform.Left, 1)
		})
		if !g.sent {
			_ = h.seat.SetNote(draggingNote, nil)
			return err
		}
		if err == nil {
			err = Carry(ctx, from, via, to, func(at image.Point) error { return g.move(ctx, at) })
		}
		if err == nil {
			err = g.checkDrop(ctx, w, target, to)
		}
		if err != nil {
			_ = h.device.Jump(context.WithoutCancel(ctx), from) // where letting go does least
		}
		return cmp.Or(err, h.drop(context.WithoutCancel(ctx)))
	})
}

func (h *Hands) drop(ctx context.Context) error {
	if err := h.device.Lift(ctx, platform.Left, 1); err != nil {
		return err
	}
	_ = h.seat.SetNote(draggingNote, nil) // one that stays costs the next run a needless release
	return nil
}

// checkDrop also allows any window of w's program, since what is dragged may be one.
func (g *gesture) checkDrop(ctx context.Context, w, target platform.Window, at image.Point) error {
	now, err := g.device.WindowAt(ctx, at)
	if err == nil && now.ID != target.ID && !sameProgram(now, w) {
		return fault.New(fault.StaleScreenshot, "the drag would have ended in another place")
	}
	return err
}

// sendAt emits input at a point of w.
func (g *gesture) sendAt(ctx context.Context, w platform.Window, at image.Point, emit func() error) error {
	if err := g.move(ctx, at); err != nil {
		return err
	}
	for deadline := time.Now().Add(arriveWithin); !g.isAt(ctx, at) && time.Now().Before(deadline); {
		if err := Pause(ctx, time.Millisecond); err != nil {
			return err
		}
	}
	return g.send(ctx, func() error { return g.checkPointer(ctx, w, at) }, emit)
}

func (g *gesture) checkPointer(ctx context.Context, w platform.Window, at image.Point) error {
	switch over, err := g.device.WindowAt(ctx, at); {
	case err != nil:
		return err
	case !g.isAt(ctx, at):
		return fault.New(fault.StaleScreenshot, "the pointer did not stay at that point")
	case over.ID != w.ID:
		return fault.New(fault.StaleScreenshot, "another window is at that point now")
	}
	return nil
}

// isAt allows for a pixel of rounding, on a screen that is scaled.
func (g *gesture) isAt(ctx context.Context, at image.Point) bool {
	now, err := g.device.Pointer(ctx)
	return err == nil && now.Sub(at).In(image.Rect(-1, -1, 2, 2))
}

func (g *gesture) move(ctx context.Context, to image.Point) error {
	if err := CheckOnScreen(to, g.device.Bounds()); err != nil {
		return err
	}
	if err := g.GiveWay(ctx); err != nil {
		return err
	}
	return g.device.Jump(ctx, to)
}

// CheckOnScreen refuses a point that the pointer cannot go to.
func CheckOnScreen(p image.Point, screen image.Rectangle) error {
	if !p.In(screen) {
		return fault.New(fault.Usage, "point %v is outside the screen %v", p, screen)
	}
	return nil
}

func sameProgram(a, b platform.Window) bool { return a.PID != 0 && a.PID == b.PID }
