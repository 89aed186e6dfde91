//go:build linux

package x11

import (
	"context"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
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

// thawWithin is how long the pointer may stay frozen, as it does until the window manager has passed on an earlier click.
const thawWithin = 500 * time.Millisecond

// Pointer implements [platform.Input].
func (d *Desktop) Pointer(context.Context) (image.Point, error) {
	at, _, err := pointerOf(d.x)
	return at, d.gone(err)
}

// pointerOf returns where the pointer is, and the child of the root that would get a click there.
func pointerOf(x *xconn.Conn) (at image.Point, over xproto.Window, err error) {
	reply, err := xproto.QueryPointer(x.Conn, x.Root).Reply()
	if err != nil {
		return image.Point{}, 0, err
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), reply.Child, nil
}

// Move implements [platform.Input].
func (d *Desktop) Move(ctx context.Context, to image.Point) error {
	return d.perform(ctx, func(g *gesture) error { return g.move(ctx, to) })
}

// Click implements [platform.Input].
func (d *Desktop) Click(ctx context.Context, w platform.Window, at image.Point, button platform.Button, times int, held ...platform.Key) error {
	code := map[platform.Button]byte{platform.Left: buttonLeft, platform.Right: buttonRight}[button]
	return d.perform(ctx, func(g *gesture) error {
		modifiers, err := g.keycodesOf(held)
		if err != nil {
			return err
		}
		defer d.ledger.settle() // which lets go of them only after the thaw, or the button would come up without them
		for click := range times {
			if click > 0 {
				_ = hands.Pause(ctx, hands.BetweenClicks) // the next click sees a cancellation
			}
			err := g.sendAt(ctx, w, at, func() {
				if click == 0 {
					g.holdKeys(modifiers)
				}
				g.tapButton(code, 1)
			})
			if err != nil {
				return err
			}
		}
		// Keys would overtake a click that is held up, and a drag would swallow its release.
		g.awaitThaw(ctx, func(pointer *xproto.QueryPointerReply) bool {
			return pointer.Mask&(xproto.ButtonMask1|xproto.ButtonMask3) == 0
		})
		return nil
	})
}

// Scroll implements [platform.Input].
func (d *Desktop) Scroll(ctx context.Context, w platform.Window, at, notches image.Point) error {
	return d.perform(ctx, func(g *gesture) error {
		return g.sendAt(ctx, w, at, func() {
			g.tapButton(wheelDown, notches.Y)
			g.tapButton(wheelUp, -notches.Y)
			g.tapButton(wheelRight, notches.X)
			g.tapButton(wheelLeft, -notches.X)
		})
	})
}

// Drag implements [platform.Input].
func (d *Desktop) Drag(ctx context.Context, w platform.Window, from, to image.Point, via ...image.Point) error {
	return d.perform(ctx, func(g *gesture) error {
		if err := hands.CheckRoute(via, to, d.bounds); err != nil {
			return err
		}
		target, err := d.windowAt(to)
		if err != nil {
			return err
		}
		defer d.ledger.settle() // which lets go of the button, if the drop did not
		err = g.sendAt(ctx, w, from, func() {
			d.ledger.note(func(owed *debts) { owed.Button = buttonLeft })
			g.push(xproto.ButtonPress, buttonLeft)
		})
		if err != nil {
			return err
		}
		if err = hands.Carry(ctx, from, via, to, func(at image.Point) error { return g.move(ctx, at) }); err == nil {
			err = g.send(ctx, func() error { return d.checkDrop(w, target, to) }, d.ledger.settle)
		}
		if err != nil {
			g.jump(from) // where letting go does least
		}
		return err
	})
}

// sendAt emits input at a point of w.
func (g *gesture) sendAt(ctx context.Context, w platform.Window, at image.Point, emit func()) error {
	if err := g.move(ctx, at); err != nil {
		return err
	}
	g.awaitThaw(ctx, func(pointer *xproto.QueryPointerReply) bool {
		return image.Pt(int(pointer.RootX), int(pointer.RootY)) == at
	})
	return g.send(ctx, func() error { return g.checkPointer(w, at) }, emit)
}

// awaitThaw waits until the pointer shows that it has caught up with what was sent.
func (g *gesture) awaitThaw(ctx context.Context, caughtUp func(*xproto.QueryPointerReply) bool) {
	for deadline := time.Now().Add(thawWithin); time.Now().Before(deadline); {
		pointer, err := xproto.QueryPointer(g.x.Conn, g.x.Root).Reply()
		if err != nil || caughtUp(pointer) || hands.Pause(ctx, time.Millisecond) != nil {
			return
		}
	}
}

func (g *gesture) move(ctx context.Context, to image.Point) error {
	if err := hands.CheckOnScreen(to, g.bounds); err != nil {
		return err
	}
	if err := g.giveWay(ctx); err != nil {
		return err
	}
	g.jump(to)
	return g.gone(g.x.Flush())
}

func (g *gesture) jump(to image.Point) {
	if g.hold != nil {
		g.hold.person.expectMove(to)
	}
	xtest.FakeInput(g.x.Conn, xproto.MotionNotify, 0, 0, g.x.Root, int16(to.X), int16(to.Y), 0)
}

func (g *gesture) tapButton(button byte, times int) {
	for range times {
		g.push(xproto.ButtonPress, button)
		fake(g.x, xproto.ButtonRelease, button)
	}
}

func fake(x *xconn.Conn, event, keyOrButton byte) {
	xtest.FakeInput(x.Conn, event, keyOrButton, 0, x.Root, 0, 0, 0)
}
