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
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/planner"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
	"github.com/runtask/runtask/som"
	"github.com/runtask/runtask/som/locate"
)

// maxFalseClaims is how often the model may say done while a check fails.
const maxFalseClaims = 3

// A run is one task under way.
type run struct {
	*Agent
	task      Task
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

func newRun(a *Agent, task Task, runs string) (*run, error) {
	r := &run{Agent: a, task: task, began: time.Now(), workspace: workspace.New(a.Desktop, task.Exclude)}
	var err error
	r.trace, err = trace.Create(runs, map[string]any{
		"time": r.began, "task": task.Goal, "launch": task.Launch, "windows": task.Windows, "expect": task.Expect,
		"limits": task.Limits, "model": providers.TraitsOf(a.Model),
	})
	if err != nil {
		return nil, err
	}
	r.result = Result{Verified: Unverified, Steps: []Step{}, RunDir: r.trace.Dir}
	r.planner = &planner.Planner{Model: meter{r}, PictureBytes: a.PictureBytes, Rejected: r.rejected}
	r.gate = &gate.Gate{Workspace: r.workspace, Trace: r.trace, Guess: r.askWhere}
	r.checker = &check.Checker{Workspace: r.workspace, Judge: r.planner.Judge}
	if d, ok := a.Desktop.(interface{ Env() platform.Env }); ok {
		r.checker.Env = d.Env()
	}
	return r, nil
}

func (r *run) open(ctx context.Context) error {
	if len(r.task.Launch) > 0 {
		r.tell(Event{Busy: "starting " + strings.Join(r.task.Launch, ", ")})
	}
	err := r.workspace.Open(ctx, r.task.Launch, r.task.Windows, r.trace.CreateOutput)
	r.endLap()
	return err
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
	situation := planner.Situation{
		Task: r.task.Goal, History: r.history, Kept: describeKept(r.gate.Kept),
		Frame: frame, Zoom: r.zoom, StepsLeft: r.task.Limits.Steps - len(r.result.Steps),
	}
	if len(r.task.Launch) > 0 {
		folder, _ := os.Getwd()
		situation.Folder = excerpt.Quote(folder, 500)
	}
	r.zoom = image.Rectangle{}
	plan, err := r.planner.Plan(ctx, situation)
	if err != nil {
		return plan, err
	}
	r.history.note(plan.Note)
	return plan, r.trace.Write("plan", plan)
}

// A claim is the model's word that the task is done.
type claim struct{ note, answer string }

// verify lets the user's checks decide on a claim, if there is one.
func (r *run) verify(ctx context.Context, c *claim) (done bool, err error) {
	if c == nil {
		return false, nil
	}
	var failures []string
	r.result.Checks = nil
	for _, expected := range r.task.Expect {
		r.tell(Event{Busy: "checking " + expected.String()})
		if len(failures) > 0 {
			expected.Timeout = time.Second // the app has had its time
		}
		expected.Origin = action.User
		verdict, err := r.checker.Await(ctx, expected)
		if err = cmp.Or(err, r.trace.Write("check", verdict)); err != nil {
			return false, err
		}
		r.result.Checks = append(r.result.Checks, Verdict(verdict))
		if !verdict.Holds {
			failures = append(failures, verdict.Check+": "+verdict.Got)
			r.tally.checkUnclear = verdict.Unknown
		}
	}
	if len(failures) == 0 {
		r.result.Answer, r.result.Summary = c.answer, cmp.Or(c.note, "the task is done")
		return true, nil
	}
	if r.tally.falseClaims++; r.tally.falseClaims == maxFalseClaims {
		return false, end(CheckFailed, "the model said done %d times, but a check does not hold", maxFalseClaims).WithEvidence(failures...)
	}
	for _, failure := range failures {
		r.history.add("You said done, but this check failed: " + failure)
		r.tell(Event{Notice: "the model said done, but a check failed: " + failure})
	}
	return false, nil
}

func (r *run) finish(err error) (Result, error) {
	r.result.Time.Total = time.Since(r.began)
	r.result.Status = Completed
	if err != nil {
		r.result.fail(err)
		r.result.Error.Hint = r.tally.hint(r.result)
	} else if len(r.task.Expect) > 0 {
		r.result.Verified = ByChecks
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
		r.Progress(e)
	}
}

// endLap returns where the time went since it was last called.
func (r *run) endLap() Timing {
	r.result.Time.Total = time.Since(r.began)
	now, was := r.result.Time, r.lap
	r.lap = now
	return Timing{now.Total - was.Total, now.Model - was.Model, now.Settling - was.Settling}
}
