package gate

import (
	"context"
	"time"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

const (
	// savePatience is how long an app may show no sign of work before a save is given up.
	savePatience = 5 * time.Second
	// longestSave bounds each wait for an app that stays busy.
	longestSave = time.Minute
	// timerDelay outlasts what a dialog does on a timer.
	timerDelay = 200 * time.Millisecond
)

// settle takes only one look for an attempt that foresees. Waiting for quiet after each input would be half of a save's time.
func (g *Gate) settle(ctx context.Context, t *attempt, from *som.Frame, changed <-chan struct{}) (*som.Frame, time.Duration, error) {
	switch replayed := t.order.Replayed; {
	case t.foresees:
	case replayed != nil && replayed.Settled != nil:
		return g.settleAsExpected(ctx, replayed.Settled, from, changed)
	default:
		return g.Workspace.Settle(ctx, from, changed)
	}
	began := time.Now()
	g.Workspace.Responds(ctx, from.Window)
	waited := time.Since(began)
	after, err := g.Workspace.LookAfresh(ctx)
	return after, waited, err
}

// until waits for something to hold of the latest frame, or for the app to have been idle for patience.
// It also looks when nothing is painted, since neither a file nor a tree announces itself.
func (s *save) until(ctx context.Context, patience time.Duration, holds func(*som.Frame) bool) error {
	const glance = 50 * time.Millisecond
	began := time.Now()
	for active := began; !holds(s.t.latest()) && time.Since(active) < patience && time.Since(began) < longestSave; {
		was := s.t.latest()
		if err := s.await(ctx, s.t, glance); err != nil {
			return err
		}
		if now := s.t.latest(); now.Gap == platform.Hung || now.Window.ID != was.Window.ID || showsProgress(now) {
			active = time.Now()
		}
	}
	return nil
}

// untilSteady is until, for what must still hold once the app has come to rest.
func (s *save) untilSteady(ctx context.Context, holds func(*som.Frame) bool) error {
	const quiet = 100 * time.Millisecond
	for deadline := time.Now().Add(longestSave); ; {
		if err := s.until(ctx, savePatience, holds); err != nil || !holds(s.t.latest()) {
			return err
		}
		if err := s.rest(ctx, quiet); err != nil || holds(s.t.latest()) || time.Now().After(deadline) {
			return err
		}
	}
}

// rest waits until the app has painted nothing for a while, answers, and has not added to the file.
func (s *save) rest(ctx context.Context, quiet time.Duration) error {
	for began := time.Now(); time.Since(began) < longestSave; {
		was, size := s.t.latest(), s.file.size()
		if err := s.await(ctx, s.t, quiet); err != nil {
			return err
		}
		select {
		case <-was.Changed():
			if time.Since(began) < workspace.MaxSettle { // past which it is an animation
				continue
			}
		default:
		}
		if s.file.size() == size {
			break
		}
	}
	return nil
}
