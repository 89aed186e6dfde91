package crop

import (
	"image"
	"math"
	"slices"
)

const (
	minScale, maxScale = 0.5, 2
	minRedrawnSide     = 13 // pixels; below that, one sign looks like another
	maxLeads           = 40 // bounds the cost of a miss
)

// How a crop is laid over a lead. Lengths are in the pixels of whichever is the coarser.
const (
	fineBlur = 0.7
	play     = 2.5  // how far off a lead may be
	drift    = 0.06 // and how much further across, for each pixel of width
	fringe   = 2    // what the blur reads beyond that
	rounds   = 2    // columns and rows each need the other to be roughly right
	// What a bend must save, in squares of the contrast: in a column, and in each pixel of a row.
	columnStiffness, rowStiffness = 0.02, 0.003
)

// What a redrawn crop must reach. The same words mostly leave a misfit of 0.1 to 0.2, and a look-alike's 0.3 or more.
const (
	minRedrawnScore = 0.9
	maxMisfit       = 0.23
	maxStrain       = 1.5  // pixels. More would squeeze a margin out, or close the gaps of ÷
	rivalry         = 1.25 // a place within this factor of the best misfit is as good, even if it would not pass alone
)

// otherScales lists the ratios between the display scales of 100, 125, 150, 175 and 200 per cent.
func otherScales() (scales []float64) {
	for from := 4.0; from <= 8; from++ {
		for to := 4.0; to <= 8; to++ {
			if from != to && !slices.Contains(scales, to/from) {
				scales = append(scales, to/from)
			}
		}
	}
	return scales
}

// A look is what came of following a lead.
type look struct {
	Match
	misfit float64 // the worst local difference, as a share of the crop's contrast
}

// searchRedrawn returns the one place that shows c at any of the scales.
func (s *Scene) searchRedrawn(c *Crop, scales []float64) (Match, error) {
	var leads []lead
	for _, scale := range scales {
		if !s.area.Empty() && scale*float64(min(c.grey.width, c.grey.height)) >= minRedrawnSide {
			leads = append(leads, newSketch(c, scale).leads(s)...)
		}
	}
	var looks []look
	best := look{misfit: math.Inf(1)}
	for _, l := range strongest(leads, maxLeads) {
		if seen, ok := s.examine(c, l); ok {
			if looks = append(looks, seen); seen.misfit < best.misfit {
				best = seen
			}
		}
	}
	if best.misfit > maxMisfit {
		return Match{}, ErrMissing
	}
	middle := best.Bounds.Min.Add(best.Bounds.Size().Div(2))
	for _, other := range looks {
		if !middle.In(other.Bounds) && other.misfit <= max(maxMisfit, rivalry*best.misfit) {
			return Match{}, ErrAmbiguous
		}
	}
	return best.Match, nil
}

// examine lays the crop over a lead, column by column and row by row, and measures what still differs.
// Both are seen in the pixels of whichever is the coarser.
func (s *Scene) examine(c *Crop, l lead) (look, bool) {
	cropStep, step := max(1, 1/l.scale), max(1, l.scale)
	want := c.grey.shrunk(cropStep, fineBlur)
	upright, contrast := want.transposed(), want.contrast()
	playX := play + drift*float64(want.width)
	around := image.Rect(round(l.x-(playX+fringe)*step), round(l.y-(play+fringe)*step),
		round(l.x+(float64(want.width)+playX+fringe)*step), round(l.y+(float64(want.height)+play+fringe)*step)).Intersect(s.grey().bounds())
	x, y := l.x-float64(around.Min.X), l.y-float64(around.Min.Y)
	scene := s.grey().part(around)
	turned, blur := scene.transposed(), fineBlur*step

	xs, ys := evenly(x, step, want.width), evenly(y, step, want.height)
	seen := scene.resampled(xs, ys, blur)
	f := fit{gain: 1, offset: correlate(want, seen).shift}
	for range rounds {
		xs = align(upright, scene.rowsAt(ys, blur).transposed(), f, x, step, playX, columnStiffness*contrast*contrast)
		columns := turned.rowsAt(xs, blur).transposed()
		ys = align(want, columns, f, y, step, play, rowStiffness*contrast*contrast*float32(want.width))
		seen = columns.rowsAt(ys, blur)
		if f = correlate(want, seen); !f.reaches(minPieceScore) {
			return look{}, false
		}
	}
	if !f.reaches(minRedrawnScore) || max(xs.strain(step), ys.strain(step)) > maxStrain {
		return look{}, false
	}
	around = around.Add(s.area.Min)
	wantHues, seenHues := huesOf(c.pixels, c.pixels.Rect), huesOf(s.pixels, around)
	for i := range wantHues {
		wantHues[i], seenHues[i] = wantHues[i].shrunk(cropStep, fineBlur), seenHues[i].resampled(xs, ys, blur)
	}
	bounds := image.Rect(round(xs[0]-step/2), round(ys[0]-step/2), round(xs[len(xs)-1]+step/2), round(ys[len(ys)-1]+step/2))
	return look{
		Match:  Match{Bounds: bounds.Add(around.Min).Intersect(s.area), Score: f.score, Scale: l.scale},
		misfit: float64(f.residue(want, seen).peak(1) / contrast),
	}, sameHues(wantHues, seenHues)
}
