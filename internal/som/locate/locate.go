// Package locate resolves a target to exactly one place in a frame.
//
// [Find] tries [Finder]s in turn, cheapest first. [Matching] lists all that a
// description fits, and [TargetFor] writes one that fits a single element.
package locate

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// A Match is where a target is.
type Match struct {
	// Element is nil for a bare point.
	Element *som.Element
	Point   image.Point
}

// A Finder looks for a target in one way. An error with the code
// fault.NotFound means "try the next"; any other ends the search.
type Finder func(ctx context.Context, f *som.Frame, t action.Target) (Match, error)

// Find returns the first finder's match. Any of them may be nil.
func Find(ctx context.Context, f *som.Frame, t action.Target, finders ...Finder) (Match, error) {
	for _, find := range finders {
		if find == nil {
			continue
		}
		if match, err := find(ctx, f, t); fault.CodeOf(err) != fault.NotFound {
			return match, err
		}
	}
	return Match{}, notFound(t)
}

// Exactly finds a mark, a point, or the one element that a description fits.
func Exactly(_ context.Context, f *som.Frame, t action.Target) (Match, error) {
	switch {
	case t.Mark != 0 && f.Marked(t.Mark) != nil:
		return At(f.Marked(t.Mark)), nil
	case t.Mark != 0:
		return Match{}, fault.New(fault.StaleSnapshot, "there is no mark %d", t.Mark)
	case t.Point != nil:
		return Match{Point: image.Pt(t.Point.X, t.Point.Y)}, nil
	}
	return only(f, t, Matching(f, t))
}

// At is the match for an element.
func At(e *som.Element) Match { return Match{e, e.Centre()} }

func only(f *som.Frame, t action.Target, found []*som.Element) (Match, error) {
	const mostListed = 8
	switch {
	case len(found) == 0:
		return Match{}, notFound(t)
	case len(found) == 1 || areOneRow(found):
		return At(found[0]), nil
	}
	failure := fault.New(fault.Ambiguous, "%d elements match %s", len(found), t)
	for _, e := range found[:min(len(found), mostListed)] {
		target, _ := TargetFor(f, e)
		failure = failure.WithEvidence(target.String())
	}
	return Match{}, failure
}

// areOneRow is true of cells that can only be picked, and would all pick the same row.
func areOneRow(found []*som.Element) bool {
	return !slices.ContainsFunc(found, func(e *som.Element) bool {
		return e.Role != platform.RoleCell || e.TakesText() || e.Value != "" || e.Parent != found[0].Parent || !som.SameRow(e, found[0])
	})
}

func notFound(t action.Target) error {
	return fault.New(fault.NotFound, "nothing in the window matches %s", t)
}

// TargetFor returns the shortest description of e that fits nothing else in the
// frame. Where there is none, it returns the fullest, and false.
func TargetFor(f *som.Frame, e *som.Element) (target action.Target, unique bool) {
	role := string(e.Role)
	candidates := []action.Target{{Name: e.Name}, {Role: role, Name: e.Name}, {Role: role, Name: e.Name, Near: e.Near}, {Role: role, ID: e.ID}}
	for around := f.Parent(e); around != nil; around = f.Parent(around) {
		candidates = append(candidates, action.Target{Role: role, Name: e.Name, In: around.Name})
	}
	const beside = 32
	for i := range f.Elements {
		if other := &f.Elements[i]; other.Name != "" && other.Bounds.Overlaps(e.Bounds.Inset(-beside)) && !e.Bounds.In(other.Bounds) {
			candidates = append(candidates, action.Target{Role: role, Name: e.Name, Near: other.Name})
		}
	}
	for _, candidate := range candidates {
		if found := Matching(f, candidate); len(found) == 1 && found[0] == e {
			return candidate, true
		}
	}
	return action.Target{Role: role, Name: e.Name, ID: e.ID, Near: e.Near}, false
}
