package goal

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

// A Runner runs goals, each attempt on a desktop of its own asking.
type Runner struct {
	// Home is the folder for stored data.
	Home string
	// Agent readies a desktop and, if it can, a model. Release hears how the attempt has ended.
	Agent func(ctx context.Context, g *Goal) (agent *loop.Agent, release func(Attempt), err error)
	// Task is what every goal gets from outside. Its limits come before a goal's own.
	Task loop.Task
	// Bound, which may be nil, has the last word on a goal's limits.
	Bound func(loop.Limits) loop.Limits
	// RecipesInStore has recipes learned to and replayed from the store, and not the file beside the goal.
	RecipesInStore bool
	// Continues is a folder with the trace.jsonl of an attempt that was killed, on the desktop that Agent gives.
	// The first attempt goes on from where that one stood. It is for a Run of that one goal.
	Continues string
	// Getenv gives the values of a goal's own secrets.
	Getenv func(name string) string
	// Parallel is how many goals run at once, and Retries how often one that failed is tried again.
	Parallel, Retries int
	// Resume leaves out the rows that a goal's last run has entered.
	Resume bool
	Unsure Unsure
	// InCI freezes each goal that has its recipes, unless Update is set.
	InCI, Update bool
	// KeepOnFailure leaves the workdir of an attempt that failed.
	KeepOnFailure bool
	// Ended, which may be nil, hears of each goal's attempts, one goal at a time.
	Ended func(*Goal, []Attempt)
}

// An Attempt is one run of a goal.
type Attempt struct {
	loop.Result
	// Line is that of the step that failed, or 0.
	Line int         `json:"line,omitempty"`
	Rows []trace.Row `json:"rows,omitempty"`
	// Workdir is set if it was kept.
	Workdir string `json:"workdir,omitempty"`
}

// Run returns each goal's attempts. If a person stops one goal, the rest stop too, and some may have none.
func (r *Runner) Run(ctx context.Context, goals []*Goal) [][]Attempt {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	all, turns := make([][]Attempt, len(goals)), make(chan struct{}, max(1, r.Parallel))
	var running sync.WaitGroup
	var telling sync.Mutex
	for i, g := range goals {
		if turns <- struct{}{}; ctx.Err() != nil {
			break
		}
		running.Go(func() {
			defer func() { <-turns }()
			all[i] = r.retry(ctx, g)
			if all[i][len(all[i])-1].Reason == loop.Cancelled {
				stop(fault.New(fault.Cancelled, "stopped with the rest of the goals"))
			}
			telling.Lock()
			defer telling.Unlock()
			if r.Ended != nil {
				r.Ended(g, all[i])
			}
		})
	}
	running.Wait()
	return all
}

// retry leaves alone a goal that has sent rows. Starting again could enter them twice, and going on could leave out what the app has lost.
func (r *Runner) retry(ctx context.Context, g *Goal) (attempts []Attempt) {
	hopeless := []loop.Reason{"", loop.Cancelled, loop.Interrupted, loop.Denied, loop.BadUsage, loop.NeedsInput}
	for {
		began := time.Now()
		last, hasSentRows := r.attempt(ctx, g, len(attempts)+1)
		last.Time.Total = time.Since(began)
		if attempts = append(attempts, last); len(attempts) > r.Retries || hasSentRows || slices.Contains(hopeless, last.Reason) || ctx.Err() != nil {
			return attempts
		}
	}
}

func (r *Runner) attempt(ctx context.Context, g *Goal, number int) (a Attempt, hasSentRows bool) {
	continues := r.Continues
	if number > 1 {
		continues = ""
	}
	place, err := r.prepare(g, continues)
	if err != nil {
		return Attempt{Result: loop.Unstarted(err)}, false
	}
	a = r.perform(ctx, g, place, number)
	hasSentRows = place.rows != nil && place.rows.hasSent()
	// Rows that are done may be in a file there, and a resumed run goes on with it.
	isStillToResume := place.past.Workdir != "" && a.RunDir == ""
	keep := a.Status != loop.Completed && (r.KeepOnFailure && a.RunDir != "" || hasSentRows || isStillToResume)
	if place.leave(a.Status == loop.Completed, keep); keep {
		a.Workdir = place.workdir
	}
	return a, hasSentRows
}

// perform turns even a fault of our own into this goal's failure, so that the others go on.
func (r *Runner) perform(ctx context.Context, g *Goal, place *place, number int) (a Attempt) {
	agent, release, err := r.Agent(ctx, g)
	if err != nil {
		return Attempt{Result: loop.Unstarted(err)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			a.Result = loop.Unstarted(fault.New(fault.Desktop, "run-task has a bug: %v", cause).WithEvidence(strings.Split(string(debug.Stack()), "\n")...))
		}
		release(a)
	}()
	return r.play(ctx, agent, g, place, trace.Goal{File: g.File, Dir: filepath.Dir(g.path), Text: g.text, Vars: g.given.Vars, Attempt: number, Workdir: place.workdir})
}

func (r *Runner) play(ctx context.Context, agent *loop.Agent, g *Goal, place *place, record trace.Goal) Attempt {
	p := &play{reader: newReader(g, notation.Value{Text: place.workdir}), agent: agent, ledger: place.rows}
	p.script, _ = p.reader.script() // it was validated
	task, own, app := r.Task, p.script.limits, p.script.first(g)
	task.Goal, task.Env, task.Dir, task.Allow = g.Name, app.Env, app.Dir, slices.Concat(task.Allow, p.script.allow)
	task.Limits = loop.Limits{
		Steps: cmp.Or(task.Limits.Steps, own.Steps), Time: cmp.Or(task.Limits.Time, own.Time), Tokens: cmp.Or(task.Limits.Tokens, own.Tokens),
	}
	if r.Bound != nil {
		task.Limits = r.Bound(task.Limits)
	}
	task.Secrets, task.Replay, task.RecipeFile = r.secretsOf(g), r.ReplayOf(g), r.recipeFileOf(g)
	secrets, _ := secret.NewSet(task.Secrets) // Lead refuses bad ones
	p.shared, p.redact = app, secrets.Redact
	if task.Continues = ""; place.past.Workdir != "" {
		task.Continues = r.Continues
		p.beginCatchUp(place.past)
	}
	p.secrets = slices.Collect(maps.Keys(task.Secrets))
	result, _ := agent.Lead(ctx, task, func(ctx context.Context, s *loop.Session) error { // the result carries the error
		p.session = s
		if err := cmp.Or(s.Annotate("goal", record), p.Flush()); err != nil {
			return err
		}
		return p.run(ctx)
	})
	if result.Status == loop.Completed && task.RecipeFile != "" && (r.Update || result.Recipe == loop.Learned || result.Recipe == loop.Repaired) {
		if err := g.dropStaleRecipes(); err != nil && agent.Progress != nil {
			agent.Progress(loop.Event{Notice: err.Error()})
		}
	}
	return Attempt{Result: result, Line: p.failedAt, Rows: p.rows}
}

func (r *Runner) secretsOf(g *Goal) map[string]string {
	secrets := map[string]string{}
	maps.Copy(secrets, r.Task.Secrets)
	for _, name := range g.Secrets {
		secrets[name] = r.Getenv(name)
	}
	return secrets
}
