package crop

import (
	"cmp"
	"image"
	"iter"
	"slices"
)

// probeTile is the side of the squares that give one probe each.
const probeTile = 4

// A probe is two pixels, of which one must be lighter by at least some step. Nearly every place fails the first
// probe, and so costs one subtraction.
type probe struct {
	dark, light image.Point
	step        float32
}

// probesOf picks the plainest steps in p. least says how much must be left of one, and 0 or less makes it useless.
func probesOf(p plane, least func(step float32) float32) []probe {
	var probes []probe
	add := func(r image.Rectangle) {
		dark, light := p.extremes(r)
		if step := least(p.at(light) - p.at(dark)); step > 0 {
			probes = append(probes, probe{dark, light, step})
		}
	}
	add(p.bounds())
	for y := 0; y < p.height; y += probeTile {
		for x := 0; x < p.width; x += probeTile {
			add(image.Rect(x, y, x+probeTile, y+probeTile).Intersect(p.bounds()))
		}
	}
	slices.SortStableFunc(probes, func(a, b probe) int { return cmp.Compare(b.step, a.step) })
	return probes
}

// passing yields the corners at which a picture of this size lies inside p and passes all its probes.
func (p plane) passing(probes []probe, size image.Point) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		across := p.width - size.X + 1
		if across <= 0 || len(probes) == 0 {
			return
		}
		left := make([]int32, across)
		for y := 0; y+size.Y <= p.height; y++ {
			for _, x := range p.sift(probes, y, left) {
				if !yield(image.Pt(int(x), y)) {
					return
				}
			}
		}
	}
}

// sift returns the columns of row y that pass, in the room of all. Taking a probe at a time keeps the loops tight.
func (p plane) sift(probes []probe, y int, all []int32) []int32 {
	rows := func(q probe) (dark, light []float32) {
		return p.row(y + q.dark.Y)[q.dark.X:][:len(all)], p.row(y + q.light.Y)[q.light.X:][:len(all)]
	}
	left := all[:0]
	dark, light := rows(probes[0])
	for x, step := 0, probes[0].step; x < len(dark) && x < len(light); x++ {
		if light[x]-dark[x] >= step {
			left = append(left, int32(x))
		}
	}
	for _, q := range probes[1:] {
		if len(left) == 0 {
			break
		}
		dark, light = rows(q)
		kept := left[:0]
		for _, x := range left {
			if light[x]-dark[x] >= q.step {
				kept = append(kept, x)
			}
		}
		left = kept
	}
	return left
}
