package loop

import (
	"cmp"
	"context"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// Expect waits for each check, and fails unless all hold.
func (s *Session) Expect(ctx context.Context, checks ...action.Check) error {
	r := s.run
	defer r.endLap()
	if err := cmp.Or(validateChecks(checks), r.open(ctx)); err != nil {
		return err
	}
	r.pursuit = pursuit{expect: checks}
	verdicts, err := r.runChecks(ctx, 0)
	r.result.Checks = append(r.result.Checks, verdicts...)
	if err != nil {
		return err
	}
	if allHold(verdicts) {
		return r.recognise(ctx, checks)
	}
	failure := failureOf(verdicts)
	if last := len(r.result.Steps) - 1; last >= 0 { // it has often seen the app's own complaint
		failure = failure.WithEvidence("the last step: " + excerpt.Cut(describeStep(r.result.Steps[last]), 300))
	}
	return failure
}

// recognise lets keys go to the front window, if one of the checks that have held is about it. It also finds a crash that no check has met.
func (r *run) recognise(ctx context.Context, checks []action.Check) error {
	front, err := r.workspace.Look(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(checks, func(c action.Check) bool { return r.checker.TellsOf(ctx, front, c) }) {
		r.gate.Acknowledge()
	}
	return nil
}

// failureOf names the first check that does not hold, and has the rest as evidence.
func failureOf(verdicts []Verdict) (failure *fault.Error) {
	for _, v := range verdicts {
		switch {
		case v.Holds:
			continue
		case failure == nil:
			failure = end(CheckFailed, "check %s does not hold", v.Check).WithEvidence(v.Got)
		default:
			failure = failure.WithEvidence("nor does " + v.Check + ": " + v.Got)
		}
		if v.Found != "" {
			failure = failure.WithEvidence(v.Found)
		}
	}
	return failure
}
