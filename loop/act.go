package loop

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/planner"
	"github.com/runtask/runtask/som"
)

// act carries out a batch, as far as the screen stays the one it was planned
// for. It returns the model's claim, if the batch got as far as done.
func (r *run) act(ctx context.Context, frame *som.Frame, plan planner.Plan) (*claim, error) {
	if err := r.workspace.Vanished(ctx, frame); err != nil {
		return nil, err
	}
	first := len(r.result.Steps)
	defer func() { r.tally.count(r.result.Steps[first:]) }()
	for i, a := range plan.Actions {
		switch a.Verb {
		case action.Done:
			return &claim{plan.Note, a.Text}, nil
		case action.Fail:
			return nil, end(GaveUp, "the model gave up: %s", excerpt.Cut(excerpt.Line(cmp.Or(a.Text, plan.Note, "it did not say why")), 500))
		case action.Ask:
			return nil, r.ask(ctx, a.Text)
		}
		if err := r.outOfSteps(); err != nil {
			return nil, err
		}
		outcome, err := r.gate.Do(ctx, gate.Order{Action: a, Planned: frame, Follows: i > 0})
		r.record(outcome, plan.Note, i == 0)
		if err != nil && !canGoOn(err) {
			return nil, err
		}
		if a.Verb == action.Zoom && err == nil {
			r.zoom = zoomAround(*outcome.Point, frame.Pixels.Rect)
		}
		if err != nil || outcome.Effect == gate.Unknown || a.Verb == action.Zoom {
			if left := len(plan.Actions) - i - 1; left > 0 {
				r.history.add(fmt.Sprintf("The %d action(s) after that were not carried out.", left))
			}
			return nil, nil
		}
	}
	return nil, nil
}

// canGoOn reports whether err is one that the model can be told of, and work around.
func canGoOn(err error) bool {
	switch fault.CodeOf(err) {
	case fault.NotFound, fault.Ambiguous, fault.Unsupported, fault.StaleSnapshot, fault.StaleScreenshot,
		fault.WindowGone, fault.FocusFailed, fault.AppHung:
		return true
	}
	return false
}

func (r *run) record(outcome gate.Outcome, note string, firstOfBatch bool) {
	r.result.Time.Settling += outcome.Settling
	step := Step{
		Action: string(outcome.Action.Verb), Description: outcome.Action.String(), Source: string(outcome.Action.Origin),
		Effect: string(outcome.Effect), Seen: outcome.Seen, Time: r.endLap(),
	}
	if firstOfBatch {
		step.Note = note
	}
	if failure := outcome.Error; failure != nil {
		step.Seen = append(append(step.Seen, failure.Message), failure.Evidence...)
	}
	r.result.Steps = append(r.result.Steps, step)
	r.history.step(len(r.result.Steps), step)
	r.tell(Event{Step: &step})
}

func (r *run) ask(ctx context.Context, question string) error {
	question = excerpt.Cut(excerpt.Line(question), 1000)
	if r.Ask == nil {
		return end(NeedsInput, "the model needs a person: %s", question).WithHint("put the answer in the task, or run it in a terminal")
	}
	answer, err := r.Ask(ctx, question)
	if err != nil {
		return end(NeedsInput, "the model needs a person: %s: %w", question, err)
	}
	// The answer joins the task, where it cannot scroll out of the history.
	r.task.Goal += fmt.Sprintf("\nYou asked the person %s, and they answered: %s", excerpt.Quote(question, 300), excerpt.Cut(answer, 2000))
	r.tally.idleRounds = 0
	return r.trace.Write("ask", map[string]string{"question": question, "answer": answer})
}

func (r *run) outOfSteps() error {
	if len(r.result.Steps) < r.task.Limits.Steps {
		return nil
	}
	return end(LimitReached, "the limit on steps, %d, was reached", r.task.Limits.Steps).WithHint("raise --max-steps")
}

// zoomAround returns a patch around a point, moved to lie within the picture where it can.
func zoomAround(p action.Point, within image.Rectangle) image.Rectangle {
	const width, height = 420, 264
	left := max(within.Min.X, min(p.X-width/2, within.Max.X-width))
	top := max(within.Min.Y, min(p.Y-height/2, within.Max.Y-height))
	return image.Rect(left, top, left+width, top+height)
}
