package gate

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// defaultAmount is the notches of a scroll, and the seconds of a wait.
const defaultAmount = 3

func (g *Gate) perform(ctx context.Context, t *attempt) error {
	a := t.Action
	switch a.Verb {
	case action.Click:
		return g.clickHolding(ctx, t)
	case action.DoubleClick:
		return g.clickWith(ctx, t, t.at.Point, platform.Left, 2)
	case action.RightClick:
		return g.clickWith(ctx, t, t.at.Point, platform.Right, 1)
	case action.Hover:
		return g.hover(ctx, t)
	case action.Drag:
		return g.drag(ctx, t)
	case action.Scroll:
		return g.scroll(ctx, t, t.at.Point, a.Direction, cmp.Or(a.Amount, notchesIn(t.before, t.at.Element)))
	case action.Type:
		return g.typeInto(ctx, t)
	case action.SetValue:
		return g.setValue(ctx, t)
	case action.Select:
		return g.selectOption(ctx, t)
	case action.Press:
		return g.press(ctx, t, a.Keys)
	case action.Read:
		return g.read(ctx, t)
	case action.SaveAs:
		return g.saveAs(ctx, t)
	case action.Launch:
		return g.launch(ctx, t)
	case action.Focus:
		return g.visit(ctx, t)
	case action.Wait:
		return g.await(ctx, t, time.Duration(cmp.Or(a.Amount, defaultAmount))*time.Second)
	case action.Zoom:
		return nil // the outcome's point is all that is wanted
	}
	return fault.New(fault.Usage, "%s is not something to do on a desktop", a.Verb)
}

func (g *Gate) click(ctx context.Context, t *attempt, at image.Point) error {
	return g.clickWith(ctx, t, at, platform.Left, 1)
}

func (g *Gate) clickWith(ctx context.Context, t *attempt, at image.Point, button platform.Button, times int, held ...platform.Key) error {
	return g.sendPointer(ctx, t, at, []image.Point{at}, func(w platform.Window) error {
		return g.Workspace.Desktop.Click(ctx, w, at, button, times, held...)
	})
}

func (g *Gate) hover(ctx context.Context, t *attempt) error {
	const tooltipDelay = time.Second
	err := g.sendPointer(ctx, t, t.at.Point, nil, func(platform.Window) error { return g.Workspace.Desktop.Move(ctx, t.at.Point) })
	if err != nil || len(t.after.Shown) > len(t.before.Shown) || len(t.after.Marks) != len(t.before.Marks) {
		return err
	}
	return g.await(ctx, t, tooltipDelay)
}

func (g *Gate) drag(ctx context.Context, t *attempt) (err error) {
	from := t.at.Point
	if t.Action.Target.IsZero() {
		if from, err = g.Workspace.Desktop.Pointer(ctx); err != nil {
			return err
		}
		if err := g.pointStillFits(ctx, from, t.before, t.before, false); err != nil {
			return fault.New(fault.NotFound, "drag needs a target: the pointer is not in the task's window")
		}
	}
	via, to := t.Action.Via.Points(), dropPoint(t.at, t.to)
	if err := g.routeStillFits(ctx, t, via); err != nil {
		return err
	}
	// A short drag is a click, and a menu's item is chosen by letting go on it.
	return g.sendPointer(ctx, t, from, []image.Point{from, to}, func(w platform.Window) error {
		return g.Workspace.Desktop.Drag(ctx, w, from, to, via...)
	})
}

// dropPoint is a little past the middle of a row that its sibling is dragged to: a list that sorts makes room only once that has been passed.
func dropPoint(from, to locate.Match) image.Point {
	a, b := from.Element, to.Element
	if a == nil || b == nil || a.Role != b.Role || a.Parent != b.Parent || a.IsDrawn() {
		return to.Point
	}
	if isBox := 2*b.Bounds.Dx() > 3*a.Bounds.Dx() && 2*b.Bounds.Dy() > 3*a.Bounds.Dy(); isBox { // it goes into that, and not past it
		return to.Point
	}
	const fraction = 6 // outer quarters often mean "between two rows"
	past := func(way, side int) int { return max(-side/fraction, min(way, side/fraction)) }
	way := to.Point.Sub(from.Point)
	return to.Point.Add(image.Pt(past(way.X, b.Bounds.Dx()), past(way.Y, b.Bounds.Dy())))
}

// notchesIn is the default scroll, made less where that would pass over rows of a page's small box. Area may be nil.
func notchesIn(f *som.Frame, area *som.Element) int {
	const notch = 120 // pixels, in Chromium
	if area == nil || !area.IsArea() || f.PageOf(area) == nil {
		return defaultAmount
	}
	return max(1, min(defaultAmount, area.Bounds.Dy()/notch))
}

func (g *Gate) scroll(ctx context.Context, t *attempt, at image.Point, direction string, notches int) error {
	towards := map[string]image.Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[direction]
	return g.sendPointer(ctx, t, at, nil, func(w platform.Window) error {
		err := g.Workspace.Desktop.Scroll(ctx, w, at, towards.Mul(notches))
		if err == nil && t.before.Lags { // here the tree is sure to be behind, whether or not that shows
			workspace.Await(ctx, nil, workspace.BrowserLag)
			t.Settling += workspace.BrowserLag
		}
		return err
	})
}

func (g *Gate) await(ctx context.Context, t *attempt, limit time.Duration) error {
	return g.watch(ctx, t, func() error {
		began := time.Now()
		workspace.Await(ctx, t.latest().Changed(), limit)
		t.Settling += time.Since(began)
		return ctx.Err()
	})
}
