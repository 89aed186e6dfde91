package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/goal"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/providers"
)

// A stage gives each attempt its desktop and its model.
type stage struct {
	*goalCommand
	out       *console
	announced sync.Once
	// kept is the desktops of failed goals, which stand until the person has seen them.
	kept chan keptDesktop
}

type keptDesktop struct {
	desktop.Desktop
	goal string
}

func (c *goalCommand) runAll(ctx context.Context, out *console, goals []*goal.Goal) error {
	const mostKept = 4
	began, s := time.Now(), &stage{goalCommand: c, out: out, kept: make(chan keptDesktop, mostKept)}
	defer s.showKept(ctx)
	c.runner.Agent = s.agentFor
	c.runner.Ended = func(g *goal.Goal, attempts []goal.Attempt) { c.tellEnded(out, resultOf(g, attempts), len(goals) == 1) }
	var results []goalResult
	for i, attempts := range c.runner.Run(ctx, goals) {
		results = append(results, resultOf(goals[i], attempts))
	}
	return c.conclude(out, results, time.Since(began))
}

func (s *stage) agentFor(ctx context.Context, g *goal.Goal) (*loop.Agent, func(goal.Attempt), error) {
	var progress *console // the steps of several goals at once could not be read
	if s.runner.Parallel == 1 {
		progress, s.out.steps = s.out, 0
		fmt.Fprintln(s.out, excerpt.Line(g.Name), s.out.faint("("+excerpt.Line(g.File)+")"))
	}
	d, err := desktop.Open(ctx, s.desktop)
	if err != nil {
		return nil, nil, err
	}
	model, err := s.modelFor(ctx, g)
	if err != nil {
		s.out.close(d)
		return nil, nil, err
	}
	return s.agent(d, model, progress), func(a goal.Attempt) { s.release(keptDesktop{d, g.Name}, a) }, nil
}

// modelFor connects at once only for a goal that is sure to ask. A goal of exact steps gets a model only if one is set.
func (s *stage) modelFor(ctx context.Context, g *goal.Goal) (providers.Model, error) {
	connect, replay := s.lateModel(ctx, s.out, &s.announced), s.runner.ReplayOf(g)
	switch {
	case replay == loop.Frozen:
	case g.MayAskModel() && (replay == loop.NoReplay || len(g.WithoutModel()) > 0):
		return connect()
	case g.MayAskModel() || s.Provider+s.Model+s.BaseURL != "":
		return connect, nil
	}
	return nil, nil
}

func (s *stage) release(d keptDesktop, a goal.Attempt) {
	if s.runner.KeepOnFailure && s.desktop.Private && s.out.interactive && a.Status != loop.Completed && a.Reason != loop.Cancelled {
		select {
		case s.kept <- d:
			return
		default:
		}
	}
	s.out.close(d)
}

func (s *stage) showKept(ctx context.Context) {
	if len(s.kept) == 0 {
		return
	}
	for range len(s.kept) {
		d := <-s.kept
		defer s.out.close(d)
		env := d.Env()
		fmt.Fprintf(s.out, "the desktop of %s still stands, with its home in %s:\n  DISPLAY=%s XAUTHORITY=%s DBUS_SESSION_BUS_ADDRESS=%s run-task observe --image now.png\n",
			excerpt.Quote(d.goal, 80), env.Get("HOME"), env.Get("DISPLAY"), env.Get("XAUTHORITY"), env.Get("DBUS_SESSION_BUS_ADDRESS"))
	}
	_, _ = s.out.ask(ctx, "Press Enter when you have seen enough. ")
}
