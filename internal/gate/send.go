package gate

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// send is the one place where input goes out. Every verb is made of its pieces,
// so that each is judged by what it would set off, whatever the verb is called.
func (g *Gate) send(ctx context.Context, t *attempt, risks []policy.Question, input func() error) error {
	if err := g.clear(ctx, t, risks); err != nil {
		return err
	}
	g.Veil.Entering = false
	return g.watch(ctx, t, input)
}

// watch records the intent, does something, and waits for the app to finish with it.
func (g *Gate) watch(ctx context.Context, t *attempt, do func() error) error {
	if err := cmp.Or(g.intend(t), ctx.Err()); err != nil {
		return err
	}
	from := t.latest()
	changed := g.Workspace.Desktop.NextChange(from.Shown...)
	err := do()
	if nothingWentOut(err) {
		return err
	}
	t.sent, t.broken, t.after, g.lastInput = true, err != nil, nil, time.Now()
	if code := fault.CodeOf(err); err != nil && code != fault.FocusFailed && code != fault.StaleSnapshot {
		return err // where typing was only cut short, a look tells how far it got
	}
	after, waited, settleErr := g.settle(ctx, t, from, changed)
	t.after, t.Settling = after, t.Settling+waited
	return cmp.Or(settleErr, err)
}

func nothingWentOut(err error) bool {
	early := []fault.Code{fault.Unsupported, fault.Usage, fault.NotFound, fault.Ambiguous}
	return errors.Is(err, platform.ErrNotSent) || slices.Contains(early, fault.CodeOf(err))
}

func (g *Gate) intend(t *attempt) error {
	if t.intended {
		return nil
	}
	t.intended = true
	g.drawAim(t)
	return cmp.Or(g.Trace.Write("intent", trace.Intent{Aim: t.Aim, Window: t.before.Window.Title}), g.Trace.Sync())
}

// sendPointer is the way to the pointer. It judges what is under each point at
// which a button goes down or up, and hands on the window that is to get the input.
func (g *Gate) sendPointer(ctx context.Context, t *attempt, at image.Point, presses []image.Point, input func(platform.Window) error) error {
	var risks []policy.Question
	for _, p := range presses {
		more, err := g.risksAt(ctx, t, p)
		if err != nil {
			return err
		}
		risks = append(risks, more...)
	}
	return g.send(ctx, t, risks, func() error {
		g.Workspace.Hold.Aim(at)
		return input(platform.WindowAt(t.latest().Shown, at))
	})
}

// flash outlasts the time for which a keypad's button stays lit for its key, and may ignore that key.
const flash = 200 * time.Millisecond

// sendKeys is the way to the keyboard, and open only while the run's window has it.
func (g *Gate) sendKeys(ctx context.Context, t *attempt, chords []platform.Chord, input func(platform.Window) error) error {
	if t.sent && !workspace.HasKeyboard(t.latest()) {
		g.regainKeyboard(ctx, t, t.latest())
	}
	now := t.latest()
	switch {
	case now.Window.ID != t.before.Window.ID:
		return fault.New(fault.StaleSnapshot, "another window is in front now")
	case !workspace.HasKeyboard(now):
		return fault.New(fault.FocusFailed, "another window has taken the keyboard")
	}
	if slices.ContainsFunc(chords, func(c platform.Chord) bool { return isEnter(c.Key()) }) {
		if err := g.checkGuard(ctx, t); err != nil { // typing has taken time, and it is Enter that sends
			return err
		}
	}
	risks, err := g.risksOfKeys(ctx, t, chords)
	if err != nil {
		return err
	}
	if now.IsKeypad() {
		workspace.Await(ctx, nil, flash-time.Since(g.lastInput))
	}
	return g.send(ctx, t, risks, func() error {
		if focused := now.Focused(); focused != nil {
			g.Workspace.Hold.Aim(focused.Centre())
		}
		return input(now.Window)
	})
}
