package tools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

// A listing is what a frame has in it.
type listing struct {
	Elements []element    `json:"elements"`
	Text     []string     `json:"text"`
	Gap      platform.Gap `json:"gap,omitempty"`
}

func (c *call) list(f *som.Frame) (*listing, error) {
	ids, err := c.enlist(f)
	l := &listing{Elements: describeElements(f, marked(f), ids), Text: []string{}, Gap: f.Gap}
	for _, line := range f.TextLines() {
		if plain, err := strconv.Unquote(line); err == nil { // a line of several texts keeps their quotes
			line = plain
		}
		l.Text = append(l.Text, line)
	}
	return l, err
}

func (c *call) listElements(ctx context.Context, _ struct{}) (result, error) {
	frame, err := c.lookAtFront(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := c.list(frame)
	return &struct {
		status
		ForegroundTitle string `json:"foreground_title"`
		*listing
	}{ForegroundTitle: c.witness(frame), listing: listed}, err
}

type window struct {
	ID        platform.WindowID `json:"id"`
	Kind      string            `json:"kind"`
	Title     string            `json:"title"`
	App       string            `json:"app"`
	Origin    [2]int            `json:"origin"`
	BBox      trace.Box         `json:"bbox"`
	Active    bool              `json:"active"`
	Minimized bool              `json:"minimized"`
	Owner     platform.WindowID `json:"owner,omitempty"`
	// Modal is left out where the window manager does not say.
	Modal bool   `json:"modal,omitempty"`
	Text  string `json:"text,omitempty"`
}

func describeWindow(w platform.Window) window {
	kind := map[platform.WindowKind]string{platform.Normal: "window", platform.Popup: "menu", platform.Tooltip: "tooltip"}[w.Kind]
	if isDialog(w) {
		kind = "dialog"
	}
	return window{
		ID: w.ID, Kind: kind, Title: w.Title, App: w.App, Origin: [2]int{w.Outer.Min.X, w.Outer.Min.Y}, BBox: trace.BoxOf(w.Outer),
		Active: w.Active, Minimized: w.Hidden, Owner: w.Owner, Modal: w.Modal,
	}
}

func isDialog(w platform.Window) bool { return w.Kind == platform.Normal && (w.Owner != 0 || w.Modal) }

func (c *call) windows(fits func(platform.Window) bool) []window {
	windows := []window{}
	for _, w := range c.stack {
		if w.Kind == platform.Normal && !w.OffLimits && fits(w) {
			windows = append(windows, describeWindow(w))
		}
	}
	return windows
}

func (c *call) listWindows(ctx context.Context, _ struct{}) (result, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	return &struct {
		status
		ForegroundTitle string   `json:"foreground_title"`
		Windows         []window `json:"windows"`
	}{ForegroundTitle: c.witness(nil), Windows: c.windows(func(platform.Window) bool { return true })}, nil
}

func (c *call) detectModals(ctx context.Context, _ struct{}) (result, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	modals := c.windows(func(w platform.Window) bool { return isDialog(w) && !w.Hidden })
	return &struct {
		status
		Found           bool     `json:"found"`
		Modals          []window `json:"modals"`
		ForegroundTitle string   `json:"foreground_title"`
	}{Found: len(modals) > 0, Modals: modals, ForegroundTitle: c.witness(nil)}, nil
}

// findWindow takes no name for the front window.
func (c *call) findWindow(ctx context.Context, name phrase) (platform.Window, error) {
	switch err := c.survey(ctx); {
	case err != nil:
		return platform.Window{}, err
	case name != "":
		return c.ws.Find(ctx, string(name))
	case c.front.ID == 0:
		return c.front, errNoWindow()
	}
	return c.front, nil
}

type windowState struct {
	status
	Window     window   `json:"window"`
	Parts      []window `json:"parts"`
	Screenshot picture  `json:"screenshot"`
	*listing
}

func (c *call) windowState(ctx context.Context, in struct {
	Window   string `json:"window,omitempty" help:"its id, its title or words of it, or its app's name. The default is the front one"`
	Elements bool   `json:"elements,omitempty" help:"also list its controls and its text"`
}) (result, error) {
	w, err := c.findWindow(ctx, phrase(strings.TrimSpace(in.Window)))
	if err != nil {
		return nil, err
	}
	frame, err := c.lookAt(ctx, w)
	if err != nil {
		return nil, err
	}
	r := &windowState{Window: describeWindow(w), Parts: []window{}}
	for _, shown := range frame.Shown {
		if part := describeWindow(shown); shown.ID != w.ID {
			part.Text = textOf(frame, shown)
			r.Parts = append(r.Parts, part)
		}
	}
	if in.Elements {
		if r.listing, err = c.list(frame); err != nil {
			return nil, err
		}
	}
	if frame.Pixels == nil {
		r.Detail = "another window covers a part of it, which is grey in the picture"
		if frame, err = c.ws.Look(ctx); err != nil || frame.Pixels == nil {
			return nil, cmp.Or(err, errNoWindow())
		}
	}
	c.witness(frame)
	r.Screenshot, r.jpeg, err = c.shoot(frame, shotArguments{})
	return r, err
}

// textOf returns what a menu or a tooltip says.
func textOf(f *som.Frame, w platform.Window) string {
	var lines []string
	for _, e := range f.Where(func(e *som.Element) bool {
		return e.Window == w.ID && e.Visible() && e.Name != "" && w.Kind != platform.Normal
	}) {
		lines = append(lines, e.Name)
	}
	return strings.Join(slices.Compact(lines), "\n")
}

type installed struct {
	Name    string   `json:"name"`
	ID      string   `json:"id"`
	Running bool     `json:"running"`
	Aliases []string `json:"aliases,omitempty"`
}

func (c *call) listApps(ctx context.Context, _ struct{}) (result, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	r := &struct {
		status
		Apps []installed `json:"apps"`
	}{Apps: []installed{}}
	for _, app := range c.desktop.Apps() {
		isOfApp := func(w platform.Window) bool {
			return w.Kind == platform.Normal && !w.OffLimits && (w.Program == app.Program || strings.EqualFold(w.App, app.ID))
		}
		if policy.KindOf(app.Program)+policy.KindOf(app.ID) == "" {
			r.Apps = append(r.Apps, installed{app.Name, app.ID, slices.ContainsFunc(c.stack, isOfApp), app.Aliases})
		}
	}
	slices.SortStableFunc(r.Apps, func(a, b installed) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return r, nil
}
