package gate

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// A trail is where a plan has knowingly gone, so that its next action may follow it there, and nowhere else.
type trail struct {
	window platform.WindowID
	target string
	// mayOpen is set if the last action was of a kind that opens dialogs.
	mayOpen bool
	// unsettled is the last action whose effect is unknown.
	unsettled action.Action
}

func (tr *trail) note(t *attempt) {
	verb := t.Action.Verb
	if t.Effect == action.Unknown && verb.Acts() {
		tr.unsettled = t.Action
	}
	switch {
	case verb == action.Wait:
		tr.mayOpen = true
	case t.after == nil || isHarmless(verb):
	case verb == action.Focus || verb == action.Launch && t.after.Window.Owner == 0:
		tr.window, tr.mayOpen = t.after.Window.ID, true
	default:
		tr.window, tr.target = t.before.Window.ID, ""
		onlyEdits := verb == action.SetValue || verb == action.Type && !strings.HasSuffix(t.Action.Text, "\n")
		if e := t.at.Element; e != nil {
			tr.target, onlyEdits = e.Ref, onlyEdits || verb == action.Click && e.TakesText()
		}
		tr.mayOpen = !onlyEdits
	}
}

// knows reports whether the plan has seen a window, or has gone there by its own actions.
func (tr *trail) knows(order Order, w platform.Window) bool {
	return w.ID == order.Planned.Window.ID || order.Follows && (w.ID == tr.window || w.ID == order.Planned.Window.Owner)
}

// windowStillFits keeps an action out of a window that its plan can have known nothing of, where a name may mean something else.
func (tr *trail) windowStillFits(order Order, now *som.Frame) error {
	switch {
	case order.Planned.Gap == platform.Hung && now.Gap != platform.Hung && !order.Follows:
		return fault.New(fault.StaleSnapshot, "the app is responding again, and may have moved on")
	case !tr.knows(order, now.Window) && (!order.Follows || !tr.mayOpen):
		return fault.New(fault.StaleSnapshot, "another window is in front now")
	}
	return nil
}

// keysStillFit guards input that names no target, and so would land anywhere.
// A plan may open a dialog and fill in its field. It may not answer one unseen.
func (tr *trail) keysStillFit(order Order, now *som.Frame) error {
	planned, focused := order.Planned, now.Focused()
	fillsField := order.Verb == action.Type && focused.IsField()
	switch {
	case !tr.knows(order, now.Window) && !fillsField:
		return fault.New(fault.StaleSnapshot, "another window is in front now")
	case order.Verb == action.Type && hasOpenMenu(now) && !hasOpenMenu(planned):
		return fault.New(fault.StaleSnapshot, "a menu has opened, which would take the text for commands")
	case now.Window.ID != planned.Window.ID || focused == nil:
	case focused.IsButton() && counterpart(focused, planned) == nil && focused.Ref != tr.target: // a browser's dialog has no window
		return fault.New(fault.StaleSnapshot, "%s has appeared, and has the keyboard", focused)
	case !order.Follows && planned.Focused() != nil && counterpart(planned.Focused(), now) != focused:
		return fault.New(fault.StaleSnapshot, "the keyboard focus has moved")
	case !order.Follows && planned.Focused() != nil && focused.TakesText() && planned.Focused().Caret != focused.Caret:
		return fault.New(fault.StaleSnapshot, "the caret has moved")
	}
	return nil
}

func hasOpenMenu(f *som.Frame) bool {
	return slices.ContainsFunc(f.Elements, func(e som.Element) bool {
		return e.Role == platform.RoleMenuItem && f.WindowOf(&e).Kind == platform.Popup
	})
}
