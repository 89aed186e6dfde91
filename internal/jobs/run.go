package jobs

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/goal"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
)

// runWhenFree waits while another run has the desktop, or the goal's rows. A frozen worker may never let go, so a resume gives up.
func (t *turn) runWhenFree(d desktop.Desktop) loop.Result {
	const retryEvery = 250 * time.Millisecond
	for began := time.Now(); ; pause(t.ctx, retryEvery) {
		result := t.run(d)
		if result.RunDir != "" || result.Error == nil || result.Error.Code != fault.Busy || t.ctx.Err() != nil {
			return result
		}
		if t.job().State == Interrupted && time.Since(began) > grace {
			return loop.Unstarted(errInterrupted("its last worker does not let go of its desktop"))
		}
		t.progress(loop.Event{Busy: "waiting, since " + result.Error.Message})
	}
}

func (t *turn) run(d desktop.Desktop) (result loop.Result) {
	defer func() {
		if bug := recover(); bug != nil { // the other jobs go on
			result = loop.Unstarted(fault.New(fault.Desktop, "run-task has met a fault of its own: %v", bug))
		}
	}()
	j := t.job()
	agent := &loop.Agent{
		Desktop: fenced{d, t}, Home: t.options.Home, PictureBytes: cmp.Or(t.spec.Model.PictureBytes, t.PictureBytes), OCRLanguages: t.OCRLanguages,
		Ask: t.askForAnswer, Approve: t.askForApproval, Messages: t.messages, Watch: t.watch,
		Progress: func(e loop.Event) {
			if t.progress(e); e.RunDir != "" {
				t.open(e.RunDir, d.Address())
			}
		},
	}
	task, continues := t.task(j), t.traceToContinue(j)
	if t.spec.Goal != nil && j.Order.Message == "" {
		return t.runGoal(agent, task, continues)
	}
	agent.Model, task.Continues = t.Model(t.ctx, t.spec.Model, true), continues
	task.Limits = t.bound(task.Limits)
	result, _ = agent.Run(t.ctx, task) // the result carries the error
	return result
}

func (t *turn) task(j *job) loop.Task {
	task, own := t.spec.task(j.Order), t.Task
	task.Secrets, _ = t.secretsOf(j.Secrets)
	task.Allow, task.Exclude = slices.Concat(task.Allow, own.Allow, j.Grants), slices.Concat(task.Exclude, own.Exclude)
	task.Confirm, task.DryRun = task.Confirm || own.Confirm, task.DryRun || own.DryRun
	task.Replay = cmp.Or(task.Replay, own.Replay)
	if info, err := os.Stat(task.Dir); err != nil || !info.IsDir() { // it is another machine's
		task.Dir = ""
	}
	return task
}

// bound holds a job's limits to the worker's, and fills in those that neither has set.
func (t *turn) bound(l loop.Limits) loop.Limits {
	l = Within(l, t.Task.Limits)
	return loop.Limits{Steps: cmp.Or(l.Steps, 500), Time: cmp.Or(l.Time, time.Hour), Tokens: cmp.Or(l.Tokens, 5_000_000)}
}

func (t *turn) runGoal(agent *loop.Agent, task loop.Task, continues string) loop.Result {
	g, err := t.unpack(t.id, t.spec)
	if err != nil {
		return loop.Unstarted(err)
	}
	if task.Replay != loop.Frozen {
		agent.Model = t.Model(t.ctx, t.spec.Model, g.MayAskModel())
	}
	runner := goal.Runner{
		Home: t.options.Home, Task: task, Bound: t.bound, Continues: continues, RecipesInStore: t.db.isShared && !exists(g.RecipeFile()),
		Getenv: func(name string) string { return task.Secrets[name] },
		Agent: func(context.Context, *goal.Goal) (*loop.Agent, func(goal.Attempt), error) {
			return agent, func(goal.Attempt) {}, nil
		},
	}
	if attempts := runner.Run(t.ctx, []*goal.Goal{g})[0]; len(attempts) > 0 {
		return attempts[0].Result
	}
	return loop.Unstarted(context.Cause(t.ctx))
}

// traceToContinue returns "" for a fresh start, and where an earlier turn's evidence has been pruned.
func (t *turn) traceToContinue(j *job) string {
	if j.Order.Resumes != 0 { // to start afresh would repeat it
		return t.turnFolder(j.ID, j.Order.Resumes)
	}
	if j.Order.Follows == 0 {
		return ""
	}
	t.warn(t.fetch(t.ctx, j.ID, traceName(j.Order.Follows)))
	if !exists(t.pathOf(j.ID, traceName(j.Order.Follows))) {
		return ""
	}
	return t.turnFolder(j.ID, j.Order.Follows)
}
