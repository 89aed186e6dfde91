package gate

import (
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

func (t *attempt) diverge(d action.Divergence) {
	if !slices.Contains(t.Divergence, d) {
		t.Divergence = append(t.Divergence, d)
	}
}

// noteDivergence compares the screen after an action with the one before it,
// or, for one that was held back, the screen as it is with the one that was planned for.
func (t *attempt) noteDivergence(err error) {
	was, now, code := t.before, t.latest(), fault.CodeOf(err)
	if !t.sent && (err == nil || t.order.Planned == nil) || now == nil {
		return
	}
	if !t.sent {
		was = t.order.Planned
	}
	isOpen := func(w platform.Window) bool {
		return slices.ContainsFunc(slices.Concat(now.Shown, now.Others), func(other platform.Window) bool { return other.ID == w.ID && other.PID == w.PID })
	}
	for divergence, holds := range map[action.Divergence]bool{
		action.FocusLost:  code == fault.FocusFailed || now.Window.ID != 0 && !workspace.HasKeyboard(now),
		action.NewDialog:  hasNewDialog(was, now),
		action.AppHung:    code == fault.AppHung || now.Gap == platform.Hung && t.Effect != action.Changed,
		action.WindowGone: code == fault.WindowGone || was.Window.ID != 0 && (now.Window.ID == 0 || was.Window.Owner == 0 && !isOpen(was.Window)),
	} {
		if holds {
			t.diverge(divergence)
		}
	}
	slices.Sort(t.Divergence)
}

func hasNewDialog(was, now *som.Frame) bool {
	if now.Window.ID != was.Window.ID {
		wasOpen := slices.ContainsFunc(slices.Concat(was.Shown, was.Others), func(w platform.Window) bool { return w.ID == now.Window.ID })
		isWindow := func(e *som.Element) bool { return e.Parent < 0 } // and no bubble or banner in a new browser
		return !wasOpen && (now.Window.Owner != 0 || slices.ContainsFunc(dialogsIn(now), isWindow))
	}
	return was.Gap != platform.Hung && slices.ContainsFunc(dialogsIn(now), func(e *som.Element) bool { return counterpart(e, was) == nil })
}

func dialogsIn(f *som.Frame) []*som.Element {
	return f.Where(func(e *som.Element) bool { return e.State.Has(platform.Dialog) && e.Visible() })
}
