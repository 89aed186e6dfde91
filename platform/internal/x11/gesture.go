//go:build linux

package x11

import (
	"cmp"
	"context"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

// A gesture is one call of [platform.Input] on its way out.
type gesture struct {
	*Desktop
	hold    *hold // nil if no run holds the desktop
	presses int   // the person's, when it began
	sent    bool
}

func (d *Desktop) newGesture() *gesture {
	g := &gesture{Desktop: d, hold: d.hold.Load()}
	if g.hold != nil {
		g.presses = g.hold.person.pressCount()
	}
	return g
}

func (d *Desktop) perform(ctx context.Context, do func(*gesture) error) error {
	g := d.newGesture()
	err := d.checkUnlocked(ctx)
	if err == nil {
		err = do(g)
	}
	if err != nil && !g.sent {
		return hands.NotSent(err)
	}
	return err
}

// send emits input if check passes. No other program can raise a window or take the focus in between.
func (g *gesture) send(ctx context.Context, check func() error, emit func()) error {
	if !g.sent && g.hold != nil && g.hold.mindsClipboard() {
		g.hold.clipboard.Save(ctx)
	}
	if err := g.giveWay(ctx); err != nil {
		return err
	}
	return g.x.Exclusively(func() error {
		misplaced := check() // first, since its replies bring the latest news of the person
		if err := cmp.Or(g.interruption(ctx), misplaced); err != nil {
			return cmp.Or(g.gone(g.x.Flush()), err)
		}
		emit()
		return g.gone(g.x.Flush())
	})
}

// giveWay waits while the person moves the pointer.
func (g *gesture) giveWay(ctx context.Context) error {
	for {
		inUse := g.hold != nil && g.hold.InUse()
		if err := g.interruption(ctx); err != nil || !inUse {
			return err
		}
		_ = hands.Pause(ctx, glanceEvery) // the next round sees a cancellation
	}
}

// interruption says why the gesture cannot go on. After a key or a click of the person's, the caret may be anywhere.
func (g *gesture) interruption(ctx context.Context) error {
	if g.hold == nil {
		return ctx.Err()
	}
	var intruded error
	if g.hold.person.pressCount() != g.presses {
		intruded = fault.New(fault.StaleSnapshot, "the person used the keyboard or clicked")
	}
	return cmp.Or(ctx.Err(), g.hold.stopped(), intruded)
}

// push sends an xproto.KeyPress or ButtonPress.
func (g *gesture) push(kind, code byte) {
	if g.hold != nil {
		g.hold.person.expect(xconn.RawInput{Kind: kind, Code: code})
	}
	g.sent = true
	fake(g.x, kind, code)
}
