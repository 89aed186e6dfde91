package crop

import "math"

// A ruler lists the places along one axis at which a plane is read. Pixel i spans from i to i+1.
type ruler []float64

// evenly returns the middles of n steps.
func evenly(start, step float64, n int) ruler {
	r := make(ruler, n)
	for i := range r {
		r[i] = start + (float64(i)+0.5)*step
	}
	return r
}

// resampled reads p at each crossing of xs and ys, as if through a Gaussian lens. Its edges go on for ever.
func (p plane) resampled(xs, ys ruler, blur float64) plane {
	return p.rowsAt(ys, blur).transposed().rowsAt(xs, blur).transposed()
}

// shrunk has one pixel for each step of p. The blur is in those pixels.
func (p plane) shrunk(step, blur float64) plane {
	return p.resampled(evenly(0, step, int(float64(p.width)/step)), evenly(0, step, int(float64(p.height)/step)), blur*step)
}

// rowsAt is resampled for the vertical axis alone.
func (p plane) rowsAt(ys ruler, blur float64) plane {
	const (
		pixelVariance = 1.0 / 12 // the blur that p already has, as its pixels are squares
		tail          = 2.5      // standard deviations
	)
	variance := blur*blur - pixelVariance
	radius := tail * math.Sqrt(variance)
	out := newPlane(p.width, len(ys))
	var weights []float64
	for i, y := range ys {
		first, total := math.Ceil(y-0.5-radius), 0.0
		weights = weights[:0]
		for d := first + 0.5 - y; d <= radius; d++ {
			weight := math.Exp(-d * d / (2 * variance))
			weights, total = append(weights, weight), total+weight
		}
		for j, weight := range weights {
			addTimes(out.row(i), p.row(min(max(int(first)+j, 0), p.height-1)), float32(weight/total))
		}
	}
	return out
}

func addTimes(to, from []float32, weight float32) {
	for i, v := range from[:len(to)] {
		to[i] += weight * v
	}
}
