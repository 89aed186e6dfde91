package loop

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/som"
)

// maxFalseClaims is how often the model may say done while that cannot be shown.
const maxFalseClaims = 3

var errUnproven = errors.New("the recipe's steps were taken, but nothing in the window shows that the task is done")

// A claim is the word of the model, or of a recipe, that it has finished.
type claim struct {
	note, answer string
	// gaveUp is set if it said fail.
	gaveUp    error
	diagnosis string
	// isOfRecipe is set if a recipe has come to its end, and isProven if its steps have shown their results.
	isOfRecipe, isProven bool
}

// A review is what a separate look found of a frame and an answer.
type review struct {
	frame         *som.Frame
	answer, files string
	verdict       Verdict
}

// verify decides on a claim, if there is one: by the user's checks, or with none, by a recipe's end state or a separate look.
func (r *run) verify(ctx context.Context, c *claim) (done bool, err error) {
	var verdicts []Verdict
	switch {
	case c == nil:
		return false, nil
	case c.gaveUp != nil:
		return r.overrule(ctx, c)
	case r.task.DryRun:
		return false, end(DryRun, "this was a dry run, and the model found nothing to do")
	case len(r.expect) > 0:
		verdicts, err = r.runChecks(ctx, 0)
	case r.needsProof && c.isProven:
		verdicts = []Verdict{{Check: "the recipe's end state", Holds: true}}
		err = r.trace.Write("check", verdicts[0])
	case r.needsProof && c.isOfRecipe && r.withoutModel(errUnproven) != nil:
		return false, end(CheckFailed, "%w", errUnproven).WithHint("give --expect, or let a model look")
	case r.needsProof:
		verdicts, err = r.review(ctx, c.answer)
	}
	if r.result.Checks = append(r.result.Checks[:r.checksBefore], verdicts...); err != nil {
		return false, err
	}
	var failures []string
	for _, verdict := range verdicts {
		if !verdict.Holds {
			failures = append(failures, verdict.Check+": "+verdict.Got)
			r.tally.checkUnclear = verdict.Unknown && !verdict.ModelJudged
		}
	}
	if hasHeard, err := r.listen(); hasHeard || err != nil { // checks take time
		return false, err
	}
	if len(failures) == 0 {
		r.result.Answer, r.result.Summary = cmp.Or(c.answer, r.result.Answer), cmp.Or(c.note, "the task is done")
		r.answer, r.isProven = c.answer, c.isProven
		return true, nil
	}
	r.player = nil
	if c.isOfRecipe {
		return false, r.refute(verdicts)
	}
	if r.tally.falseClaims++; r.tally.falseClaims == maxFalseClaims {
		failure := end(CheckFailed, "the model said done %d times, but a check does not hold", maxFalseClaims).WithEvidence(failures...)
		if len(r.expect) == 0 {
			failure.Hint = "it may be done and not show: look before you run it again, and give --expect for a result that is elsewhere"
		}
		return false, failure
	}
	for _, failure := range failures {
		r.history.add("You said done, but this check failed: " + failure)
		r.warn("the model said done, but a check failed: " + failure)
	}
	return false, nil
}

// overrule completes a run that the model gave up, if the user's checks hold and one of them shows something new.
func (r *run) overrule(ctx context.Context, c *claim) (done bool, err error) {
	if slices.Contains(r.atStart, failed) {
		verdicts, err := r.runChecks(ctx, time.Second)
		if r.result.Checks = append(r.result.Checks[:r.checksBefore], verdicts...); err != nil {
			return false, err
		}
		done = allHold(verdicts)
	}
	if hasHeard, err := r.listen(); hasHeard || err != nil {
		return false, err
	}
	if !done {
		r.result.Diagnosis = c.diagnosis
		return false, c.gaveUp
	}
	r.result.Summary = "the checks hold, although " + c.gaveUp.Error()
	return true, nil
}

func allHold(verdicts []Verdict) bool {
	return !slices.ContainsFunc(verdicts, func(v Verdict) bool { return !v.Holds })
}

// runChecks gives each check its own timeout, unless patience says otherwise.
func (r *run) runChecks(ctx context.Context, patience time.Duration) (verdicts []Verdict, err error) {
	for i, expected := range r.expect {
		r.tell(Event{Busy: "checking " + expected.String()})
		expected.Origin, expected.Timeout = action.User, cmp.Or(patience, expected.Timeout)
		found, err := r.checker.Await(ctx, expected)
		verdict := Verdict(found)
		verdict.HeldBefore = i < len(r.atStart) && r.atStart[i] == held
		if err = cmp.Or(err, r.trace.Write("check", verdict)); err != nil {
			return verdicts, err
		}
		if verdicts = append(verdicts, verdict); !verdict.Holds {
			patience = time.Second // the app has had its time
		}
	}
	return verdicts, nil
}

// A baseline is how a check stood before the first action.
type baseline int

const (
	untried baseline = iota
	held
	failed
)

// takeBaseline warns of each check that already holds, and so cannot show that the run did anything.
func (r *run) takeBaseline(ctx context.Context) error {
	r.atStart = make([]baseline, len(r.expect))
	if r.isContinued && r.heritage.IsResume { // the first action is long past
		return nil
	}
	for i, expected := range r.expect {
		if expected.Origin = action.User; expected.NeedsModel() || r.task.DryRun {
			continue
		}
		switch verdict, err := r.checker.Once(ctx, expected); {
		case err != nil:
			return err
		case verdict.Holds:
			r.atStart[i] = held
			r.warn("check " + verdict.Check + " was already true before the first action, so it cannot show that the task was done")
		case !verdict.Unknown && expected.Not == nil && expected.Gone.IsZero(): // anything is gone once the app is closed
			r.atStart[i] = failed
		}
	}
	return nil
}

// review has a fresh frame judged. The same frame is not judged twice, since asking until the answer is yes proves nothing.
func (r *run) review(ctx context.Context, answer string) ([]Verdict, error) {
	frame, err := r.workspace.Raise(ctx)
	if err != nil {
		return nil, err
	}
	if last, files := r.lastReview, r.fileNews(); last.frame != frame || last.answer != answer || last.files != files {
		verdict := Verdict{Check: "a separate look at the window", ModelJudged: true}
		verdict.Holds, verdict.Got, err = r.planner.Review(ctx, planner.Situation{Task: r.wholeTask(), Folder: r.folder(), Files: files, Frame: frame}, answer)
		if fault.CodeOf(err) == fault.BadReply {
			verdict.Unknown, verdict.Got, err = true, err.Error(), nil
		}
		verdict.Got = r.secrets.Redact(verdict.Got)
		if err = cmp.Or(err, r.trace.Write("check", verdict)); err != nil {
			return nil, err
		}
		r.lastReview = review{frame, answer, files, verdict}
	}
	return []Verdict{r.lastReview.verdict}, nil
}

func (r *run) guardHolds(ctx context.Context, f *som.Frame, guard action.Check) (holds bool, got string, err error) {
	verdict, err := r.checker.Of(ctx, f, guard)
	return verdict.Holds, verdict.Got, cmp.Or(err, r.trace.Write("guard", verdict))
}
