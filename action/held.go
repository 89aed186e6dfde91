package action

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
)

const maxVia = 64

// Modifiers returns the keys that a click holds. Any other verb holds none, and nor does a click whose keys are not valid.
func (a Action) Modifiers() []platform.Key {
	if a.Verb != Click {
		return nil
	}
	held, _ := parseModifiers(a.Keys)
	return held
}

// parseModifiers lets super pass, since that is a Mac's cmd. Elsewhere the policy refuses it.
func parseModifiers(keys string) ([]platform.Key, error) {
	if keys == "" {
		return nil, nil
	}
	chord, err := platform.ParseChord(keys)
	isOther := func(key platform.Key) bool {
		return !slices.Contains([]platform.Key{"ctrl", "shift", "alt", "super"}, key)
	}
	if err != nil || slices.ContainsFunc(chord, isOther) {
		return nil, fault.New(fault.Usage, "a click can hold only ctrl, shift, alt and a Mac's cmd, and not %s", excerpt.Quote(keys, 40)).
			WithHint("join several as in ctrl+shift; any other key needs a press step")
	}
	return slices.Compact(slices.Sorted(slices.Values(chord))), nil
}

// A Route is the points that a drag passes between its ends, in order.
type Route []Point

// Points returns its pixels. A nil route has none.
func (r *Route) Points() (points []image.Point) {
	if r != nil {
		for _, p := range *r {
			points = append(points, image.Pt(p.X, p.Y))
		}
	}
	return points
}

func (r *Route) resembles(other *Route) bool {
	if r == nil || other == nil {
		return r == other
	}
	return slices.EqualFunc(*r, *other, func(p, q Point) bool { return Target{Point: &p}.resembles(Target{Point: &q}) })
}

// String lists a few points, and counts more.
func (r *Route) String() string {
	const mostListed = 4
	if r == nil {
		return ""
	}
	if len(*r) > mostListed {
		return fmt.Sprintf("%d points", len(*r))
	}
	var points []string
	for _, p := range *r {
		points = append(points, Target{Point: &p}.String())
	}
	return strings.Join(points, " ")
}
