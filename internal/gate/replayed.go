package gate

import (
	"context"
	"slices"
	"time"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/workspace"
)

// Replayed is what a recipe knows of its step. The step is otherwise an [Exact] one, but for the policy, which treats it as a model's.
type Replayed struct {
	// Ready must return nil for the very frame that the input goes to.
	Ready func(*som.Frame) error
	// Find is the only finder of its targets.
	Find locate.Finder
	// Settled, which may be nil, ends the wait for quiet as soon as it holds.
	Settled func(*som.Frame) bool
}

// settleAsExpected takes one look, and waits for quiet only if that is not enough.
// A browser's tree and a window that has just come may still move, and a dialog often acts on a timer.
func (g *Gate) settleAsExpected(ctx context.Context, holds func(*som.Frame) bool, from *som.Frame, changed <-chan struct{}) (*som.Frame, time.Duration, error) {
	const nextPaint = 40 * time.Millisecond
	began := time.Now()
	if !from.Lags && from.Window.Owner == 0 && g.Workspace.Responds(ctx, from.Window) && workspace.Await(ctx, changed, nextPaint) {
		waited := time.Since(began)
		after, err := g.Workspace.LookAfresh(ctx)
		if err != nil {
			return nil, waited, err
		}
		if holds(after) && slices.Equal(layout(from), layout(after)) {
			g.Workspace.Trust(after)
			return after, waited, nil
		}
	}
	waited := time.Since(began)
	after, more, err := g.Workspace.Settle(ctx, from, changed)
	return after, waited + more, err
}
