package gate

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// readyTimeout is how long a target may take to show or to be enabled, as a Save button is once a name has been typed.
const readyTimeout = 1500 * time.Millisecond

var (
	errDisabled = errors.New("disabled")
	errCovered  = errors.New("covered")
)

// awaitReady prepares an order, again and again while its target may yet become ready.
func (g *Gate) awaitReady(ctx context.Context, t *attempt) error {
	for deadline := time.Now().Add(readyTimeout); ; {
		err := g.prepareGuarded(ctx, t)
		mayCome := errors.Is(err, errDisabled) || errors.Is(err, errCovered) || errors.Is(err, errNotYet) || t.order.Follows && fault.CodeOf(err) == fault.NotFound
		if !mayCome || g.DryRun || time.Now().After(deadline) || !workspace.Await(ctx, t.before.Changed(), time.Until(deadline)) {
			return err
		}
		if _, _, err := g.Workspace.Settle(ctx, t.before, t.before.Changed()); err != nil {
			return err
		}
	}
}

func (g *Gate) prepareGuarded(ctx context.Context, t *attempt) error {
	t.Action = t.order.Action
	if err := g.prepare(ctx, t); err != nil {
		return err
	}
	return g.checkGuard(ctx, t)
}

// prepare finds out where an order would go, and whether it still can. It sends nothing.
func (g *Gate) prepare(ctx context.Context, t *attempt) (err error) {
	order := t.order
	if err := order.Validate(); err != nil {
		return err
	}
	if t.before, err = g.Workspace.Look(ctx); err != nil {
		return err
	}
	if err := g.Veil.CheckPlaceholders(order.Text); err != nil {
		return err
	}
	if order.Verb == action.Wait && !order.Follows {
		t.before = order.Planned // what it waits for may have come while the model thought
	}
	if order.Verb == action.Launch || order.Verb == action.Focus || order.Verb == action.Wait {
		return nil
	}
	if err := g.secureWindow(ctx, t); err != nil {
		return err
	}
	if err := g.refuseRepeat(t); err != nil { // before a finder spends a call on it
		return err
	}
	if t.at, err = g.resolve(ctx, t, &t.Action.Target); err != nil {
		return err
	}
	if t.to, err = g.resolve(ctx, t, &t.Action.To); err != nil {
		return err
	}
	if order.Verb == action.Scroll && order.Target.IsZero() {
		t.at.Point = g.middleOfFront(t.before)
		return g.pointStillFits(ctx, t.at.Point, t.before, t.before, false)
	}
	if !order.Target.IsZero() {
		t.Point = &action.Point{X: t.at.Point.X, Y: t.at.Point.Y}
	}
	if e := t.at.Element; e != nil && !isHarmless(order.Verb) {
		return g.isReady(ctx, e, order.Verb)
	}
	if order.Target.IsZero() && (order.Verb == action.Type || order.Verb == action.Press) {
		return g.trail.keysStillFit(order, t.before)
	}
	return nil
}

// secureWindow makes sure that the run's window is there and allowed, and for input, that it answers and has the keyboard.
func (g *Gate) secureWindow(ctx context.Context, t *attempt) (err error) {
	if t.before.Window.ID == 0 {
		return fault.New(fault.WindowGone, "no window of this task is open")
	}
	if err := g.approveApp(ctx, t, t.before.Window); err != nil || !t.Action.Verb.Acts() {
		return err
	}
	if !g.Workspace.Responds(ctx, t.before.Window) { // input would wait in its queue, and land on whatever shows when it wakes
		t.before, err = g.Workspace.LookAfresh(ctx)
		return cmp.Or[error](err, fault.New(fault.AppHung, "the app is not responding"))
	}
	if !workspace.HasKeyboard(t.before) {
		t.diverge(action.FocusLost)
		if t.before, err = g.Workspace.Raise(ctx); err != nil {
			return err
		}
	}
	return g.stillFits(t)
}

func (g *Gate) stillFits(t *attempt) error {
	switch {
	case t.before.Window.ID == 0:
		return fault.New(fault.WindowGone, "no window of this task is open")
	case !t.Action.Verb.Acts():
		return nil
	case !workspace.HasKeyboard(t.before):
		return fault.New(fault.FocusFailed, "another window has taken the keyboard")
	}
	if err := g.trail.windowStillFits(t.order, t.before); err != nil || t.order.StillFits == nil {
		return err
	}
	return t.order.StillFits(t.before)
}

func (g *Gate) isReady(ctx context.Context, e *som.Element, verb action.Verb) error {
	if e.State.Has(platform.Disabled) {
		return fault.New(fault.Unsupported, "%s is %w", e, errDisabled)
	}
	if verb == action.Select && !mayHaveOptions(e) {
		return fault.New(fault.Unsupported, "%s has no options to select from", e)
	}
	if cover, covered := g.Workspace.Desktop.Cover(ctx, e.Element, e.Centre()); covered {
		return fault.New(fault.Unsupported, "%s is %w by %s", e, errCovered, &som.Element{Element: cover})
	}
	return nil
}

// middleOfFront is where to scroll with no target: an open list, or else the window.
func (g *Gate) middleOfFront(f *som.Frame) image.Point {
	popup, _ := f.Popup()
	area := cmp.Or(popup, f.Window).Bounds.Intersect(g.Workspace.Desktop.Bounds())
	return area.Min.Add(area.Max).Div(2)
}

func isHarmless(v action.Verb) bool {
	return v == action.Read || v == action.Zoom || v == action.Hover || v == action.Scroll
}
