package loop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// maxMistakes is how many replies may be mistakes, where they are the majority.
const maxMistakes = 6

// A tally counts the model's mistakes, to tell a weak model from a hard task.
type tally struct {
	plans, badReplies, falseClaims int
	// wastedRounds counts the plans that came to nothing through the model's own fault.
	wastedRounds int
	// checkUnclear is set if the last check that failed could not be found out, which is not the model's fault.
	checkUnclear bool
	lastGap      platform.Gap
}

func (t *tally) count(steps []Step) {
	useful := func(s Step) bool { return s.Effect == action.Changed || !s.Action.Acts() && s.Effect != action.NotSent }
	unlucky := func(s Step) bool { return len(s.Divergence) > 0 }
	if len(steps) > 0 && !slices.ContainsFunc(steps, useful) && !slices.ContainsFunc(steps, unlucky) {
		t.wastedRounds++
	}
}

// stuck ends a run whose replies, and not only whose steps, lead nowhere.
func (t *tally) stuck(calls int) error {
	if t.badReplies == 0 || t.mistakes() < maxMistakes || 2*t.mistakes() <= calls {
		return nil
	}
	return end(Stuck, "most of the model's replies came to nothing").WithHint("see in the report what it tried, and say more in the task")
}

func (t *tally) mistakes() int { return t.badReplies + t.falseClaims + t.wastedRounds }

// hint is the hint for a sentence that failed. It doubts the model, if the model alone lost it.
func (t *tally) hint(r Result) string {
	stopped := r.Reason == GaveUp || r.Reason == NeedsInput
	lostByModel := stopped || r.Reason == Stuck || r.Reason == CheckFailed || r.Reason == LimitReached
	didNothing := !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Effect == action.Changed })
	switch {
	case !lostByModel || t.checkUnclear || t.lastGap == platform.Hung:
	case r.Error.Code == fault.BadReply,
		r.Reason != NeedsInput && t.mistakes() >= 2 && 2*t.mistakes() >= r.ModelCalls && (t.badReplies > 0 || didNothing):
		return fmt.Sprintf("the model looks too weak for this: %d of its %d replies were unusable, untrue or of no effect; try a stronger one (run-task setup)",
			min(t.mistakes(), r.ModelCalls), r.ModelCalls)
	case stopped && didNothing:
		return strings.TrimPrefix(r.Error.Hint+"; if what it says makes no sense, the model is too weak (run-task doctor tests it)", "; ")
	}
	return r.Error.Hint
}
