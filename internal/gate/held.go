package gate

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/platform"
)

// clickHolding is the verb click. Its modifiers are judged as keys, and its point as any click's.
func (g *Gate) clickHolding(ctx context.Context, t *attempt) error {
	held := t.Action.Modifiers()
	if len(held) > 0 {
		if err := policy.ForbidChord(g.system(), held); err != nil {
			return err
		}
	}
	return g.clickWith(ctx, t, t.at.Point, platform.Left, 1, held...)
}

// routeStillFits keeps a drag's points in the task's windows. What is under them is not judged, since no button goes down or up there.
func (g *Gate) routeStillFits(ctx context.Context, t *attempt, via []image.Point) error {
	if len(via) == 0 {
		return nil
	}
	if planned := t.order.Planned; planned != nil && !slices.Equal(layout(planned), layout(t.before)) {
		return fault.New(fault.StaleScreenshot, "the screen has changed since those points were chosen")
	}
	stack, err := g.Workspace.Stack(ctx)
	if err != nil {
		return err
	}
	for i, p := range via {
		top := platform.WindowAt(stack, p)
		if !slices.ContainsFunc(t.before.Shown, func(w platform.Window) bool { return w.ID == top.ID }) {
			return fault.New(fault.NotFound, "point %d of via is not in the task's window", i+1)
		}
	}
	return nil
}
