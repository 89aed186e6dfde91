package loop

import (
	"cmp"
	"context"
	"image"
	"os"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/check"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/planner"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
	"github.com/runtask/runtask/reflect"
	"github.com/runtask/runtask/som"
	"github.com/runtask/runtask/som/locate"
)

// A run is one task under way.
type run struct {
	*Agent
	task      Task
	secrets   secret.Set
	trace     *trace.Writer
	workspace *workspace.Workspace
	planner   *planner.Planner
	gate      *gate.Gate
	checker   *check.Checker

	result  Result
	began   time.Time
	lap     Timing // result.Time, as it stood when the last step ended
	history history
	tally   tally
	zoom    image.Rectangle

	steps     []reflect.Step // the last ones
	diagnosis reflect.Diagnosis

	atStart    []baseline // for each check
	lastReview review
}

// work is the loop. It returns nil when the task is done.
func (r *run) work(ctx context.Context) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	for {
		frame, err := r.observe(ctx)
		if err != nil {
			return err
		}
		plan, err := r.think(ctx, frame)
		if err != nil {
			return err
		}
		claim, err := r.act(ctx, frame, plan)
		if err != nil {
			return err
		}
		if done, err := r.verify(ctx, claim); done || err != nil {
			return err
		}
	}
}

func newRun(a *Agent, task Task, hold platform.Hold, secrets secret.Set, runs string) (*run, error) {
	rules, err := a.policyFor(task)
	if err != nil {
		return nil, err
	}
	veil := secret.NewVeil(a.Desktop, secrets)
	r := &run{Agent: a, task: task, secrets: secrets, began: time.Now(), workspace: workspace.New(veil, task.Exclude)}
	r.workspace.Hold, r.workspace.Paused = hold, func() { r.tell(Event{Busy: "paused while you use the keyboard or the mouse"}) }
	r.trace, err = trace.Create(runs, map[string]any{
		"time": r.began, "task": task.Goal, "launch": task.Launch, "windows": task.Windows, "expect": task.Expect, "limits": task.Limits,
		"allow": task.Allow, "confirm": task.Confirm, "dry_run": task.DryRun, "secrets": secrets.Placeholders(), "model": providers.TraitsOf(a.Model),
	}, secrets)
	if err != nil {
		return nil, err
	}
	r.result = Result{Verified: Unverified, Steps: []Step{}, RunDir: r.trace.Dir}
	r.planner = &planner.Planner{Model: meter{r}, PictureBytes: a.PictureBytes, Rejected: r.rejected}
	r.gate = gate.New(gate.Config{
		Workspace: r.workspace, Veil: veil, Policy: rules, Trace: r.trace, Guess: r.askWhere, Guard: r.guardHolds, DryRun: task.DryRun,
	})
	r.checker = &check.Checker{Workspace: r.workspace, Judge: r.planner.Judge, Secrets: secrets}
	if d, ok := a.Desktop.(interface{ Env() platform.Env }); ok {
		r.checker.Env = d.Env()
	}
	return r, nil
}

func (r *run) open(ctx context.Context) error {
	defer r.endLap()
	if _, err := r.workspace.Yield(ctx); err != nil {
		return err
	}
	if len(r.task.Launch) > 0 {
		r.tell(Event{Busy: "starting " + strings.Join(r.task.Launch, ", ")})
	}
	if err := r.workspace.Open(ctx, r.task.Launch, r.task.Windows, r.trace.CreateOutput); err != nil {
		return err
	}
	return r.takeBaseline(ctx)
}

func (r *run) observe(ctx context.Context) (*som.Frame, error) {
	frame, err := r.workspace.Raise(ctx)
	if err != nil {
		return nil, err
	}
	if frame.Gap != "" && frame.Gap != r.tally.lastGap {
		r.tell(Event{Notice: "controls may lack marks: " + string(frame.Gap)})
	}
	r.tally.lastGap = frame.Gap
	return frame, r.trace.Write("frame", map[string]any{"window": frame.Window.Title, "marks": len(frame.Marks), "gap": frame.Gap})
}

func (r *run) think(ctx context.Context, frame *som.Frame) (planner.Plan, error) {
	if err := r.tally.stuck(r.result.ModelCalls); err != nil { // with no steps left, the model may still say done
		return planner.Plan{}, err
	}
	advice, err := r.diagnosis.Advice()
	if err != nil {
		return planner.Plan{}, err
	}
	situation := planner.Situation{
		Task: r.task.Goal, Folder: r.folder(), History: r.history, Kept: describeKept(r.gate.Kept),
		Secrets: r.secrets.Placeholders(), Advice: advice, Frame: frame, Zoom: r.zoom, StepsLeft: r.task.Limits.Steps - len(r.result.Steps),
	}
	r.zoom = image.Rectangle{}
	plan, err := r.planner.Plan(ctx, situation)
	if err != nil {
		return plan, err
	}
	// The model may have read a secret where an app drew it.
	plan.Note = r.secrets.Redact(plan.Note)
	for i := range plan.Actions {
		plan.Actions[i].Text = r.secrets.Redact(plan.Actions[i].Text)
	}
	r.history.note(plan.Note)
	return plan, r.trace.Write("plan", plan)
}

// folder is where the launched apps started, if there are any.
func (r *run) folder() string {
	if len(r.task.Launch) == 0 {
		return ""
	}
	folder, _ := os.Getwd()
	return excerpt.Quote(r.secrets.Redact(folder), 500)
}

func (r *run) finish(err error) (Result, error) {
	r.result.Time.Total = time.Since(r.began)
	switch {
	case err != nil:
		r.result.fail(r.secrets.RedactError(err))
		r.result.Error.Hint = r.tally.hint(r.result)
	case len(r.task.Expect) > 0:
		r.result.Status, r.result.Verified = Completed, ByChecks
	default:
		r.result.Status, r.result.Verified = Completed, ByModel
	}
	if traceErr := cmp.Or(r.trace.Write("end", r.result), r.trace.Close()); traceErr != nil {
		r.tell(Event{Notice: traceErr.Error()}) // what happened on the desktop still stands
	}
	if err != nil {
		return r.result, r.result.Error
	}
	return r.result, nil
}

// askWhere is the last finder: the model.
func (r *run) askWhere(ctx context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
	place, err := r.planner.Locate(ctx, f, t.Name)
	if err != nil {
		return locate.Match{}, err
	}
	return locate.Exactly(ctx, f, place)
}

func (r *run) rejected(problem error) {
	r.tally.badReplies++
	r.tell(Event{Notice: "the model's reply was not used: " + problem.Error()})
	_ = r.trace.Write("rejected", problem.Error()) // the next record meets the same error
}

func (r *run) tell(e Event) {
	if r.Progress != nil {
		r.Progress(Event{Busy: r.secrets.Redact(e.Busy), Step: e.Step, Notice: r.secrets.Redact(e.Notice)})
	}
}

// endLap returns where the time went since it was last called.
func (r *run) endLap() Timing {
	r.result.Time.Total = time.Since(r.began)
	now, was := r.result.Time, r.lap
	r.lap = now
	return Timing{now.Total - was.Total, now.Model - was.Model, now.Settling - was.Settling}
}
