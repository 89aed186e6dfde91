package recipe

import (
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
)

// isNeedless reports whether the next step would close a dialog that has not come, and things stand as they would after it.
func (p *Player) isNeedless(f *som.Frame, waited time.Duration) bool {
	cue, isPlain := p.peek(0)
	if !isPlain || !cue.closesDialog() || cue.Place.isInFront(f) {
		return false
	}
	if !allHold(only(cue.After, func(fact Fact) bool { return fact.Kind != changed }), f, nil) {
		return false
	}
	results := only(cue.After, Fact.isResult)
	isNews := len(results) > 0 && p.lastBefore != nil && p.areNews(results, f)
	isQuestion := slices.ContainsFunc(cue.Before, func(fact Fact) bool { return fact.Kind == label })
	next, hasNext := p.peek(1)
	// Where a step of ours was to bring the dialog, it may only be slow.
	return isNews || !isQuestion && (waited >= p.Patience(f) || p.last == nil && hasNext && next.Ready(f) == nil)
}

// skip leaves out the first steps, if they are plainly done.
func (p *Player) skip(f *som.Frame, cue Cue, waited time.Duration) bool {
	count := 0
	switch next, _ := p.peek(1); {
	case holdsKeys(cue.Action), cue.Verb == action.Click && holdsKeys(next.Action):
	case cue.isDone(f) && (cue.Verb == action.Click || len(p.queue) == 1 || !next.Target.IsZero() || Fact{Kind: focused, Target: cue.Target}.holds(f, nil)):
		count, p.hasResult, p.isInDoubt = 1, true, false
	case p.isNeedless(f, waited):
		count, p.asides = 1, append(p.asides, &cue)
		p.isInDoubt = !slices.ContainsFunc(cue.After, Fact.isResult)
		p.hasResult = p.hasResult || !p.isInDoubt
	case cue.Verb == action.Scroll || cue.Ready(f) != nil:
		count = p.wayBehind(f)
	}
	for range count {
		if done, _ := p.peek(0); p.Skipped != nil {
			p.Skipped(done)
		}
		p.queue = p.queue[1:]
	}
	return count > 0
}

// wayBehind counts the first steps, if they only lead to a menu, a dialog or a row that is in sight already.
func (p *Player) wayBehind(f *som.Frame) int {
	for i := 0; ; i++ {
		cue, isPlain := p.peek(i)
		if !isPlain || !cue.onlyLeads() {
			return 0
		}
		next, isPlain := p.peek(i + 1)
		if isPlain && !next.Target.IsZero() && !next.closesDialog() && (cue.Verb == action.Scroll || len(cue.After) > 0) && allHold(cue.After, f, nil) && next.Ready(f) == nil {
			return i + 1
		}
	}
}

// search returns a scroll through the one list that may have a step's row out of sight, or nil.
func (c Cue) search(f *som.Frame) *Cue {
	lists := overflowing(f)
	if len(lists) > 1 {
		lists = slices.DeleteFunc(lists, func(e *som.Element) bool { return e.URL != "" })
	}
	if len(lists) != 1 || c.Target.Near == "" && !isRowItself(c.Target.Role) && !isCard(c.Target) {
		return nil
	}
	target, follows, ok := anchor(f, lists[0], "")
	if !ok {
		return nil
	}
	return &Cue{Step: Step{Action: action.Action{Verb: action.Scroll, Target: target, Direction: "down"}, Place: c.Place, Follows: follows}, Number: c.Number, Row: c.Row}
}
