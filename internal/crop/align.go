package crop

import (
	"math"
	"slices"
)

const (
	substeps = 4 // a row is placed to a quarter of a pixel
	maxBend  = 2 // substeps by which a row may part from the last
)

// align finds where in seen each row of want lies. Row i is expected at start+(i+0.5)*step, give or take play steps.
// Rows move whole, and neighbours nearly together: that undoes hinting, and cannot make one letter of another.
// f is the light that seen is in, and stiffness the squared error that a bend of one substep must save.
func align(want, seen plane, f fit, start, step, play float64, stiffness float32) ruler {
	spare := int(math.Ceil(play * substeps))
	shifts := 2*spare + 1
	fine := evenly(start+step*(0.5-(float64(spare)+0.5)/substeps), step/substeps, (want.height-1)*substeps+shifts)
	rows := seen.rowsAt(fine, fineBlur*step)
	for i, v := range rows.pix {
		rows.pix[i] = (v - f.offset) / f.gain
	}

	// The cheapest path through the shifts, by Viterbi's algorithm.
	costs, last := make([]float32, shifts), make([]float32, shifts)
	came := make([]int, want.height*shifts)
	for y := range want.height {
		costs, last = last, costs
		for shift := range shifts {
			from, least := shift, last[shift]
			for other := max(0, shift-maxBend); other <= min(shifts-1, shift+maxBend); other++ {
				if cost := last[other] + stiffness*float32((other-shift)*(other-shift)); cost < least {
					from, least = other, cost
				}
			}
			came[y*shifts+shift], costs[shift] = from, least+squaredError(want.row(y), rows.row(y*substeps+shift))
		}
	}
	found := make(ruler, want.height)
	for y, shift := want.height-1, slices.Index(costs, slices.Min(costs)); y >= 0; y-- {
		found[y], shift = fine[y*substeps+shift], came[y*shifts+shift]
	}
	return found
}

func squaredError(a, b []float32) (sum float32) {
	for i, v := range b[:len(a)] {
		sum += (a[i] - v) * (a[i] - v)
	}
	return sum
}

// strain is the most, in steps, by which any stretch of about a letter's width has grown or shrunk.
func (r ruler) strain(step float64) (most float64) {
	const stretch = 8
	for i := 1; i < len(r); i++ {
		for span := 1; span <= min(i, stretch); span++ {
			most = max(most, math.Abs((r[i]-r[i-span])/step-float64(span)))
		}
	}
	return most
}
