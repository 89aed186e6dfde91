package goal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

// teardownTimeout is for each command of teardown that names none, since the goal's own time may be up.
const teardownTimeout = time.Minute

// A play is one attempt at a goal, under way.
type play struct {
	*reader
	script  script
	agent   *loop.Agent
	session *loop.Session
	ledger  *ledger
	// shared has the environment and the folder that commands and relative paths go by.
	shared platform.Command
	redact func(string) string

	part  string
	loops int
	// entry is the row that is being entered, or nil.
	entry *entry
	rows  []trace.Row
	// failedAt is the line of the first step that failed.
	failedAt int

	catchUp
}

// run goes through the whole goal. Teardown comes whatever has happened.
func (p *play) run(ctx context.Context) error {
	err := p.session.Fail(ctx, p.work(ctx))
	if err != nil && p.isBehind { // with no telling where the goal stands, nothing is done
		return err
	}
	p.part, p.entry, p.isCheckNext = "teardown", nil, false
	for _, n := range p.script.teardown {
		tidyErr := p.at(context.WithoutCancel(ctx), n, func(ctx context.Context) error {
			s := p.step(n)
			s.timeout = cmp.Or(s.timeout, teardownTimeout)
			return p.take(ctx, n, s)
		})
		if err == nil {
			err = tidyErr
		} else if tidyErr != nil {
			err = fault.From(err).WithEvidence("teardown failed too: " + tidyErr.Error())
		}
	}
	if err == nil && p.isBehind {
		return errOtherSteps()
	}
	return err
}

func (p *play) work(ctx context.Context) error {
	p.part = "setup"
	if err := p.steps(ctx, p.script.setup); err != nil {
		return err
	}
	p.part = "launch"
	for _, app := range p.script.launch {
		if err := p.at(ctx, app.node, func(ctx context.Context) error { return p.take(ctx, app.node, step{app: &app}) }); err != nil {
			return err
		}
	}
	if err := p.steps(ctx, p.script.windows); err != nil {
		return err
	}
	p.part = "steps"
	return p.steps(ctx, p.script.steps)
}

// steps takes each in turn. The checks that come straight after a sentence are what the model must bring about.
func (p *play) steps(ctx context.Context, nodes []*notation.Node) error {
	for len(nodes) > 0 {
		n := nodes[0]
		nodes = nodes[1:]
		if n == p.script.final {
			p.part = "expect"
		}
		s := p.step(n)
		for s.sentence != "" && len(nodes) > 0 && nodes[0].Get("expect") != nil {
			s.checks, nodes = append(s.checks, p.step(nodes[0]).timedChecks()...), nodes[1:]
		}
		p.isCheckNext = len(nodes) > 0 && nodes[0].Get("expect") != nil
		if err := p.takeAt(ctx, n, s); err != nil {
			return err
		}
	}
	return nil
}

// takeAt gives each check of a list its own place.
func (p *play) takeAt(ctx context.Context, n *notation.Node, s step) error {
	checks := n.Get("expect")
	if checks == nil || len(checks.Items) == 0 {
		return p.at(ctx, n, func(ctx context.Context) error { return p.take(ctx, n, s) })
	}
	for i, check := range checks.Items {
		if err := p.takeAt(ctx, check, step{checks: s.checks[i : i+1], timeout: s.timeout}); err != nil {
			return err
		}
	}
	return nil
}

// A placedError has its place in its message already.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

// at does the work of a node, and gives its place to the trace and to any error.
func (p *play) at(ctx context.Context, n *notation.Node, work func(context.Context) error) error {
	source, place := trace.Source{At: p.redact(p.placeOf(n)), Part: p.part}, fmt.Sprintf("%s:%d", p.goal.File, n.Line)
	if p.entry != nil {
		source.Row, source.RowKey, place = p.entry.number, p.redact(p.entry.key), fmt.Sprintf("%s: row %d", place, p.entry.number)
	}
	turn, err := p.reach(source)
	if turn == taken {
		p.pass(n)
		return nil
	}
	if source.Resumed = turn == begun; err == nil {
		err = cmp.Or(ctx.Err(), p.session.Annotate("source", source))
	}
	if err == nil {
		err = work(ctx)
	}
	if _, isPlaced := errors.AsType[placedError](err); err == nil || isPlaced {
		return err
	}
	p.failedAt = cmp.Or(p.failedAt, n.Line)
	return placedError{fmt.Errorf("%s: %w", place, cmp.Or(context.Cause(ctx), err))}
}

func (p *play) warn(notice string) {
	if _ = p.session.Annotate("notice", trace.Notice{Text: notice}); p.agent.Progress != nil { // the next record meets the same error
		p.agent.Progress(loop.Event{Notice: notice})
	}
}

func (p *play) placeOf(n *notation.Node) string {
	return fmt.Sprintf("%s:%d", filepath.Base(p.goal.File), n.Line)
}

func (p *play) take(ctx context.Context, n *notation.Node, s step) error {
	if err := p.Flush(); err != nil {
		return err
	}
	switch {
	case s.each != nil:
		return p.forEach(ctx, n, s.each)
	case s.sentence == "" && s.checks != nil:
		return p.session.Expect(ctx, s.timedChecks()...)
	case notation.Idle(s.exact):
		return nil
	}
	p.entry.notice(n)
	if isLeft, err := p.isLeftToDo(ctx, s); !isLeft {
		return err
	}
	return p.entry.track(s, func() (mayHaveSent bool, err error) {
		switch {
		case s.app != nil:
			return true, p.session.Launch(ctx, s.app.Command)
		case s.exact.Verb != "":
			return p.act(ctx, s)
		}
		return true, p.perform(ctx, n, s)
	})
}

func (s step) timedChecks() []action.Check {
	for i := range s.checks {
		s.checks[i].Timeout = cmp.Or(s.checks[i].Timeout, s.timeout)
	}
	return s.checks
}

func (p *play) act(ctx context.Context, s step) (mayHaveSent bool, err error) {
	if s.exact.Verb == action.SaveAs {
		s.exact.Path = within(p.shared.Dir, s.exact.Path)
	}
	taken, err := p.session.Act(ctx, loop.Exact{Action: s.exact, Optional: s.optional, Timeout: s.timeout, Verbatim: s.hasLineBreak})
	if name := s.exact.As; name != "" {
		kept := notation.Value{IsData: true}
		if !taken.Skipped { // or the last row's text would stand in
			kept.Text = p.session.Kept(name)
		}
		p.vars[name] = kept
	}
	return taken.Effect != action.NotSent, err
}

// perform carries out a sentence or a command, within its own time.
func (p *play) perform(ctx context.Context, n *notation.Node, s step) error {
	limited := ctx
	if s.timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeoutCause(ctx, s.timeout,
			fault.New(fault.Code(loop.LimitReached), "the step's time limit of %s was reached", s.timeout).WithHint("raise its timeout"))
		defer cancel()
	}
	var err error
	if s.sentence != "" {
		err = p.session.DoAs(limited, p.templateOf(n.Get("do")), s.sentence, s.checks...)
	} else {
		err = p.session.Exec(limited, p.command(s.command))
	}
	if err == nil || s.optional {
		return ctx.Err()
	}
	return cmp.Or(context.Cause(limited), err)
}

func (p *play) command(args []string) platform.Command {
	c := platform.Command{Args: args, Env: p.shared.Env, Dir: p.shared.Dir}
	if _, err := os.Stat(c.Dir); err != nil && p.part != "steps" { // setup may be about to make it
		c.Dir = filepath.Dir(p.goal.path)
	}
	return c
}
