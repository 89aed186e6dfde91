package recipe

import (
	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/som"
)

// A Move is one action of a run, and the frames around it.
type Move struct {
	// Action has its text as the app got it, apart from secrets.
	Action action.Action
	Effect action.Effect
	// After is nil where nothing was sent.
	Before, After *som.Frame
	// At and To are the elements of Before that it aimed at, or nil.
	At, To *som.Element
	// Picture, which may be nil, is how its target looked where the tree was blank.
	Picture *album.Snap
	// Kept is what a read has found.
	Kept string
	// IsByEye is set if the model has said that it went by what only the picture shows.
	IsByEye bool
	// WasAwaited is set if the model then waited, or a replay gave up waiting.
	WasAwaited bool
	// Cue is set if the move came from a recipe. With no Before, it was skipped as done.
	Cue *Cue

	// outcome is how the app stood when the run went on, which may be long after After.
	outcome *som.Frame
}

// aimedAt is the target, or for keys with none, what had the keyboard.
func (m Move) aimedAt() *som.Element {
	if m.Action.Target.IsZero() && (m.Action.Verb == action.Type || m.Action.Verb == action.Press) {
		return m.Before.Focused()
	}
	return m.At
}

// holdsKeys is true of a click with a modifier. It builds on a selection and its anchor, which a frame may not show.
func holdsKeys(a action.Action) bool { return len(a.Modifiers()) > 0 }

// isHarmless is true of a move that only looks around.
func (m Move) isHarmless() bool {
	switch verb := m.Action.Verb; {
	case verb == action.Scroll || verb == action.Hover || verb == action.Focus:
		return true
	case holdsKeys(m.Action):
		return false
	case verb == action.Click && isField(m.At):
		return true
	}
	return m.After != nil && m.Action.Text == "" && !hasPopup(m.Before) && hasPopup(m.After)
}

// repeats reports whether a move does to the same element what an earlier one did.
func (m Move) repeats(earlier Move) bool {
	if m.Before == nil || earlier.Before == nil {
		return false
	}
	a, b := m.Action, earlier.Action
	isSamePlace := m.At == nil && earlier.At == nil && a.Resembles(b) || m.At != nil && earlier.At != nil && m.At.String() == earlier.At.String()
	if m.At.IsDrawn() && m.At.Name == "" {
		isSamePlace = isSamePlace && m.At.Ref == earlier.At.Ref
	}
	return isSamePlace && a.Verb == b.Verb && a.Text == b.Text && a.Keys == b.Keys && a.Direction == b.Direction
}
