package gate

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

// refuseDoubted holds back a resolved action that could do again what a killed run may have done.
func (g *Gate) refuseDoubted(ctx context.Context, t *attempt) error {
	for _, doubt := range t.order.Doubts {
		if !t.IsRepeatable() && (g.hasSameKeys(doubt.Action, t.Action) || g.hasSameAim(ctx, t, doubt)) {
			return fault.New(fault.Repeated, "%s may have been sent before the interruption, and this could do it twice; judge from the screen, or ask", doubt.Action)
		}
	}
	return nil
}

// hasSameKeys compares what is typed, pressed or named, wherever it goes.
func (g *Gate) hasSameKeys(was, now action.Action) bool {
	typed := func(a action.Action) string { return strings.TrimRight(g.WithKept(a.Text), "\r\n") }
	switch {
	case g.entersWith(was) && g.entersWith(now):
		return true
	case was.Verb != now.Verb:
		return false
	case was.Verb == action.Type:
		return typed(was) == typed(now)
	case was.Verb == action.Press:
		return slices.Equal(slices.Sorted(slices.Values(chordOf(was))), slices.Sorted(slices.Values(chordOf(now))))
	case was.Verb == action.SaveAs, was.Verb == action.Launch:
		return g.WithKept(was.Path) == g.WithKept(now.Path) && strings.EqualFold(was.App, now.App) && was.Text == now.Text
	}
	return false
}

// hasSameAim compares what is set off, by the pointer or by a key.
func (g *Gate) hasSameAim(ctx context.Context, t *attempt, was trace.Aim) bool {
	f, aimedAt := t.before, t.elementOf(t.at)
	switch before, now := was.Action.Verb, t.Action.Verb; {
	case isClick(before) && isClick(now), before == action.RightClick && now == before:
		return isAimOf(was, f, aimedAt, t.at.Point)
	case before == action.Drag && now == before:
		return isNear(was.To, t.to.Point) && (was.Point == nil || t.Action.Target.IsZero() || isAimOf(was, f, aimedAt, t.at.Point))
	case isClick(before):
		if t.Action.Target.IsZero() {
			aimedAt = keyboardHolder(f)
		}
		return slices.ContainsFunc(g.pressedBy(ctx, f, t.Action, aimedAt), func(e *som.Element) bool { return isAimOf(was, f, e, e.Centre()) })
	case isClick(now) && aimedAt != nil:
		holders := f.Where(func(e *som.Element) bool { return e.Control && trace.BoxOf(e.Bounds) == was.Box })
		return slices.ContainsFunc(holders, func(e *som.Element) bool { return slices.Contains(g.pressedBy(ctx, f, was.Action, e), aimedAt) })
	}
	return false
}

// pressedBy returns the controls that an action's Enter or Space would press, with the keyboard on an element, which may be nil.
func (g *Gate) pressedBy(ctx context.Context, f *som.Frame, a action.Action, holder *som.Element) (pressed []*som.Element) {
	switch {
	case g.entersWith(a):
		pressed = g.pressedByEnter(ctx, f, holder, platform.Chord{"enter"})
	case holder != nil && (slices.Equal(chordOf(a), platform.Chord{" "}) || a.Verb == action.Type && strings.Contains(a.Text, " ")):
		pressed = []*som.Element{holder}
	}
	return slices.DeleteFunc(pressed, (*som.Element).TakesText)
}

// isAimOf goes by the name where both have one, since the window may have moved, or another control have taken the place. The element may be nil.
func isAimOf(was trace.Aim, f *som.Frame, e *som.Element, at image.Point) bool {
	target, box := was.Action.Target, image.Rect(was.Box[0], was.Box[1], was.Box[2], was.Box[3])
	if e != nil && target.Name != "" {
		return !was.Vague && slices.Contains(locate.Matching(f, target), e) || spelling.Key(e.Name) == spelling.Key(target.Name) && e.Bounds.Overlaps(box)
	}
	return at.In(box) || isNear(was.Point, at) || was.Point != nil && e != nil && e.ActsAsOne() && image.Pt(was.Point.X, was.Point.Y).In(e.Bounds)
}

func isNear(was *action.Point, now image.Point) bool {
	return action.Action{Target: action.Target{Point: was}}.Resembles(action.Action{Target: action.Target{Point: &action.Point{X: now.X, Y: now.Y}}})
}

func isClick(v action.Verb) bool { return v == action.Click || v == action.DoubleClick }

// entersWith reports whether an action presses a plain Enter, as a key or in its text.
func (g *Gate) entersWith(a action.Action) bool {
	chord := chordOf(a)
	return len(chord) == 1 && isEnter(chord.Key()) || (a.Verb == action.Type || a.Verb == action.SetValue) && strings.ContainsAny(g.WithKept(a.Text), "\r\n")
}

func chordOf(a action.Action) platform.Chord {
	if a.Verb != action.Press {
		return nil
	}
	chord, _ := platform.ParseChord(a.Keys) // it was validated
	return chord
}
