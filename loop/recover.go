package loop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/reflect"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
)

// hangPatience is how long a hung app is given after each step, before the model is asked what to do.
const hangPatience = 4 * time.Second

// diagnose takes in a step, and works out whether the run is getting anywhere.
func (r *run) diagnose(outcome gate.Outcome, err error) {
	r.steps = append(r.steps[max(0, len(r.steps)-reflect.Memory):], reflect.Step{
		Action: outcome.Action, Effect: outcome.Effect, Code: fault.CodeOf(err), Divergence: outcome.Divergence,
		Before: outcome.Before, After: outcome.After,
	})
	r.diagnosis = reflect.Diagnose(r.steps)
}

// treat acts on the diagnosis. It reports whether a remedy has put things back as the plan knew them.
func (r *run) treat(ctx context.Context, planned *som.Frame, last gate.Outcome) (restored bool, err error) {
	d := r.diagnosis
	if d.Stage == reflect.Fine {
		return false, nil
	}
	if err := r.trace.Write("diagnosis", d); err != nil || d.Stage == reflect.Stuck {
		return false, cmp.Or(err, r.stuck())
	}
	defer r.endLap() // a remedy's time is no step's
	switch d.Remedy {
	case reflect.Refocus:
		frame, err := r.workspace.Raise(ctx)
		return err == nil && workspace.HasKeyboard(frame), err
	case reflect.Wait:
		r.tell(Event{Busy: "waiting for the app to respond"})
		return r.workspace.AwaitResponse(ctx, hangPatience)
	case reflect.Rebind:
		if rebound, err := r.workspace.Rebind(ctx); err != nil || rebound || last.Effect != action.NotSent {
			return false, err
		}
		return false, r.workspace.Vanished(ctx, planned)
	}
	return false, nil
}

func (r *run) stuck() error {
	const mostShown = 4
	r.result.Diagnosis = string(r.diagnosis.Class)
	failure := end(Stuck, "stuck: %s", r.diagnosis.Summary).WithHint("%s", r.diagnosis.Hint)
	steps := r.result.Steps
	for _, step := range steps[len(steps)-min(r.diagnosis.Steps, mostShown):] {
		failure = failure.WithEvidence(describeStep(step))
	}
	return failure
}

// mayGoOn reports whether the rest of a batch still makes sense after an action.
func (r *run) mayGoOn(outcome gate.Outcome) bool {
	return (outcome.Error == nil || r.task.DryRun) && outcome.Effect != action.Unknown && outcome.Action.Verb != action.Zoom &&
		!slices.Contains(outcome.Divergence, action.TextLost) && r.diagnosis.Stage < reflect.Refusing
}
