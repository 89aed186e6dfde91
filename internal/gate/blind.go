package gate

import (
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// keysStillFit guards input that names no target, and so would land anywhere.
// A plan may open a dialog and fill in its field. It may not answer one unseen.
func (g *Gate) keysStillFit(order Order, now *som.Frame) error {
	planned, focused := order.Planned, now.Focused()
	known := now.Window.ID == planned.Window.ID || order.Follows && (now.Window.ID == g.lastWindow || now.Window.ID == planned.Window.Owner)
	fillsField := order.Follows && order.Verb == action.Type && focused != nil && focused.State.Has(platform.Editable)
	switch {
	case !workspace.HasKeyboard(now):
		return fault.New(fault.FocusFailed, "another window has taken the keyboard")
	case !known && !fillsField:
		return fault.New(fault.StaleSnapshot, "another window is in front now")
	case order.Verb == action.Type && hasOpenMenu(now) && !hasOpenMenu(planned):
		return fault.New(fault.StaleSnapshot, "a menu has opened, which would take the text for commands")
	case now.Window.ID != planned.Window.ID || focused == nil:
	case isButton(focused) && counterpart(focused, planned) == nil && focused.Ref != g.lastTarget: // a browser's dialog has no window
		return fault.New(fault.StaleSnapshot, "%s has appeared, and has the keyboard", focused)
	case !order.Follows && planned.Focused() != nil && counterpart(planned.Focused(), now) != focused:
		return fault.New(fault.StaleSnapshot, "the keyboard focus has moved")
	}
	return nil
}

func hasOpenMenu(f *som.Frame) bool {
	return slices.ContainsFunc(f.Elements, func(e som.Element) bool {
		return e.Role == platform.RoleMenuItem && f.WindowOf(&e).Kind == platform.Popup
	})
}

// noteWhere remembers where a plan has knowingly gone, so that keys may follow it there.
func (g *Gate) noteWhere(t *attempt) {
	switch verb := t.Action.Verb; {
	case t.after == nil || verb == action.Wait || isHarmless(verb):
	case verb == action.Focus || verb == action.Launch && t.after.Window.Owner == 0:
		g.lastWindow = t.after.Window.ID
	default:
		g.lastWindow, g.lastTarget = t.before.Window.ID, ""
		if t.at.Element != nil {
			g.lastTarget = t.at.Element.Ref
		}
	}
}
