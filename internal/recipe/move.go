package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/som"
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
	// Kept is what a read has found.
	Kept string
	// Cue is set if the move came from a recipe. With no Before, it was skipped as done.
	Cue *Cue
}

// aimedAt is the target, or for keys with none, what had the keyboard.
func (m Move) aimedAt() *som.Element {
	if m.Action.Target.IsZero() && (m.Action.Verb == action.Type || m.Action.Verb == action.Press) {
		return m.Before.Focused()
	}
	return m.At
}

// isHarmless is true of a move that only looks around.
func (m Move) isHarmless() bool {
	switch verb := m.Action.Verb; {
	case verb == action.Scroll || verb == action.Hover || verb == action.Focus:
		return true
	case verb == action.Click && isField(m.At):
		return true
	}
	return m.After != nil && m.Action.Text == "" && !hasOpenMenu(m.Before) && hasOpenMenu(m.After)
}

// withoutDetours leaves out the moves that did nothing for the task.
func withoutDetours(moves []Move, sentence string, keepsIdle bool) (kept []Move) {
	for i, m := range moves {
		switch verb := m.Action.Verb; {
		case m.Before == nil:
		case m.Effect == action.NotSent || verb == action.Zoom || verb == action.Wait:
			continue
		case m.Effect == action.Unchanged && verb.Acts() && m.Cue == nil && isIdle(m, moves[i+1:], sentence, keepsIdle):
			continue
		case m.Cue == nil:
			if start := detourEndedBy(m, kept); start >= 0 {
				kept = kept[:start]
				continue
			}
		}
		kept = append(kept, m)
	}
	return kept
}

// isIdle judges a move that showed no effect. Some have one all the same: a calculator's times sign, Copy, Apply.
func isIdle(m Move, later []Move, sentence string, keepsIdle bool) bool {
	later = slices.DeleteFunc(slices.Clone(later), func(l Move) bool { return l.Effect != action.Changed || l.Before == nil })
	verb, keys := m.Action.Verb, strings.ToLower(m.Action.Keys)
	switch {
	case verb == action.Scroll || verb == action.Hover:
		return true
	case verb == action.Launch || verb == action.Focus || verb == action.SaveAs || m.Before.IsKeypad():
		return false
	case len(later) > 0 && later[0].Action.Resembles(m.Action): // it was lost, and sent again
		return true
	case keepsIdle || len(later) == 0 || m.Action.Text != "":
		return false
	case later[0].Action.Target.IsZero() && verb == action.Click && m.After != nil && m.After.Focused() != nil && m.After.Focused() == sameElement(m.At, m.After):
		return false // the next keys go where it has put the focus
	case verb == action.Press:
		return !strings.Contains(keys, "+")
	}
	return m.At == nil || !m.At.Control || m.At.IsButton() && !mentions(sentence, m.At.Name) && !slices.ContainsFunc(unseenWork, func(word string) bool { return mentions(m.At.Name, word) })
}

var (
	unseenWork = strings.Fields("copy save apply 复制 保存 应用")
	dismissals = strings.Fields("escape esc cancel close back 取消 关闭")
)

// detourEndedBy returns where a detour began, if m backs out of menus and dialogs in which nothing was done, and otherwise -1.
func detourEndedBy(m Move, earlier []Move) int {
	name := m.Action.Keys
	if m.At != nil {
		name = m.At.Name
	}
	if !slices.Contains(dismissals, spelling.Key(name)) || m.After == nil || hasOpenMenu(m.After) {
		return -1
	}
	for i, e := range slices.Backward(earlier) {
		opens := e.After != nil && (hasOpenMenu(e.After) || e.After.Window.ID != e.Before.Window.ID && e.After.Window.Owner != 0)
		// A dialog with one button has come to tell of something that was done.
		isOpener := opens && e.Action.Text == "" && (hasOpenMenu(e.After) || spelling.Key(name) == "cancel")
		switch {
		case !isOpener:
			return -1
		case e.Before.Window.ID == m.After.Window.ID && !hasOpenMenu(e.Before) && slices.Equal(allTexts(e.Before), allTexts(m.After)):
			return i
		}
	}
	return -1
}
