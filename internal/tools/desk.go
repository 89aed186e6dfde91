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

	"github.com/runtask/runtask/fault"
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
	// OneCall is for a process that makes a single call. What its caller has seen is then kept on the desktop, for the next.
	OneCall bool
}

// A Caller is how a call reaches back. Either field may be nil.
type Caller struct {
	Approve  func(context.Context, loop.Question) (loop.Approval, error)
	Progress func(loop.Event)
}

// A Desk is one agent's place at a desktop. Its calls take turns.
type Desk struct {
	config  Config
	secrets secret.Set
	policy  *policy.Policy
	brake   *brake
	turn    chan struct{}

	// desktop is nil until the first call.
	desktop *secret.Veil
	trust   *trusting
	seat    seat
	journal journal
	view    view
	roster  roster
}

// New returns a desk, which `run-task stop` reaches from now on.
func New(config Config) (*Desk, error) {
	config.Name = fmt.Sprintf("%s (process %d)", config.Name, os.Getpid())
	config.Task.Goal = config.Name
	if err := config.Task.Validate(); err != nil {
		return nil, err
	}
	d := &Desk{config: config, turn: make(chan struct{}, 1), brake: &brake{home: config.Home, name: config.Name}}
	d.secrets, _ = secret.NewSet(config.Task.Secrets) // both are valid
	d.policy, _ = policy.New(config.Task.Allow)
	d.policy.Confirm = config.Task.Confirm
	return d, d.brake.arm()
}

// Call calls a tool. Whatever goes wrong is in the answer.
func (d *Desk) Call(ctx context.Context, name string, arguments json.RawMessage, caller Caller) Answer {
	tool, do, err := bind(name, arguments)
	if err != nil {
		return d.answer(tool, nil, err)
	}
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return d.answer(tool, nil, errWithdrawn())
	}
	d.heedSeat()
	stoppable, release := d.brake.watch(ctx)
	defer release()
	outcome, err := d.carryOut(stoppable, &call{Desk: d, caller: caller}, do)
	d.rest()
	if err != nil {
		err = d.explain(ctx, err)
	}
	return d.answer(tool, outcome, err)
}

// Interrupted is the answer to a call that cannot be taken up again, and may have got part of the way.
func (d *Desk) Interrupted(why string) Answer {
	return d.answer(Tool{}, nil, fault.New(interrupted, "%s", why))
}

func (d *Desk) carryOut(ctx context.Context, c *call, do deed) (result, error) {
	if err := d.brake.check(); err != nil {
		return nil, err
	}
	if d.desktop == nil {
		if err := c.open(ctx); err != nil {
			return nil, err
		}
	}
	if d.policy.Ask = nil; c.caller.Approve != nil {
		d.policy.Ask = func(ctx context.Context, q policy.Question) (policy.Answer, error) {
			q.Action, q.Reason = d.secrets.Redact(q.Action), d.secrets.Redact(q.Reason)
			approval, err := c.caller.Approve(ctx, loop.Question(q))
			return policy.Answer(approval), err
		}
	}
	return do(c, ctx)
}

// explain finds the true cause of a call's error, and lets go of a desktop that is gone.
func (d *Desk) explain(ctx context.Context, err error) error {
	if fault.CodeOf(err) == fault.Desktop && d.desktop != nil {
		if _, gone := d.desktop.Note(stopNote); gone != nil {
			_ = d.leave() // the call's own error says more
		}
	}
	if ctx.Err() != nil {
		return errWithdrawn()
	}
	return cmp.Or(d.brake.check(), err)
}

// open takes the desktop, and starts and joins what the person has named.
func (c *call) open(ctx context.Context) (err error) {
	opened, err := c.config.Open(ctx)
	if err != nil {
		return err
	}
	c.trust = newTrusting(opened, c.config.Private)
	c.desktop = secret.NewVeil(c.trust, c.secrets)
	c.brake.mind(opened)
	defer func() {
		if err != nil {
			_ = c.leave() // the next call tries again
		}
	}()
	if err := c.brake.check(); err != nil {
		return err
	}
	if c.roster = readNote[roster](opened, rosterNote); c.config.OneCall {
		c.view = readNote[view](opened, viewNote)
	}
	if task := c.config.Task; len(task.Launch)+len(task.Windows) > 0 {
		return c.joinNamed(ctx, task.Launch, task.Windows)
	}
	return nil
}

func (c *call) joinNamed(ctx context.Context, launch, windows []string) error {
	if err := cmp.Or(c.survey(ctx), c.takeSeat()); err != nil {
		return err
	}
	named := c.ws
	if err := named.Open(ctx, launch, windows); err != nil {
		return err
	}
	stack, err := named.Stack(ctx)
	c.trust.admit(named.Own(stack))
	c.view.Scene, c.view.Focus = nil, nil // the person has said where to work
	return err
}

// leave lets go of the desktop, and of all that was known of it.
func (d *Desk) leave() error {
	if d.desktop == nil {
		return nil
	}
	d.seat.release()
	err := d.journal.close()
	if d.config.OneCall {
		err = cmp.Or(err, writeNote(d.desktop, viewNote, d.view))
	}
	d.brake.mind(nil)
	err = cmp.Or(err, d.desktop.Close())
	d.desktop, d.view = nil, view{}
	return err
}

// Close ends the call that is under way, completes the record, and closes the desktop.
func (d *Desk) Close() error {
	d.brake.disarm()
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	return d.leave()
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

// survey lists the windows for a new workspace, which has none of them yet.
func (c *call) survey(ctx context.Context) (err error) {
	c.ws = workspace.New(c.desktop, c.config.Task.Exclude)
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
