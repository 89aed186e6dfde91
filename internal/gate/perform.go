package gate

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// defaultAmount is the notches of a scroll, and the seconds of a wait.
const defaultAmount = 3

func (g *Gate) perform(ctx context.Context, t *attempt) error {
	d, a := g.Workspace.Desktop, t.Action
	switch a.Verb {
	case action.Click:
		return g.click(ctx, t, t.at.Point)
	case action.DoubleClick:
		return g.send(ctx, t, func() error { return d.Click(ctx, t.latest().Window, t.at.Point, platform.Left, 2) })
	case action.RightClick:
		return g.send(ctx, t, func() error { return d.Click(ctx, t.latest().Window, t.at.Point, platform.Right, 1) })
	case action.Hover:
		return g.hover(ctx, t)
	case action.Drag:
		return g.drag(ctx, t)
	case action.Scroll:
		return g.scroll(ctx, t, t.at.Point, a.Direction, cmp.Or(a.Amount, defaultAmount))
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
	case action.Launch:
		return g.launch(ctx, t)
	case action.Focus:
		return g.send(ctx, t, func() error { return g.Workspace.Adopt(ctx, a.Window) })
	case action.Wait:
		return g.await(ctx, t, time.Duration(cmp.Or(a.Amount, defaultAmount))*time.Second)
	case action.Zoom:
		return nil // the outcome's point is all that is wanted
	}
	return fault.New(fault.Usage, "%s is not something to do on a desktop", a.Verb)
}

func (g *Gate) click(ctx context.Context, t *attempt, at image.Point) error {
	return g.send(ctx, t, func() error { return g.Workspace.Desktop.Click(ctx, t.latest().Window, at, platform.Left, 1) })
}

func (g *Gate) hover(ctx context.Context, t *attempt) error {
	const tooltipDelay = time.Second
	err := g.send(ctx, t, func() error { return g.Workspace.Desktop.Move(ctx, t.at.Point) })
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
	return g.send(ctx, t, func() error { return g.Workspace.Desktop.Drag(ctx, t.latest().Window, from, t.to.Point) })
}

func (g *Gate) scroll(ctx context.Context, t *attempt, at image.Point, direction string, notches int) error {
	towards := map[string]image.Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[direction]
	return g.send(ctx, t, func() error {
		err := g.Workspace.Desktop.Scroll(ctx, t.latest().Window, at, towards.Mul(notches))
		if err == nil && t.before.Lags { // here the tree is sure to be behind, whether or not that shows
			workspace.Await(ctx, nil, workspace.BrowserLag)
			t.Settling += workspace.BrowserLag
		}
		return err
	})
}

func (g *Gate) await(ctx context.Context, t *attempt, limit time.Duration) error {
	return g.send(ctx, t, func() error {
		began := time.Now()
		workspace.Await(ctx, t.latest().Changed(), limit)
		t.Settling += time.Since(began)
		return ctx.Err()
	})
}

// launch takes a name only. A command line is the user's to give, through the workspace.
func (g *Gate) launch(ctx context.Context, t *attempt) error {
	args, err := g.Workspace.Desktop.FindApp(t.Action.App, t.Action.Text)
	if err != nil {
		return err
	}
	output, err := g.Trace.CreateOutput()
	if err != nil {
		return err
	}
	defer output.Close()
	return g.send(ctx, t, func() error { return g.Workspace.Launch(ctx, args, output) })
}

// A Keepsake is text that was read from the screen.
type Keepsake struct{ Name, Text string }

func (g *Gate) read(ctx context.Context, t *attempt) error {
	const mostKept = 50
	if t.at.Element == nil {
		return fault.New(fault.Unsupported, "read needs a mark or a name, not a point")
	}
	text, err := g.Workspace.Desktop.Read(ctx, t.at.Element.Element, t.Action.Text)
	if err != nil {
		return err
	}
	g.Kept = slices.DeleteFunc(g.Kept, func(k Keepsake) bool { return k.Name == t.Action.As })
	if len(g.Kept) == mostKept {
		return fault.New(fault.Unsupported, "%d names are kept already; use one again", mostKept)
	}
	g.Kept = append(g.Kept, Keepsake{t.Action.As, text})
	t.Seen = append(t.Seen, fmt.Sprintf("kept %d line(s)", strings.Count(text, "\n")+1))
	return g.Trace.Write("read", map[string]string{"as": t.Action.As, "text": text})
}

// fillIn replaces each ${name} that read has kept. What it puts in is not looked at again.
func (g *Gate) fillIn(text string) string {
	var pairs []string
	for _, k := range g.Kept {
		pairs = append(pairs, "${"+k.Name+"}", k.Text)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
