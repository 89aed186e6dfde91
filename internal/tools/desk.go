// Package tools offers a desktop to another agent, as calls by name with JSON arguments.
//
// [All] lists the tools, [New] makes a [Desk], and [Desk.Call] calls one. docs/tools.md describes them.
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

// Config is what the person has set. No call can change any of it.
type Config struct {
	// Name says in a few words who calls, for the list of runs and for `run-task stop`.
	Name string
	// Open gives the desktop at the first call, and again if that one is gone. The desk closes it.
	Open func(context.Context) (platform.Desktop, error)
	// Private says that all on the desktop is ours, so that no app needs approval.
	Private bool
	// Model gives one that connects at its first use.
	Model func(context.Context) providers.Model
	// Task has the apps to start, the policy, the secrets and the limits. Its goal is not used.
	Task         loop.Task
	Home         string
	PictureBytes int
	OCRLanguages []string
	// OneCall is for a process that makes a single call. What its caller has seen is then kept on the desktop, for the next.
	OneCall bool
	Jobs    Jobs
}

// A Caller is how a call reaches back. Any field may be nil.
type Caller struct {
	Approve  func(context.Context, loop.Question) (loop.Approval, error)
	Progress func(loop.Event)
	// Queued hears that the call has its place, so that a later one cannot overtake it.
	Queued func()
}

// A Desk is one agent's place at a desktop. Its calls take turns.
type Desk struct {
	config  Config
	secrets secret.Set
	policy  *policy.Policy
	brake   *brake
	queue   queue

	// desktop is nil until the first call.
	desktop *secret.Veil
	trust   *trusting
	eye     *eye.Eye
	// toLaunch and toJoin are what the person has named, and is not open yet.
	toLaunch, toJoin []string
	seat             seat
	journal          journal
	view             view
	roster           roster
}

// New returns a desk, which `run-task stop` reaches from now on.
func New(config Config) (_ *Desk, err error) {
	config.Name = fmt.Sprintf("%s (process %d)", config.Name, os.Getpid())
	config.Task.Goal = config.Name
	if err := config.Task.Validate(); err != nil {
		return nil, err
	}
	d := &Desk{config: config}
	d.secrets, _ = secret.NewSet(config.Task.Secrets) // both are valid
	d.policy, _ = policy.New(config.Task.Allow)
	d.policy.Confirm = config.Task.Confirm
	d.brake, err = newBrake(config.Home)
	return d, err
}

// Call calls a tool. Whatever goes wrong is in the answer.
func (d *Desk) Call(ctx context.Context, name string, arguments json.RawMessage, caller Caller) Answer {
	tool, do, err := bind(name, arguments)
	if err != nil {
		return d.answer(tool, nil, err)
	}
	if caller.Queued == nil {
		caller.Queued = func() {}
	}
	if tool.IsOfJobs {
		caller.Queued()
		outcome, err := do(&call{Desk: d}, ctx)
		if err != nil && ctx.Err() != nil {
			err = errWithdrawn()
		}
		return d.answer(tool, outcome, err)
	}
	turn := d.queue.join()
	defer turn.end()
	if caller.Queued(); !turn.comes(ctx) {
		return d.answer(tool, nil, errWithdrawn())
	}
	d.heedSeat()
	stoppable, release := d.brake.watch(ctx)
	defer release()
	outcome, err := (&call{Desk: d, caller: caller}).carryOut(stoppable, do)
	d.rest()
	if err != nil {
		d.view.HasActed = false
		err = d.explain(ctx, stoppable, err)
	}
	return d.answer(tool, outcome, err)
}

// Interrupted is the answer to a call that cannot be taken up again, and may have got part of the way.
func (d *Desk) Interrupted(why string) Answer {
	return d.answer(Tool{}, nil, fault.New(interrupted, "%s", why))
}

// explain finds the true cause of a call's error, and lets go of a desktop that is gone.
func (d *Desk) explain(ctx, stoppable context.Context, err error) error {
	if described(err).Code == fault.Desktop && d.desktop != nil {
		if _, gone := d.desktop.Note(stopNote); gone != nil {
			_ = d.leave() // the call's own error says more
		}
	}
	switch cause := context.Cause(stoppable); {
	case fault.CodeOf(cause) == fault.Cancelled:
		return cause
	case ctx.Err() != nil:
		return errWithdrawn()
	}
	return cmp.Or(d.brake.check(), err)
}

// Close ends the call that is under way, completes the record, and closes the desktop.
func (d *Desk) Close() (err error) {
	d.brake.close()
	d.betweenCalls(func() { err = d.leave() })
	return err
}

// A call is one tool at work.
type call struct {
	*Desk
	caller Caller
	// batch is nil outside do_actions.
	batch *batch

	// These are as of the last survey.
	ws    *workspace.Workspace
	stack []platform.Window
	front platform.Window
}

func (c *call) carryOut(ctx context.Context, do deed) (r result, err error) {
	defer func() {
		if bug := recover(); bug != nil { // a private desktop, and the work on it, would go with the process
			r, err = effectOf(action.Unknown), fault.New(interrupted, "run-task has met a fault of its own: %v", bug)
		}
	}()
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	c.policy.Ask = nil
	if c.caller.Approve != nil {
		c.policy.Ask = c.ask
	}
	defer c.desktop.ShareCovers()()
	return do(c, ctx)
}

func (c *call) ask(ctx context.Context, q policy.Question) (policy.Answer, error) {
	q.Action, q.Reason = c.secrets.Redact(q.Action), c.secrets.Redact(q.Reason)
	approval, err := c.caller.Approve(ctx, loop.Question(q))
	return policy.Answer(approval), err
}

// survey lists the windows for a new workspace, which has none of them yet.
func (c *call) survey(ctx context.Context) (err error) {
	c.ws = workspace.New(c.desktop, c.config.Task.Exclude)
	c.ws.Sight = c.eye.See
	c.ws.Output = func(args []string) (*os.File, error) {
		if err := c.openJournal(); err != nil {
			return nil, err
		}
		return c.journal.trace.Launching(args)
	}
	c.stack, err = c.ws.Stack(ctx)
	c.front = c.ws.Foremost(c.stack)
	return err
}

func (c *call) tell(e loop.Event) {
	if c.caller.Progress != nil {
		c.caller.Progress(e)
	}
}
