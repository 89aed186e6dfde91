package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/reflect"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
)

// act carries out a batch, as far as the screen stays the one it was planned
// for. It returns the model's claim, if the batch got as far as done or fail.
func (r *run) act(ctx context.Context, frame *som.Frame, plan planner.Plan) (*claim, error) {
	first := len(r.result.Steps)
	defer func() { r.tally.count(r.result.Steps[first:]) }()
	for i, a := range plan.Actions {
		if hasHeard, err := r.listen(); hasHeard || err != nil {
			r.history.add(fmt.Sprintf("The %d action(s) that you had planned next were not carried out.", len(plan.Actions)-i))
			return nil, err
		}
		if r.task.DryRun && !a.Verb.Acts() && r.heldBack(first) {
			break // what it would read or conclude depends on input that was not sent
		}
		switch a.Verb {
		case action.Done, action.Fail:
			a.Text = r.gate.WithKept(a.Text)
			if i > 0 {
				return claimOf(a, plan.Note), nil
			}
			return claimOf(a, plan.Note), r.workspace.Vanished(ctx, frame)
		case action.Ask:
			return nil, r.ask(ctx, a.Text)
		}
		note := plan.Note
		if i > 0 {
			note = ""
		}
		outcome, err := r.step(ctx, gate.Order{Action: a, Planned: frame, Follows: i > 0}, note)
		if err != nil {
			return nil, err
		}
		if !r.mayGoOn(outcome) {
			if left := len(plan.Actions) - i - 1; left > 0 {
				r.history.add(fmt.Sprintf("The %d action(s) after that were not carried out.", left))
			}
			break
		}
	}
	if r.task.DryRun && r.heldBack(first) {
		return nil, end(DryRun, "this was a dry run: nothing was sent")
	}
	return nil, nil
}

// heldBack reports whether any step from first on was not sent.
func (r *run) heldBack(first int) bool {
	return slices.ContainsFunc(r.result.Steps[first:], func(s Step) bool { return s.Effect == action.NotSent })
}

func claimOf(a action.Action, note string) *claim {
	if a.Verb == action.Done {
		return &claim{note: note, answer: a.Text}
	}
	why := excerpt.Line(cmp.Or(a.Text, note, "it did not say why"))
	if beginsWith(why, "broken:") {
		return &claim{gaveUp: end(GaveUp, "%s", excerpt.Cut(why, 1000)), diagnosis: AppBroken}
	}
	return &claim{gaveUp: end(GaveUp, "the model gave up: %s", excerpt.Cut(why, 500))}
}

// step sends one action and reflects on it. One that was held back is tried
// again, with no call to the model, if a remedy has removed the cause.
func (r *run) step(ctx context.Context, order gate.Order, note string) (gate.Outcome, error) {
	if err := r.outOfSteps(); err != nil {
		return gate.Outcome{}, err
	}
	order.Refuses, order.Doubts = r.diagnosis.Refuses, r.doubts
	outcome, err := r.send(ctx, order)
	if r.files.isNews() && outcome.Effect == action.Unchanged && outcome.Action.Verb.Acts() {
		outcome.Effect, outcome.Seen = action.Changed, append(outcome.Seen, "a file that the task names has changed")
	}
	goesOn := err == nil || canGoOn(err)
	if goesOn && !r.task.DryRun {
		r.diagnose(outcome, err)
	}
	step := r.record(outcome, Step{Note: note, Source: string(order.Origin), Diagnosis: string(r.diagnosis.Class)})
	r.history.step(step)
	if move := r.note(outcome, nil); r.player != nil {
		r.player.Witness(move)
		if !r.player.MayResume() || r.journal.flaw != "" {
			r.player = nil
		}
	}
	if !goesOn {
		return outcome, err
	}
	r.zoomAfter(order, outcome)
	restored, err := r.treat(ctx, order.Planned, outcome)
	if restored && outcome.Effect == action.NotSent && r.diagnosis.Stage < reflect.Refusing {
		return r.step(ctx, order, "")
	}
	return outcome, err
}

// canGoOn reports whether err is one that the model can be told of, and work around.
func canGoOn(err error) bool {
	switch fault.CodeOf(err) {
	case fault.NotFound, fault.Ambiguous, fault.Unsupported, fault.StaleSnapshot, fault.StaleScreenshot,
		fault.WindowGone, fault.FocusFailed, fault.AppHung, fault.GuardFailed, fault.Repeated:
		return true
	}
	return false
}

// record completes a step from its outcome, and adds it to the result.
func (r *run) record(outcome gate.Outcome, step Step) Step {
	r.result.Time.Settling += outcome.Settling
	step = step.with(outcome.Outcome)
	step.Description, step.Seen, step.Time = r.secrets.Redact(step.Description), r.secrets.RedactAll(step.Seen), r.endLap()
	r.result.Steps = append(r.result.Steps, step)
	r.tell(Event{Step: &step})
	return step
}

func (s Step) with(o trace.Outcome) Step {
	s.Action, s.Description = o.Action.Verb, o.Action.String()
	s.Effect, s.Skipped, s.Seen, s.Divergence = o.Effect, o.Skipped, o.Seen, o.Divergence
	if o.Error != nil {
		s.Seen = slices.Concat(s.Seen, []string{o.Error.Message}, o.Error.Evidence)
	}
	return s
}

func (r *run) outOfSteps() error {
	if r.stepsLeft() > 0 {
		return nil
	}
	return end(LimitReached, "the limit on steps, %d, was reached", r.task.Limits.Steps).WithHint("raise --max-steps")
}
