package loop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/platform"
)

const (
	// maxIdleRounds is how many plans in a row may come to nothing.
	maxIdleRounds = 4
	// maxMistakes is how many replies may be mistakes, where they are the majority.
	maxMistakes = 6
)

// A tally counts what went wrong, to end a run that is going nowhere and to say why.
type tally struct {
	badReplies, falseClaims int
	// idleRounds counts the latest plans that came to nothing, and wastedRounds all of them.
	idleRounds, wastedRounds int
	// checkUnclear is set if the last check that failed could not be found out, which is not the model's fault.
	checkUnclear bool
	lastGap      platform.Gap
}

func (t *tally) count(steps []Step) {
	useful := func(s Step) bool {
		switch effect := gate.Effect(s.Effect); action.Verb(s.Action) {
		case action.Read, action.Zoom, action.Wait:
			return effect != gate.NotSent
		default:
			return effect == gate.Changed
		}
	}
	switch {
	case slices.ContainsFunc(steps, useful):
		t.idleRounds = 0
	case len(steps) > 0:
		t.idleRounds++
		t.wastedRounds++
	}
}

func (t *tally) stuck(calls int) error {
	const hint = "see in the trace what it tried, and say more in the task"
	switch {
	case t.idleRounds >= maxIdleRounds:
		return end(Stuck, "the model's last %d plans changed nothing", t.idleRounds).WithHint(hint)
	case t.mistakes() >= maxMistakes && 2*t.mistakes() > calls:
		return end(Stuck, "most of the model's replies came to nothing").WithHint(hint)
	}
	return nil
}

func (t *tally) mistakes() int { return t.badReplies + t.falseClaims + t.wastedRounds }

// hint is the hint for a run that failed. It doubts the model, if the model alone lost the run.
func (t *tally) hint(r Result) string {
	stopped := r.Reason == GaveUp || r.Reason == NeedsInput
	lostByModel := stopped || r.Reason == Stuck || r.Reason == CheckFailed || r.Reason == LimitReached
	didNothing := !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Effect == string(gate.Changed) })
	switch {
	case !lostByModel || t.checkUnclear || t.lastGap == platform.Hung:
	case r.Reason != NeedsInput && t.mistakes() >= 2 && 2*t.mistakes() >= r.ModelCalls && (t.badReplies > 0 || didNothing):
		return fmt.Sprintf("the model looks too weak for this: %d of its %d replies were unusable, untrue or of no effect; try a stronger one (run-task setup)",
			min(t.mistakes(), r.ModelCalls), r.ModelCalls)
	case stopped && didNothing:
		return strings.TrimPrefix(r.Error.Hint+"; if what it says makes no sense, the model is too weak (run-task doctor tests it)", "; ")
	}
	return r.Error.Hint
}
