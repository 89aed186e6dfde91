package crop

import (
	"cmp"
	"image"
	"slices"
)

const (
	levels     = 3
	coarseBlur = 0.75 // in a level's own pixels
	minSketch  = 9    // pixels on the shorter side, for which a level is chosen
	pieceWidth = 14   // short enough for the drift of its letters not to matter

	minPieceScore  = 0.8
	minSketchScore = 0.7
	// A sketch's steps are probed if they are this share of its contrast, and this share of each must be left.
	probedShare, leftShare = 0.5, 0.2
)

// A sketch is a crop at another scale, blurred as one level of a scene's pyramid is. Redrawn words are some per cent
// longer or shorter than their scale says, so it is sought by one piece, and the others may drift from there.
type sketch struct {
	plane
	level  int
	scale  float64
	pieces []image.Rectangle
	anchor int // the piece with the most in it
}

// A lead is a place that is worth a close look.
type lead struct {
	x, y  float64 // the crop's corner in the grey plane, if it has not drifted
	scale float64
	score float64
}

func newSketch(c *Crop, scale float64) sketch {
	k := sketch{scale: scale}
	for k.level+1 < levels && scale*float64(min(c.grey.width, c.grey.height)) >= float64(int(2*minSketch)<<k.level) {
		k.level++
	}
	k.plane = c.grey.shrunk(float64(int(1)<<k.level)/scale, max(coarseBlur, 0.5*scale/float64(int(1)<<k.level)))
	count, most := max(1, k.width/pieceWidth), float32(0)
	for i := range count {
		piece := image.Rect(i*k.width/count, 0, (i+1)*k.width/count, k.height)
		k.pieces = append(k.pieces, piece)
		if detail := k.part(piece).detail(); detail > most {
			k.anchor, most = i, detail
		}
	}
	return k
}

// detail is how much p changes from column to column, which a level line does not.
func (p plane) detail() (sum float32) {
	for y := range p.height {
		row := p.row(y)
		for x := 1; x < len(row); x++ {
			sum += abs(row[x] - row[x-1])
		}
	}
	return sum
}

// leads returns the places in s that look like the sketch.
func (k sketch) leads(s *Scene) (leads []lead) {
	scene, piece := s.pyramid[k.level](), k.pieces[k.anchor]
	anchor, step := k.part(piece), float64(int(1)<<k.level)
	probed := probedShare * anchor.contrast()
	probes := probesOf(anchor, func(step float32) float32 {
		if step < probed {
			return 0
		}
		return leftShare * step
	})
	for at := range scene.passing(probes, piece.Size()) {
		if !correlate(anchor, scene.part(anchor.bounds().Add(at))).reaches(minPieceScore) {
			continue
		}
		corner := at.Sub(piece.Min)
		if score := k.follow(scene, corner); score >= minSketchScore {
			leads = append(leads, lead{x: float64(corner.X) * step, y: float64(corner.Y) * step, scale: k.scale, score: score})
		}
	}
	return leads
}

// follow returns the mean correlation of the pieces, when each may slip by a pixel from its neighbour.
func (k sketch) follow(scene plane, corner image.Point) float64 {
	var sum, total float64
	add := func(i int, slips ...int) (slipped int) {
		want, best := k.part(k.pieces[i]), 0.0
		for _, slip := range slips {
			if place := k.pieces[i].Add(corner).Add(image.Pt(slip, 0)); place.In(scene.bounds()) {
				if score := correlate(want, scene.part(place)).score; score > best {
					best, slipped = score, slip
				}
			}
		}
		weight := float64(want.detail())
		sum, total = sum+weight*best, total+weight
		return slipped
	}
	add(k.anchor, 0)
	for _, way := range []int{-1, 1} {
		for i, slip := k.anchor+way, 0; i >= 0 && i < len(k.pieces); i += way {
			slip = add(i, slip, slip-1, slip+1)
		}
	}
	return sum / total
}

// strongest returns up to n leads, best first, leaving out those that only repeat a better one.
func strongest(leads []lead, n int) (kept []lead) {
	const apart = 4 // pixels
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.score, a.score) })
	for _, l := range leads {
		repeats := func(k lead) bool { return k.scale == l.scale && max(k.x-l.x, l.x-k.x, k.y-l.y, l.y-k.y) <= apart }
		if len(kept) < n && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, l)
		}
	}
	return kept
}
