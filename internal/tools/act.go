package tools

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

type point struct {
	X pixel `json:"x"`
	Y pixel `json:"y"`
}

func (p point) at() image.Point { return image.Pt(int(p.X), int(p.Y)) }

func targetAt(p image.Point) action.Target {
	return action.Target{Point: &action.Point{X: p.X, Y: p.Y}}
}

type elementID struct {
	ID int `json:"element_id" help:"from the last list of elements"`
}

// A place is a point or an element.
type place struct {
	X  *pixel `json:"x,omitempty"`
	Y  *pixel `json:"y,omitempty"`
	ID *int   `json:"element_id,omitempty" help:"in place of x and y"`
}

func (p place) validate(prefix string) error {
	if (p.X == nil) != (p.Y == nil) || (p.X == nil) == (p.ID == nil) {
		return fault.New(fault.Usage, "give either %[1]sx and %[1]sy, or %[1]selement_id", prefix)
	}
	return nil
}

// aim looks at the window that a place is in.
func (c *call) aim(ctx context.Context, p place) (f *som.Frame, err error) {
	if err := p.validate(""); err != nil {
		return nil, err
	}
	if p.ID != nil {
		return c.lookAtRoster(ctx, *p.ID)
	}
	if err := c.batch.takesPoints(); err != nil {
		return nil, err
	}
	return c.lookAtPoint(ctx, point{*p.X, *p.Y}.at(), c.view.Scene)
}

// targetIn returns a place's target in a frame, and its element if it has one.
func (c *call) targetIn(f *som.Frame, p place) (action.Target, *element, error) {
	if p.ID == nil {
		return targetAt(point{*p.X, *p.Y}.at()), nil, nil
	}
	e, err := c.roster.element(f, *p.ID)
	if err != nil {
		return action.Target{}, nil, err
	}
	return aimAt(f, e), new(describeElement(f, e, *p.ID)), nil
}

// sendTo sends an action whose target is a place.
func (c *call) sendTo(ctx context.Context, p place, a action.Action) (*effect, error) {
	frame, err := c.aim(ctx, p)
	if err != nil {
		return effectOf(action.NotSent), err
	}
	var aimedAt *element
	if a.Target, aimedAt, err = c.targetIn(frame, p); err != nil {
		return effectOf(action.NotSent), err
	}
	r, err := c.send(ctx, frame, a)
	r.Element = aimedAt
	return r, err
}

// sendToFront sends an action that has no target, and so lands wherever the keyboard is.
func (c *call) sendToFront(ctx context.Context, a action.Action) (*effect, error) {
	frame, err := c.lookAtFront(ctx)
	if err == nil {
		err = cmp.Or(c.batch.onCourse(), c.keysFit(frame))
	}
	if err != nil {
		return effectOf(action.NotSent), err
	}
	order := gate.Order{Action: a, Planned: frame, StillFits: stillMeans(frame, a)}
	if c.batch != nil && c.batch.planned != nil && a.Verb != action.Scroll {
		order.Planned, order.Follows = c.batch.planned, true
	}
	return c.sendOrder(ctx, order)
}

func atPoint(verb action.Verb) func(*call, context.Context, point) (result, error) {
	return func(c *call, ctx context.Context, in point) (result, error) {
		return c.sendTo(ctx, place{X: &in.X, Y: &in.Y}, action.Action{Verb: verb})
	}
}

func (c *call) clickID(ctx context.Context, in elementID) (result, error) {
	return c.sendTo(ctx, place{ID: &in.ID}, action.Action{Verb: action.Click})
}

func (c *call) hover(ctx context.Context, in place) (result, error) {
	r, err := c.sendTo(ctx, in, action.Action{Verb: action.Hover})
	if r.left == nil {
		return r, err
	}
	for _, w := range r.left.Shown {
		if w.Kind != platform.Tooltip {
			continue
		}
		seen := "a tooltip shows"
		if text := textOf(r.left, w); text != "" {
			seen += ": " + excerpt.Quote(text, 300)
		}
		r.add(seen)
	}
	return r, err
}

func (c *call) drag(ctx context.Context, in struct {
	place
	ToX  *pixel `json:"to_x,omitempty"`
	ToY  *pixel `json:"to_y,omitempty"`
	ToID *int   `json:"to_element_id,omitempty" help:"in place of to_x and to_y"`
}) (result, error) {
	to, a := place{in.ToX, in.ToY, in.ToID}, action.Action{Verb: action.Drag}
	if err := to.validate("to_"); err != nil {
		return nil, err
	}
	frame, err := c.aim(ctx, in.place)
	if err == nil {
		a.Target, _, err = c.targetIn(frame, in.place)
	}
	if err == nil {
		a.To, _, err = c.targetIn(frame, to)
	}
	if err != nil {
		return nil, err
	}
	return c.send(ctx, frame, a)
}

func (c *call) scroll(ctx context.Context, in struct {
	Clicks int    `json:"clicks" help:"notches: positive is up, and negative down"`
	X      *pixel `json:"x,omitempty"`
	Y      *pixel `json:"y,omitempty"`
}) (result, error) {
	a := action.Action{Verb: action.Scroll, Direction: "up", Amount: notchesOf(in.Clicks)}
	if in.Clicks < 0 {
		a.Direction = "down"
	}
	switch {
	case in.Clicks == 0:
		return nil, fault.New(fault.Usage, `argument "clicks" cannot be 0`)
	case (in.X == nil) != (in.Y == nil):
		return nil, fault.New(fault.Usage, "give both x and y, or neither")
	case in.X == nil:
		return c.sendToFront(ctx, a)
	}
	return c.sendTo(ctx, place{X: in.X, Y: in.Y}, a)
}

// notchesOf allows for prompts that were written on Windows, where a notch is 120.
func notchesOf(clicks int) int {
	const leastOfWindows, windowsNotch, most = 100, 120, 30
	if clicks = max(clicks, -clicks); clicks >= leastOfWindows {
		clicks = (clicks + windowsNotch/2) / windowsNotch
	}
	return min(clicks, most)
}

func (c *call) typeText(ctx context.Context, in struct {
	Text string `json:"text" help:"{{NAME}} stands for a secret that the server was given"`
}) (result, error) {
	return c.sendToFront(ctx, action.Action{Verb: action.Type, Text: in.Text})
}

func (c *call) hotkey(ctx context.Context, in struct {
	Keys chord `json:"keys" help:"such as ctrl+s"`
}) (result, error) {
	return c.sendToFront(ctx, action.Action{Verb: action.Press, Keys: string(in.Keys)})
}

func (c *call) press(ctx context.Context, in struct {
	Key chord `json:"key" help:"such as enter, esc, tab, down or f2"`
}) (result, error) {
	return c.sendToFront(ctx, action.Action{Verb: action.Press, Keys: string(in.Key)})
}

func (c *call) saveAs(ctx context.Context, in struct {
	Path      phrase `json:"path" help:"from the root"`
	Overwrite bool   `json:"overwrite,omitempty" help:"replace a file that is there, which also needs the person's approval"`
}) (result, error) {
	if !filepath.IsAbs(string(in.Path)) {
		return nil, fault.New(fault.Usage, `argument "path" must start at the root`)
	}
	return c.sendToFront(ctx, action.Action{Verb: action.SaveAs, Path: string(in.Path), Overwrite: in.Overwrite})
}

func (c *call) setText(ctx context.Context, in struct {
	elementID
	Text string `json:"text"`
}) (result, error) {
	return c.sendTo(ctx, place{ID: &in.ID}, action.Action{Verb: action.SetValue, Text: in.Text})
}

func (c *call) getText(ctx context.Context, in elementID) (result, error) {
	const name = "text"
	if _, err := c.sendTo(ctx, place{ID: &in.ID}, action.Action{Verb: action.Read, As: name}); err != nil {
		return nil, err
	}
	text := c.journal.gate.KeptAs(name)
	c.journal.gate.Kept = nil // or the caller's next ${text} would be taken for it
	return &struct {
		status
		Text string `json:"text"`
	}{Text: text}, nil
}

func (c *call) openApp(ctx context.Context, in struct {
	Name     phrase `json:"name" help:"its name in any language, or the person's alias for it; not a command line"`
	Document string `json:"document,omitempty" help:"a file or a URL to open in it"`
}) (result, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	return c.send(ctx, &som.Frame{}, action.Action{Verb: action.Launch, App: string(in.Name), Text: in.Document})
}

func (c *call) activateWindow(ctx context.Context, in struct {
	Window phrase `json:"window" help:"its id, its title or words of it, or its app's name"`
}) (result, error) {
	w, err := c.findWindow(ctx, in.Window)
	if err != nil {
		return nil, err
	}
	a := action.Action{Verb: action.Focus, Window: w.Title}
	if named, _ := c.ws.Find(ctx, w.Title); named.ID != w.ID || w.Title == "" { // the record reads better with a title
		a.Window = fmt.Sprint(w.ID)
	}
	if c.front.ID == w.ID {
		c.ws.Adopt(w, c.stack)
	}
	return c.send(ctx, &som.Frame{}, a)
}
