package gate

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/platform"
)

// resolve finds a target on the screen as it is now, and rewrites a mark as a description.
func (g *Gate) resolve(ctx context.Context, t *attempt, target *action.Target) (locate.Match, error) {
	order := t.order
	if target.IsZero() {
		return locate.Match{}, nil
	}
	frame, finders := t.before, []locate.Finder{locate.Exactly}
	if order.Verb == action.Type || order.Verb == action.SetValue || order.Verb == action.Select {
		finders = slices.Insert(finders, 0, onlyField)
	}
	switch {
	case order.Replayed != nil:
		finders = []locate.Finder{order.Replayed.Find}
	case target.Mark != 0 || target.Point != nil:
		frame = order.Planned
	case t.guess != nil:
		finders = append(finders, whole(t.guess))
	case order.Origin == action.Model:
		finders = slices.Concat([]locate.Finder{g.Known}, finders, []locate.Finder{locate.Loosely})
		if !order.Follows { // further on, planning afresh costs the same call and knows more
			finders = append(finders, g.Guess)
		}
	}
	match, err := locate.Find(ctx, frame, *target, finders...)
	if err != nil {
		return match, err
	}
	if e := match.Element; e != nil && (order.Exact == nil || t.guess != nil) {
		t.describe(target, frame, e)
	}
	if t.before, err = g.Workspace.Look(ctx); err != nil { // a finder may have taken seconds
		return match, err
	}
	if err := g.stillFits(t); err != nil {
		return match, err
	}
	if e := match.Element; e.IsDrawn() && e.IsButton() && e.Name == "" && hasAnotherIcon(e, t.before) {
		return match, fault.New(fault.StaleScreenshot, "another picture is now in the place of that %s", e)
	}
	if match.Element != nil {
		return carryOver(match.Element, t.before)
	}
	return match, g.pointStillFits(ctx, match.Point, frame, t.before, order.Follows)
}

// describe rewrites a target so that it would find the same element in another run.
func (t *attempt) describe(target *action.Target, f *som.Frame, e *som.Element) {
	*target = action.Target{Role: string(e.Role), Name: e.Name, Near: e.Near}
	if e.Name == "" {
		target.ID = e.ID
	}
	if slices.Equal(locate.Matching(f, *target), []*som.Element{e}) {
		return
	}
	if fuller, unique := locate.TargetFor(f, e); unique {
		*target = fuller
	} else {
		t.Vague = true
	}
}

// onlyField tells a field from a namesake that could not take a value, such as a column's header. A label stands for the field right after it.
func onlyField(_ context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
	found := locate.Matching(f, t)
	if len(found) == 1 && found[0].Role == platform.RoleText && !found[0].Control {
		found[0] = cmp.Or(f.After(found[0]), found[0])
	}
	fields := slices.DeleteFunc(found, func(e *som.Element) bool { return !e.TakesText() && e.Role != platform.RoleCombobox })
	if len(fields) != 1 {
		return locate.Match{}, fault.New(fault.NotFound, "no one field matches %s", t)
	}
	return locate.At(fields[0]), nil
}

// carryOver finds an element of an earlier frame in a later one.
func carryOver(old *som.Element, now *som.Frame) (locate.Match, error) {
	switch e := counterpart(old, now); {
	case e == nil || !e.Visible():
		return locate.Match{}, fault.New(fault.StaleSnapshot, "%s is no longer in sight", old)
	case e.Name != old.Name || e.Near != old.Near && e.Near != "" && old.Near != "":
		return locate.Match{}, fault.New(fault.StaleSnapshot, "%s has become %s", old, e)
	default:
		return locate.At(e), nil
	}
}

// hasAnotherIcon goes by the size of the ink, which a highlight leaves as it is.
func hasAnotherIcon(old *som.Element, now *som.Frame) bool {
	const slack = 2 // pixels
	e := counterpart(old, now)
	if e == nil {
		return false
	}
	grown := e.Ink.Size().Sub(old.Ink.Size())
	return max(grown.X, -grown.X, grown.Y, -grown.Y) > slack
}

// counterpart also goes by place, since some toolkits make a new object for each look at a row.
func counterpart(old *som.Element, now *som.Frame) (found *som.Element) {
	for i := range now.Elements {
		e := &now.Elements[i]
		if e.Ref == old.Ref && e.Role == old.Role {
			return e
		}
		if e.Window == old.Window && e.Role == old.Role && e.Name == old.Name && e.Bounds == old.Bounds && (e.Name != "" || e.Value == old.Value) {
			found = e
		}
	}
	return found
}

func (g *Gate) pointStillFits(ctx context.Context, p image.Point, planned, now *som.Frame, follows bool) error {
	if !slices.Equal(layout(planned), layout(now)) || follows && differsAround(p, planned, now) {
		return fault.New(fault.StaleScreenshot, "the screen has changed since that point was chosen")
	}
	stack, err := g.Workspace.Stack(ctx)
	if err != nil {
		return err
	}
	top := platform.WindowAt(stack, p)
	if !slices.ContainsFunc(now.Shown, func(w platform.Window) bool { return w.ID == top.ID }) {
		return fault.New(fault.NotFound, "that point is not in the task's window")
	}
	return nil
}

// layout is where the windows are that take clicks.
func layout(f *som.Frame) (windows []platform.Window) {
	for _, w := range f.Shown {
		if w.Kind != platform.Tooltip {
			windows = append(windows, platform.Window{ID: w.ID, Outer: w.Outer})
		}
	}
	return windows
}

// differsAround allows for a highlight or a stroke, but not for other content.
func differsAround(p image.Point, a, b *som.Frame) bool {
	const reach, tolerated = 24, 0.15
	patch := image.Rectangle{p, p}.Inset(-reach)
	differing, _ := a.PixelsDiffering(b, patch, image.Rectangle{})
	return float64(differing) > tolerated*4*reach*reach
}
