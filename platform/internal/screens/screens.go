// Package screens is the arithmetic of several monitors, some of which may have negative coordinates.
//
// [Layout.Find] reads --monitor, and [EraseBorder] takes a run's border out of a capture.
package screens

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
)

// A Monitor is one screen. On a Mac it has no name.
type Monitor struct {
	Name   string
	Bounds image.Rectangle
}

func (m Monitor) String() string {
	place := fmt.Sprintf("%dx%d at %d,%d", m.Bounds.Dx(), m.Bounds.Dy(), m.Bounds.Min.X, m.Bounds.Min.Y)
	if m.Name == "" {
		return place
	}
	return m.Name + ", " + place
}

// A Layout is all the monitors.
type Layout []Monitor

// Whole is the smallest rectangle around them.
func (l Layout) Whole() (whole image.Rectangle) {
	for _, m := range l {
		whole = whole.Union(m.Bounds)
	}
	return whole
}

// Find returns the bounds of a monitor, as [Layout.Choose] knows it, or for "" the whole.
func (l Layout) Find(wanted string) (image.Rectangle, error) {
	if wanted == "" {
		return l.Whole(), nil
	}
	m, err := l.Choose(wanted)
	return m.Bounds, err
}

// Choose returns a monitor by its name or its number from 1.
func (l Layout) Choose(wanted string) (Monitor, error) {
	missing := fault.New(fault.Usage, "no monitor %q", wanted).WithHint("give --monitor one of these")
	for i, m := range l {
		if strings.EqualFold(wanted, m.Name) || wanted == strconv.Itoa(i+1) {
			return m, nil
		}
		missing = missing.WithEvidence(fmt.Sprintf("%d: %s", i+1, m))
	}
	return Monitor{}, missing
}

// Absolute returns the middle of a pixel as Windows's SendInput takes it: from 0 to 65535 across the whole.
func (l Layout) Absolute(p image.Point) image.Point {
	const half = 1 << 15
	whole := l.Whole()
	p = p.Sub(whole.Min)
	return image.Pt((2*p.X+1)*half/max(1, whole.Dx()), (2*p.Y+1)*half/max(1, whole.Dy()))
}

// Confine returns where a pointer stops that is pushed to p, and the monitor there. A hook hears of points beyond the edge.
func (l Layout) Confine(p image.Point) (at image.Point, monitor image.Rectangle) {
	distance := func(to image.Point) int { d := to.Sub(p); return d.X*d.X + d.Y*d.Y }
	for i, m := range l {
		if nearest := clamp(p, m.Bounds); i == 0 || distance(nearest) < distance(at) {
			at, monitor = nearest, m.Bounds
		}
	}
	return at, monitor
}

// clamp returns the point of r that is nearest to p.
func clamp(p image.Point, r image.Rectangle) image.Point {
	return image.Pt(min(max(p.X, r.Min.X), r.Max.X-1), min(max(p.Y, r.Min.Y), r.Max.Y-1))
}
