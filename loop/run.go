package loop

import (
	"context"
	"image"
	"path/filepath"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/check"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/reflect"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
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
	memory    *memory
	words     vocabulary
	pictures  pictures
	lessons   []*lesson

	// shown is the frame that Watch has heard last, and roster the windows that the trace has.
	shown  *som.Frame
	roster trace.Windows
	// heritage is what an earlier run has left, and hasRejoined is set if any of its windows still stood.
	heritage    trace.Inheritance
	hasRejoined bool

	result Result
	began  time.Time
	lap    Timing // result.Time, as it stood when the last step ended
	// isOpen is set once the run has its first windows, hasFailed once the trace has a failure, and knowsModel once it has the model.
	isOpen, hasFailed, knowsModel bool

	pursuit
}

// A pursuit is the work on one sentence.
type pursuit struct {
	sentence string
	template Template
	expect   []action.Check
	// needsProof has a separate look stand in where there are no checks.
	needsProof bool
	// stepsBefore, checksBefore and callsBefore count what the result had already.
	stepsBefore, checksBefore, callsBefore int

	// isContinued is set if it goes on with an earlier run's work.
	isContinued bool

	briefing
	history history
	tally   tally
	// zoom is what the next picture shows enlarged, and wasZoomed is set if the last did so.
	zoom      image.Rectangle
	wasZoomed bool

	// isByEye is set if the last plan went by what only the picture shows.
	isByEye bool

	steps     []reflect.Step // the last ones
	diagnosis reflect.Diagnosis

	atStart    []baseline // for each check
	files      namedFiles
	lastReview review
	// answer came with the claim that was accepted, and isProven is set if a recipe's end state vouched for that.
	answer   string
	isProven bool

	rehearsal
	lesson   *lesson
	journal  journal
	first    *som.Frame
	recalled []string
}

// pursue is the loop. It returns nil when the sentence has been carried out.
func (r *run) pursue(ctx context.Context, p pursuit) (err error) {
	if err := r.begin(ctx, p); err != nil {
		return err
	}
	defer func() { r.reflectOn(ctx, err) }()
	for {
		claim, err := r.replay(ctx)
		if claim == nil && err == nil {
			claim, err = r.turn(ctx)
		}
		if err != nil {
			return err
		}
		if done, err := r.verify(ctx, claim); done || err != nil {
			return err
		}
	}
}

// turn is one round of the model's.
func (r *run) turn(ctx context.Context) (*claim, error) {
	frame, err := r.observe(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := r.think(ctx, frame)
	if err != nil {
		return nil, r.unrescued(err)
	}
	return r.act(ctx, frame, plan)
}

func newRun(a *Agent, task Task, hold platform.Hold, secrets secret.Set, runs string) (*run, error) {
	rules, err := a.policyFor(task)
	if err != nil {
		return nil, err
	}
	heritage, err := inherit(task.Continues, task.redactedGoal())
	if err != nil {
		return nil, err
	}
	veil := secret.NewVeil(a.Desktop, secrets)
	r := &run{Agent: a, task: task, secrets: secrets, heritage: heritage, began: time.Now(), workspace: workspace.New(veil, task.Exclude)}
	r.task.Env = secrets.FillAll(task.Env)
	r.workspace.Env, r.workspace.Dir = r.task.Env, task.Dir
	r.workspace.Hold, r.workspace.Paused = hold, func() { r.tell(Event{Busy: "paused while you use the keyboard or the mouse"}) }
	start := map[string]any{
		"time": r.began, "task": task.Goal, "launch": task.Launch, "windows": task.Windows, "open": task.Open, "expect": task.Expect, "limits": task.Limits,
		"allow": task.Allow, "confirm": task.Confirm, "dry_run": task.DryRun, "secrets": secrets.Placeholders(), "dir": r.dir(),
	}
	if task.Continues != "" {
		start["inherited"] = heritage
	}
	if r.trace, err = trace.Create(runs, start, secrets); err != nil {
		return nil, err
	}
	r.tell(Event{RunDir: r.trace.Dir})
	r.workspace.Output, r.workspace.Looked = r.trace.Launching, r.looked
	r.result = Result{Verified: Unverified, Steps: []Step{}, RunDir: r.trace.Dir}
	r.planner = &planner.Planner{Model: meter{r}, PictureBytes: a.PictureBytes, Rejected: r.rejected}
	r.gate = gate.New(gate.Config{Workspace: r.workspace, Veil: veil, Policy: rules, Trace: r.trace, Known: r.findKnown, Guard: r.guardHolds, DryRun: task.DryRun})
	r.restoreKept()
	if a.Model != nil && task.Replay != Frozen {
		r.gate.Guess = r.askWhere
	}
	r.checker = &check.Checker{Workspace: r.workspace, Dir: task.Dir, Judge: r.planner.Judge, Secrets: secrets}
	if d, ok := a.Desktop.(interface{ Env() platform.Env }); ok {
		r.checker.Env = d.Env().With(r.task.Env...)
	}
	return r, nil
}

func (r *run) begin(ctx context.Context, p pursuit) error {
	defer r.endLap()
	p.sentence, p.stepsBefore, p.checksBefore, p.callsBefore = r.secrets.Redact(p.sentence), len(r.result.Steps), len(r.result.Checks), r.result.ModelCalls
	r.pursuit = p
	r.takeOver()
	if r.folder() != "" {
		r.files = watchFiles(r.dir(), p.sentence)
	}
	if err := r.trace.Write("task", trace.Sentence{Text: p.sentence, Continued: r.isContinued}); err != nil {
		return err
	}
	if err := r.takeBaseline(ctx); err != nil {
		return err
	}
	return r.consult(ctx)
}

// ownSteps returns the steps that were taken for the sentence.
func (r *run) ownSteps() []Step { return r.result.Steps[r.stepsBefore:] }

// stepsLeft counts the model's alone.
func (r *run) stepsLeft() int { return r.task.Limits.Steps - len(r.ownSteps()) + r.replayed }

func (r *run) observe(ctx context.Context) (*som.Frame, error) {
	frame, err := r.workspace.Raise(ctx)
	if err == nil {
		frame, err = r.relearn(ctx, frame)
	}
	if err != nil {
		return nil, err
	}
	if frame.Gap != "" && frame.Gap != r.tally.lastGap {
		r.warn(frame.Caveat())
	}
	r.tally.lastGap = frame.Gap
	return frame, r.trace.Write("frame", map[string]any{"window": frame.Window.Title, "marks": len(frame.Marks), "gap": frame.Gap})
}

func (r *run) think(ctx context.Context, frame *som.Frame) (planner.Plan, error) {
	if _, err := r.listen(); err != nil {
		return planner.Plan{}, err
	}
	if err := r.tally.stuck(r.result.ModelCalls - r.callsBefore); err != nil { // with no steps left, the model may still say done
		return planner.Plan{}, err
	}
	advice, err := r.diagnosis.Advice()
	if err != nil {
		return planner.Plan{}, err
	}
	situation := planner.Situation{
		Task: r.wholeTask() + r.warnings(), System: r.workspace.Desktop.System(), Folder: r.folder(), Files: r.fileNews(), History: r.history.within(r.planner.HistoryRoom()),
		Secrets: r.secrets.Placeholders(), Advice: advice, Frame: frame, Zoom: r.zoom, StepsLeft: r.stepsLeft(), Hints: r.hints(ctx),
	}
	for _, kept := range r.gate.Kept {
		situation.Kept = append(situation.Kept, planner.Kept(kept))
	}
	r.zoom, r.wasZoomed = image.Rectangle{}, !r.zoom.Empty()
	plan, err := r.planner.Plan(ctx, situation)
	if err != nil {
		return plan, err
	}
	r.tally.plans++
	// The model may have read a secret where an app drew it.
	plan.Note = r.secrets.Redact(plan.Note)
	for i := range plan.Actions {
		plan.Actions[i].Text = r.secrets.Redact(plan.Actions[i].Text)
	}
	r.history.note(plan.Note)
	r.isByEye = strings.Contains(strings.ToLower(plan.Note), "by eye:")
	return plan, r.trace.Write("plan", plan)
}

// folder is where the launched apps started, if there are any.
func (r *run) folder() string {
	if len(r.task.Launch) == 0 && r.task.Dir == "" {
		return ""
	}
	return excerpt.Quote(r.secrets.Redact(r.dir()), 500)
}

func (r *run) fileNews() string { return r.secrets.Redact(r.files.news()) }

func (r *run) dir() string {
	dir, _ := filepath.Abs(r.task.Dir)
	return dir
}

func (r *run) rejected(problem error) {
	r.tally.badReplies++
	r.tell(Event{Notice: "the model's reply was not used: " + problem.Error()})
	_ = r.trace.Write("rejected", problem.Error()) // the next record meets the same error
}

func (r *run) tell(e Event) {
	if r.Progress != nil {
		e.Busy, e.Notice, e.Recipe = r.secrets.Redact(e.Busy), r.secrets.Redact(e.Notice), r.secrets.Redact(e.Recipe)
		r.Progress(e)
	}
}

// looked hears of every look, and there is one before any input.
func (r *run) looked(f *som.Frame) {
	r.noteWindows()
	if r.Watch != nil && f != r.shown && f.Pixels != nil && !r.gate.Veil.IsExposed() {
		r.shown = f
		r.Watch(f.Pixels)
	}
}

// warn tells of something that the report should have too.
func (r *run) warn(notice string) {
	r.tell(Event{Notice: notice})
	_ = r.trace.Write("notice", map[string]string{"text": notice}) // the next record meets the same error
}

// endLap returns where the time went since it was last called.
func (r *run) endLap() Timing {
	r.result.Time.Total = time.Since(r.began)
	now, was := r.result.Time, r.lap
	r.lap = now
	return Timing{now.Total - was.Total, now.Model - was.Model, now.Settling - was.Settling}
}
