package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

func marked(f *som.Frame) (elements []*som.Element) {
	for _, i := range f.Marks {
		elements = append(elements, &f.Elements[i])
	}
	return elements
}

// A roster is the elements of the last observation. No id is ever given to a second element on one desktop.
type roster struct {
	LastID  int
	Window  platform.WindowID
	Entries []trait
}

// enlist makes a frame's marks, and some more of its elements, the last observation, and returns their ids.
func (c *call) enlist(f *som.Frame, more ...*som.Element) (map[*som.Element]int, error) {
	known := slices.Clone(c.roster.Entries)
	next := roster{LastID: max(c.roster.LastID, readNote[roster](c.desktop, rosterNote).LastID), Window: f.Window.ID}
	ids := map[*som.Element]int{}
	for _, e := range append(marked(f), more...) {
		if ids[e] != 0 {
			continue
		}
		t := traitOf(f, e)
		if i := slices.IndexFunc(known, func(old trait) bool { return old.is(f, e) }); i >= 0 {
			t.ID, t.Row, t.Card = known[i].ID, cmp.Or(t.Row, known[i].Row), cmp.Or(t.Card, known[i].Card)
			known = slices.Delete(known, i, i+1)
		} else {
			next.LastID++
			t.ID = next.LastID
		}
		ids[e], next.Entries = t.ID, append(next.Entries, t)
	}
	c.roster = next
	return ids, writeNote(c.desktop, rosterNote, next)
}

func (r roster) entry(id int) (trait, error) {
	if i := slices.IndexFunc(r.Entries, func(t trait) bool { return t.ID == id }); i >= 0 {
		return r.Entries[i], nil
	}
	return trait{}, fault.New(fault.StaleSnapshot, "element %d is not in the last list of elements", id)
}

// lookAtRoster looks again at the window of the last observation, wherever that now stands.
func (c *call) lookAtRoster(ctx context.Context, id int) (*som.Frame, error) {
	if _, err := c.roster.entry(id); err != nil {
		return nil, err
	}
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(c.stack, func(w platform.Window) bool { return w.ID == c.roster.Window })
	if i < 0 {
		return nil, fault.New(fault.StaleSnapshot, "the window of element %d has closed", id)
	}
	if err := c.view.Scene.showsSameIn(c.stack[i], fault.StaleSnapshot); err != nil {
		return nil, err
	}
	return c.lookAt(ctx, c.stack[i])
}

// element finds an element of the last observation in a later frame.
func (r roster) element(f *som.Frame, id int) (*som.Element, error) {
	was, err := r.entry(id)
	if err != nil {
		return nil, err
	}
	e, fate := was.in(f)
	switch stale := fault.New(fault.StaleSnapshot, "element %d %s", id, fate); {
	case e != nil:
		return e, nil
	case f.Window.ID != r.Window:
		return nil, stale.WithEvidence(excerpt.Quote(f.Window.Title, 80) + " is in front of its window")
	case f.Gap == platform.Hung:
		return nil, fault.New(fault.AppHung, "%s", f.Gap)
	default:
		return nil, stale
	}
}

// followTyping keeps the ids of a page whose address has changed only by what the caller has typed, as under a search box.
func (c *call) followTyping(outcome gate.Outcome) {
	a := outcome.Action
	if a.Verb != action.Type && a.Verb != action.SetValue || strings.Contains(a.Text, "\n") || outcome.Left == nil || outcome.Left.Focused() == nil {
		return
	}
	field := outcome.Left.Focused()
	for _, before := range outcome.From.Where(func(e *som.Element) bool { return e.Ref == field.Ref }) {
		was, now := documentOf(outcome.From, before), documentOf(outcome.Left, field)
		if path, _, hasQuery := strings.Cut(now, "?"); !hasQuery || was == now || was != path && !strings.HasPrefix(was, path+"?") {
			return
		}
		for i, t := range c.roster.Entries {
			if t.Document == digestOf(was) {
				c.roster.Entries[i].Document = digestOf(now)
			}
		}
		_ = writeNote(c.desktop, rosterNote, c.roster) // or else the next process finds them stale
	}
}

// aimAt returns a target for an element, and gives it a mark in the frame for that.
func aimAt(f *som.Frame, e *som.Element) action.Target {
	for i := range f.Elements {
		if &f.Elements[i] == e {
			f.Marks = append(slices.Clip(f.Marks), i)
		}
	}
	return action.Target{Mark: len(f.Marks), Role: string(e.Role), Name: e.Name}
}

type element struct {
	// ID is left out for a bare point that a model has given.
	ID          int           `json:"id,omitempty"`
	Name        string        `json:"name"`
	ControlType platform.Role `json:"control_type"`
	BBox        trace.Box     `json:"bbox"`
	Center      [2]int        `json:"center"`
	WindowTitle string        `json:"window_title"`
	Value       string        `json:"value,omitempty"`
	States      []string      `json:"states,omitempty"`
	Near        string        `json:"near,omitempty"`
	// Drawn is set for what was found in the picture, whose name may be misread.
	Drawn bool `json:"drawn,omitempty"`
}

func describeElement(f *som.Frame, e *som.Element, id int) element {
	const longestText = 300
	title := f.Window.Title
	if w := f.WindowOf(e); w.Kind == platform.Normal && w.Title != "" {
		title = w.Title
	}
	return element{
		ID: id, Name: excerpt.Cut(e.Name, longestText), ControlType: e.Role, BBox: trace.BoxOf(e.Bounds), Center: [2]int{e.Centre().X, e.Centre().Y},
		WindowTitle: title, Value: excerpt.Cut(e.Value, longestText), States: e.States(), Near: excerpt.Cut(e.Near, longestText), Drawn: e.IsDrawn(),
	}
}

func describeElements(f *som.Frame, elements []*som.Element, ids map[*som.Element]int) []element {
	described := []element{}
	for _, e := range elements {
		described = append(described, describeElement(f, e, ids[e]))
	}
	return described
}
