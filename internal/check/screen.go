package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// frames looks at each of the run's windows as if nothing covered it.
func (c *Checker) frames(ctx context.Context) (frames []*som.Frame, err error) {
	if c.only != nil {
		return []*som.Frame{c.only}, nil
	}
	if _, err := c.Workspace.Look(ctx); err != nil { // a crash is not a check that failed
		return nil, err
	}
	stack, err := c.Workspace.Stack(ctx)
	if err != nil {
		return nil, err
	}
	popups := slices.DeleteFunc(slices.Clone(stack), func(w platform.Window) bool { return w.Kind != platform.Popup })
	for _, w := range c.Workspace.Own(stack) {
		if w.Hidden || !w.Outer.Overlaps(c.Workspace.Desktop.Bounds()) {
			frames = append(frames, &som.Frame{Gap: "a window of the task is minimised or off the screen"})
			continue
		}
		frame, err := c.Workspace.Observe(ctx, append(popups, w), w)
		if err != nil {
			return nil, err
		}
		frames, popups = append(frames, frame), nil
	}
	return frames, nil
}

func findText(frames []*som.Frame, text string) finding {
	const mostQuoted = 6
	var values []string
	for _, f := range frames {
		for _, shown := range f.Texts() {
			if spelling.HasWords(shown, text) {
				return finding{yes, "the window shows " + excerpt.Quote(shown, 80)}
			}
		}
		for i := range f.Elements {
			if e := &f.Elements[i]; e.Visible() && e.Value != "" && len(values) < mostQuoted {
				values = append(values, excerpt.Quote(e.Value, 60))
			}
		}
	}
	if len(values) == 0 {
		return absent(frames, text, "that text does not show")
	}
	return absent(frames, text, "that text does not show; fields hold "+strings.Join(values, ", "))
}

func findElement(frames []*som.Frame, check action.Check) finding {
	var found []*som.Element
	for _, f := range frames {
		found = append(found, locate.Matching(f, check.Element)...)
	}
	fitting := slices.DeleteFunc(slices.Clone(found), func(e *som.Element) bool { return !fits(e, check) })
	asksState := check.Value != nil || check.Checked != nil || check.Enabled != nil
	switch got := fmt.Sprintf("%d elements match", len(fitting)); {
	case check.Count != nil && len(fitting) == 0 && absent(frames, check.Element.Name, got).truth == unknown:
		return absent(frames, check.Element.Name, got)
	case check.Count != nil:
		return finding{truthOf(len(fitting) == *check.Count), got}
	case len(found) == 0:
		return absent(frames, check.Element.Name, "no such element shows")
	case check.Enabled != nil && slices.ContainsFunc(found, (*som.Element).IsDrawn):
		return finding{unknown, "a picture does not tell whether a control is enabled"}
	case len(found) > 1 && asksState:
		return finding{unknown, fmt.Sprintf("%d elements match, so it is not clear which is meant", len(found))}
	}
	return finding{truthOf(len(fitting) > 0), "there is " + found[0].String() + found[0].Status()}
}

func fits(e *som.Element, check action.Check) bool {
	value := e.Value
	if e.Role == platform.RoleText {
		value = e.Name
	}
	return (check.Value == nil || spelling.Plain(value) == spelling.Plain(*check.Value)) &&
		(check.Checked == nil || e.State.Has(platform.Checked) == *check.Checked) &&
		(check.Enabled == nil || e.State.Has(platform.Disabled) != *check.Enabled)
}

func (c *Checker) findWindow(ctx context.Context, title string) (finding, error) {
	stack, err := c.Workspace.Stack(ctx)
	if c.only != nil {
		stack = c.only.Shown
	}
	var titles []string
	for _, w := range stack {
		if w.Kind != platform.Normal || w.OffLimits { // our terminal's title may well quote the check
			continue
		}
		if workspace.IsCalled(w, title) {
			return finding{yes, "window " + excerpt.Quote(w.Title, 80) + " is open"}, err
		}
		titles = append(titles, excerpt.Quote(w.Title, 60))
	}
	return finding{no, "the open windows are [" + strings.Join(titles, ", ") + "]"}, err
}
