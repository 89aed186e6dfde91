package loop

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

// A Session is a run that a program leads step by step. All that it is given counts as the user's own.
// Unless the task or a first step says where to work, that is the front window.
type Session struct{ run *run }

// Lead makes one run, with one result and one trace, of all that script does.
// The task's Goal only names it, and its checks must hold once script has returned nil.
// If the task continues a run, it is for script to leave out what is done, and its first sentence gets the history.
func (a *Agent) Lead(ctx context.Context, task Task, script func(context.Context, *Session) error) (Result, error) {
	return a.conduct(ctx, task, func(ctx context.Context, r *run) error {
		s := &Session{r}
		if err := script(ctx, s); err != nil || len(task.Expect) == 0 {
			return err
		}
		return s.Expect(ctx, task.Expect...)
	})
}

// Launch starts an app, and waits until its window can be worked in.
func (s *Session) Launch(ctx context.Context, app platform.Command) error {
	r := s.run
	defer r.endLap()
	if len(app.Args) == 0 {
		return fault.New(fault.Usage, "there is no app to launch")
	}
	r.tell(Event{Busy: "starting " + app.Args[0]})
	if err := r.openNamed(ctx); err != nil {
		return err
	}
	r.gate.Acknowledge()
	return r.workspace.Start(ctx, r.withSecrets(app))
}

func (r *run) withSecrets(c platform.Command) platform.Command {
	c.Args, c.Env = r.secrets.FillAll(c.Args), r.secrets.FillAll(c.Env)
	return c
}

// Do has a recipe or the model carry out a sentence, until the checks hold. With none, its word is taken.
func (s *Session) Do(ctx context.Context, sentence string, expect ...action.Check) error {
	return s.DoAs(ctx, Template{}, sentence, expect...)
}

// A Template says how a sentence was put together, so that its recipe need not guess at the values in it.
type Template struct {
	// Name is the sentence with a ${name} for each value. A recipe goes by it.
	Name   string
	Values map[string]string
	// Folders are paths of this run that a recipe is to know by their names alone.
	Folders map[string]string
}

// DoAs is [Session.Do] for a sentence that was made from a template.
func (s *Session) DoAs(ctx context.Context, template Template, sentence string, expect ...action.Check) error {
	r := s.run
	err := cmp.Or(Task{Goal: sentence, Expect: expect}.Validate(), r.open(ctx))
	if err == nil {
		err = r.pursue(ctx, pursuit{sentence: sentence, template: template, expect: expect})
	}
	if err == nil {
		r.pursuit = pursuit{}
		r.gate.Acknowledge()
	}
	return err
}

// An Exact is a step that needs no model, and no approval. Where nothing has
// its target's name, and the agent has a model, that is asked to find it.
type Exact struct {
	action.Action
	// Optional skips the step if its window, its target or its guard does not come.
	Optional bool
	// Timeout is how long they may take. The default is 5 seconds, and 1 for an optional step.
	Timeout time.Duration
	// Verbatim says that the text has line breaks that are not meant as Enter, so that a field of one line is refused.
	Verbatim bool
}

// Act takes one exact step.
func (s *Session) Act(ctx context.Context, exact Exact) (Step, error) {
	r, open, patience := s.run, s.run.open, 5*time.Second
	if exact.Verb == action.Launch || exact.Verb == action.Focus {
		open = r.openNamed
	}
	if exact.Optional {
		patience = time.Second
	}
	if err := open(ctx); err != nil {
		return Step{Effect: action.NotSent}, err
	}
	if exact.Origin = action.User; exact.Guard != nil {
		exact.Guard = new(*exact.Guard)
		exact.Guard.Origin = action.User
	}
	r.tell(Event{Busy: exact.String()})
	how := gate.Exact{Patience: cmp.Or(exact.Timeout, patience), Optional: exact.Optional, Verbatim: exact.Verbatim}
	outcome, err := r.send(ctx, gate.Order{Action: exact.Action, Exact: &how})
	step := r.record(outcome, Step{Source: "exact"})
	if canGoOn(err) {
		err = stepFailure{fmt.Errorf("%s: %w", exact.Action, err)}
	}
	return step, err
}

// Fail marks this moment, with a picture, as the one at which the run went wrong. Call it before tidying up.
// It returns err, or if ctx has ended, the reason for that.
func (s *Session) Fail(ctx context.Context, err error) error { return s.run.noteFailure(ctx, err) }

// Kept returns the text that a read has kept under a name.
func (s *Session) Kept(name string) string { return s.run.gate.KeptAs(name) }

// Annotate adds a record of the caller's to the trace. Data is written as JSON.
func (s *Session) Annotate(kind string, data any) error {
	if r := s.run; r.heritage.IsResume && beginsAfresh(data) { // a goal has moved on from the sentence that was under way
		r.heritage.Work = trace.Work{}
	}
	return s.run.trace.Write(kind, data)
}
