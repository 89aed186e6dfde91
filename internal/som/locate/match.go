package locate

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// Matching returns the visible elements that a description fits. A control
// with its label, or with its own child, counts once. A name that was read from the picture may have l for I, and the like,
// or stand as the value of a nameless box, since a button can look like a field.
func Matching(f *som.Frame, t action.Target) []*som.Element {
	wanted := spelling.Key(t.Name)
	if found := matching(f, t, func(name string) bool { return spelling.Key(name) == wanted }); len(found) > 0 || !f.HasDrawn() {
		return found
	}
	alike := matching(f, t, func(name string) bool { return spelling.LookAlike(name, t.Name) })
	if alike = slices.DeleteFunc(alike, func(e *som.Element) bool { return !e.IsDrawn() }); len(alike) > 0 || wanted == "" {
		return alike
	}
	if t != (action.Target{Name: t.Name}) {
		return nil
	}
	return f.Where(func(e *som.Element) bool {
		return e.IsDrawn() && e.Visible() && e.Name == "" && spelling.Key(e.Value) == wanted
	})
}

// Loosely forgives a slip in a name, or a role written after it. It is for
// names that a model wrote: the user's match whole.
func Loosely(_ context.Context, f *som.Frame, t action.Target) (Match, error) {
	if t.Name == "" {
		return Match{}, notFound(t)
	}
	return only(f, t, Resembling(f, t))
}

// Resembling returns all that [Loosely] chooses from.
func Resembling(f *som.Frame, t action.Target) []*som.Element {
	wanted := spelling.Key(t.Name)
	return matching(f, t, func(name string) bool { return resembles(wanted, spelling.Key(name)) })
}

// roleWords are what a model may write after a name.
var roleWords = strings.Fields("button menu item field box textbox input link tab checkbox dropdown icon option cell key")

// resembles never lets a word be added to a name or a digit be changed: Save is not Save As, and B2 is not B3.
func resembles(wanted, name string) bool {
	const shortestWithSlip = 6
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(wanted, "the "), name); ok && name != "" && (rest == "" || rest[0] == ' ') {
		if !slices.ContainsFunc(strings.Fields(rest), func(word string) bool { return !slices.Contains(roleWords, word) }) {
			return true
		}
	}
	if label, _, hasShortcut := strings.Cut(name, " (ctrl+"); hasShortcut && label == wanted {
		return true
	}
	digits := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	return len([]rune(wanted)) >= shortestWithSlip && slices.Equal(digits(wanted), digits(name)) &&
		len(strings.Fields(name)) <= len(strings.Fields(wanted))+1 && levenshtein.ComputeDistance(wanted, name) <= 1
}

func matching(f *som.Frame, t action.Target, fits func(name string) bool) (found []*som.Element) {
	if t.IsZero() || t.Mark != 0 || t.Point != nil {
		return nil
	}
	for i := range f.Elements {
		e := &f.Elements[i]
		if e.Visible() && (t.Role == "" || t.Role == string(e.Role)) && (t.ID == "" || t.ID == e.ID) &&
			(t.Name == "" || isCalled(e, fits)) && (t.In == "" || isIn(f, e, t.In)) {
			found = append(found, e)
		}
	}
	found = prefer(found, func(e *som.Element) bool {
		return e.Control || e.Role == platform.RoleCell && e.State.Has(platform.Editable)
	})
	found = prefer(found, func(e *som.Element) bool { return e.Role != platform.RoleWindow })
	// An open menu takes all input, so a namesake behind it cannot be meant.
	found = prefer(found, func(e *som.Element) bool { return f.WindowOf(e).Kind == platform.Popup })
	all := slices.Clone(found)
	found = slices.DeleteFunc(found, func(outer *som.Element) bool {
		return t.Name != "" && slices.ContainsFunc(all, func(inner *som.Element) bool { return f.Inside(inner, outer) })
	})
	if t.Near != "" {
		return nearest(f, found, named(f, t.Near))
	}
	return found
}

// isCalled also knows a cell by what it shows.
func isCalled(e *som.Element, fits func(name string) bool) bool {
	return fits(e.Name) || e.Role == platform.RoleCell && fits(e.Value)
}

func named(f *som.Frame, name string) (found []*som.Element) {
	wanted := spelling.Key(name)
	for i := range f.Elements {
		if e := &f.Elements[i]; e.Visible() && isCalled(e, func(own string) bool { return spelling.Key(own) == wanted }) {
			found = append(found, e)
		}
	}
	return found
}

// prefer keeps the elements that are better, if any are.
func prefer(elements []*som.Element, better func(*som.Element) bool) []*som.Element {
	if !slices.ContainsFunc(elements, better) {
		return elements
	}
	return slices.DeleteFunc(elements, func(e *som.Element) bool { return !better(e) })
}

func isIn(f *som.Frame, e *som.Element, container string) bool {
	wanted := spelling.Key(container)
	for around := f.Parent(e); around != nil; around = f.Parent(around) {
		if spelling.Key(around.Name) == wanted {
			return true
		}
	}
	return spelling.HasWords(spelling.Key(f.WindowOf(e).Title), wanted)
}

// nearest keeps the candidates in an anchor's row, or failing that, the one just above or below an anchor.
func nearest(f *som.Frame, candidates, anchors []*som.Element) (found []*som.Element) {
	const reach = 32
	least := math.MaxInt
	for _, e := range candidates {
		distance := math.MaxInt
		for _, anchor := range anchors {
			switch apart := gap(e.Bounds, anchor.Bounds); {
			case anchor == e || anchor.Window != e.Window:
			case som.SameRow(e, anchor):
				distance = min(distance, apart.X)
			case apart.X == 0 && apart.Y <= reach && !slices.ContainsFunc(anchors, inTable) && isInSameRowOrNone(f, anchor, e):
				distance = min(distance, math.MaxInt32/2+apart.Y)
			}
		}
		switch {
		case distance < least:
			found, least = []*som.Element{e}, distance
		case distance == least && least != math.MaxInt:
			found = append(found, e)
		}
	}
	return found
}

// inTable reports whether e stands for its row alone, so that the next row's control is not near it.
func inTable(e *som.Element) bool {
	return e.Role == platform.RoleCell || e.Role == platform.RoleRow || e.Role == platform.RoleItem
}

// isInSameRowOrNone is false where an anchor is part of a list's row, and e is not part of that one.
func isInSameRowOrNone(f *som.Frame, anchor, e *som.Element) bool {
	for around := range f.Outwards(anchor) {
		if around.Role == platform.RoleRow || around.Role == platform.RoleItem {
			return f.Inside(e, around)
		}
	}
	return true
}

func gap(a, b image.Rectangle) image.Point {
	return image.Pt(max(0, a.Min.X-b.Max.X, b.Min.X-a.Max.X), max(0, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y))
}
