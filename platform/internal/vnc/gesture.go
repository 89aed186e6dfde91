package vnc

import (
	"context"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/hands"
)

// A gesture is one call of [platform.Input] on its way out. It keeps to one link, so nothing is ever sent twice.
type gesture struct {
	*link
	// sent is set once a key or a button may have gone down.
	sent bool
}

// perform has a round trip on each side of a gesture. A write to a dead line succeeds, so only
// the first can show that input would not arrive, and only the second that it has.
func (d *Desktop) perform(ctx context.Context, do func(context.Context, *gesture) error) error {
	d.input.Lock()
	defer d.input.Unlock()
	ctx, done := d.untilClosed(ctx)
	defer done()
	g := &gesture{link: d.link.Load()}
	err := g.roundTrip(ctx)
	if err == nil {
		if err = do(ctx, g); err == nil {
			err = g.confirm(ctx)
		}
		if ctx.Err() != nil {
			g.drain(ctx)
		}
		d.lastInput.Store(new(time.Now()))
	}
	if err != nil && g.lost() != nil {
		err = d.recoverFrom(ctx, g)
	}
	if err != nil && !g.sent {
		return hands.NotSent(err)
	}
	return err
}

// recoverFrom redials at once, since that releases what is held. The screen may have changed meanwhile, so the gesture still fails.
func (d *Desktop) recoverFrom(ctx context.Context, g *gesture) error {
	code, fate := fault.StaleScreenshot, "no input was sent"
	if g.sent {
		code, fate = fault.StaleSnapshot, "the input may have been sent, and is not sent again"
	}
	if _, err := d.redial(ctx, g.link); err != nil {
		failure := fault.From(err)
		failure.Message += "; " + fate
		return failure
	}
	return fault.New(code, "the connection to the VNC server was lost, and is back; %s", fate)
}

// push sends messages that hold a key or a button, and notes the keys.
func (g *gesture) push(ctx context.Context, messages []byte, keys ...uint32) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := g.lost(); err != nil {
		return err
	}
	g.mu.Lock()
	for _, key := range keys {
		if !slices.Contains(g.unconfirmed, key) {
			g.unconfirmed = append(g.unconfirmed, key)
		}
	}
	g.mu.Unlock()
	g.sent = true
	_ = g.send(messages) // they count, since they may have arrived; a loss shows in whatever comes next
	return nil
}

// confirm waits until the server has read all that was sent, and so every key's release.
func (g *gesture) confirm(ctx context.Context) error {
	if err := g.roundTrip(ctx); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.unconfirmed = nil
	return nil
}

// drain is for a cancelled gesture. A Close may follow, and a server may drop what it has not yet read.
func (g *gesture) drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = g.confirm(ctx) // the cancellation is the gesture's error
}

// mayBeHeld returns the keys whose release may not have arrived.
func (l *link) mayBeHeld() []uint32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.unconfirmed)
}
