package recipe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/spelling"
)

// withoutDetours leaves out the moves that did nothing for the task, and gives each of the rest its outcome.
func (l Lesson) withoutDetours() (kept []Move) {
	for i, m := range l.Moves {
		later := l.Moves[i+1:]
		switch verb := m.Action.Verb; {
		case m.Before == nil:
		case m.Effect == action.NotSent || verb == action.Zoom || verb == action.Wait:
			continue
		case m.Effect == action.Unchanged && verb.Acts() && l.isIdle(m, later):
			continue
		case m.Cue == nil && detourEndedBy(m, kept) >= 0:
			kept = kept[:detourEndedBy(m, kept)]
			continue
		}
		for j := len(kept) - 1; j >= 0 && kept[j].outcome == nil; j-- {
			kept[j].outcome = m.Before
		}
		if !l.isDoneOver(m, later) {
			kept = append(kept, m)
		}
	}
	for i := range kept {
		kept[i].outcome = cmp.Or(kept[i].outcome, l.Last)
	}
	return kept
}

// isDoneOver finds a button that a refuted recipe pressed, and the model pressed again once it had put things right.
func (l Lesson) isDoneOver(m Move, later []Move) bool {
	if !l.FollowsRefuted || m.Cue == nil || m.At == nil || !m.At.IsButton() || m.Before.IsKeypad() {
		return false
	}
	models := slices.DeleteFunc(slices.Clone(later), func(other Move) bool { return other.Cue != nil || !other.Action.Verb.Acts() })
	return slices.IndexFunc(models, func(other Move) bool { return other.repeats(m) }) > 0
}

// isIdle judges a move that showed no effect. Some have one all the same: a calculator's times sign, Copy, Apply.
func (l Lesson) isIdle(m Move, later []Move) bool {
	next := slices.IndexFunc(later, func(other Move) bool { return other.Effect == action.Changed && other.Action.Verb.Acts() })
	switch verb := m.Action.Verb; {
	case verb == action.Scroll || verb == action.Hover:
		return true
	case verb == action.Launch || verb == action.Focus || verb == action.SaveAs || m.Before.IsKeypad() || next < 0:
		return false
	case later[next].repeats(m): // it was lost, and sent again
		return true
	case holdsKeys(m.Action), verb == action.Click && holdsKeys(later[next].Action):
		return false
	case m.Cue != nil || l.FollowsRefuted || m.Action.Text != "" || later[next].Action.Target.IsZero() && m.hasTakenFocus():
		return false
	case m.At.IsDrawn() || m.Picture != nil && later[next].Action.Target.IsZero(): // a picture does not show the focus
		return false
	case verb == action.Press:
		return !strings.Contains(m.Action.Keys, "+")
	}
	return m.At == nil || !m.At.Control || m.At.IsButton() && !mentions(l.Text, m.At.Name) && !mentionsAny(m.At.Name, unseenWork)
}

func (m Move) hasTakenFocus() bool {
	return m.After != nil && m.After.Focused() != nil && m.After.Focused() == sameElement(m.At, m.After)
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
	if !slices.Contains(dismissals, spelling.Key(name)) || m.After == nil || hasPopup(m.After) {
		return -1
	}
	for i, e := range slices.Backward(earlier) {
		opens := e.After != nil && (hasPopup(e.After) || e.After.Window.ID != e.Before.Window.ID && e.After.Window.Owner != 0)
		// A dialog with one button has come to tell of something that was done.
		isOpener := opens && e.Action.Text == "" && (hasPopup(e.After) || spelling.Key(name) == "cancel")
		switch {
		case !isOpener:
			return -1
		case e.Before.Window.ID == m.After.Window.ID && !hasPopup(e.Before) && slices.Equal(allTexts(e.Before), allTexts(m.After)):
			return i
		}
	}
	return -1
}
