package crop

import (
	"image"
	"math"
)

// A plane is one channel of a picture, with its corner at 0,0.
type plane struct {
	pix                   []float32
	width, height, stride int
}

func newPlane(width, height int) plane {
	return plane{pix: make([]float32, width*height), width: width, height: height, stride: width}
}

// greyOf returns the brightness of r, from 0 to 255, by the weights of BT.601.
func greyOf(pixels *image.RGBA, r image.Rectangle) plane {
	p := newPlane(r.Dx(), r.Dy())
	for y := range p.height {
		from, to := pixels.Pix[pixels.PixOffset(r.Min.X, r.Min.Y+y):], p.row(y)
		for x := range to {
			rgb := from[4*x : 4*x+3 : 4*x+3]
			to[x] = float32((77*int32(rgb[0]) + 150*int32(rgb[1]) + 29*int32(rgb[2])) >> 8)
		}
	}
	return p
}

func (p plane) bounds() image.Rectangle { return image.Rect(0, 0, p.width, p.height) }

func (p plane) row(y int) []float32 { return p.pix[y*p.stride:][:p.width] }

func (p plane) at(q image.Point) float32 { return p.pix[q.Y*p.stride+q.X] }

// part shares the pixels of r, which must lie inside p.
func (p plane) part(r image.Rectangle) plane {
	return plane{pix: p.pix[r.Min.Y*p.stride+r.Min.X:], width: r.Dx(), height: r.Dy(), stride: p.stride}
}

func (p plane) transposed() plane {
	// Bands of rows keep both sides in the cache.
	const band = 16
	t := newPlane(p.height, p.width)
	for top := 0; top < p.height; top += band {
		for x := range p.width {
			to, from := t.row(x)[top:min(top+band, p.height)], top*p.stride+x
			for i := range to {
				to[i] = p.pix[from+i*p.stride]
			}
		}
	}
	return t
}

// extremes returns the darkest and the lightest pixel of r.
func (p plane) extremes(r image.Rectangle) (dark, light image.Point) {
	dark, light = r.Min, r.Min
	low, high := p.at(dark), p.at(light)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for i, v := range p.row(y)[r.Min.X:r.Max.X] {
			if v < low {
				low, dark = v, image.Pt(r.Min.X+i, y)
			} else if v > high {
				high, light = v, image.Pt(r.Min.X+i, y)
			}
		}
	}
	return dark, light
}

func (p plane) contrast() float32 {
	dark, light := p.extremes(p.bounds())
	return p.at(light) - p.at(dark)
}

// A fit is the straight line that best gives the greys that are seen from those that are wanted.
type fit struct {
	score        float64 // their normalised cross-correlation, or 0 if either is flat
	gain, offset float32
	shift        float32 // how much lighter the seen ones are, on average
}

// How much a control's light may change. Hover and focus stay within this, and a disabled control is fainter.
const (
	minGain  = 0.6
	maxGain  = 1 / minGain
	maxShift = 64
)

// correlate fits two planes of one size.
func correlate(want, seen plane) fit {
	var w, s, ww, ss, ws float64
	for y := range want.height {
		wants := want.row(y)
		for x, v := range seen.row(y)[:len(wants)] {
			a, b := float64(wants[x]), float64(v)
			w, s, ww, ss, ws = w+a, s+b, ww+a*a, ss+b*b, ws+a*b
		}
	}
	n := float64(want.width * want.height)
	ww, ss, ws = ww-w*w/n, ss-s*s/n, ws-w*s/n
	if ww < 1 || ss < 1 {
		return fit{}
	}
	gain := ws / ww
	return fit{score: min(1, ws/math.Sqrt(ww*ss)), gain: float32(gain), offset: float32((s - gain*w) / n), shift: float32((s - w) / n)}
}

// reaches reports whether the score is at least so high, in a light that the same control could have.
func (f fit) reaches(score float64) bool {
	return f.score >= score && f.gain >= minGain && f.gain <= maxGain && abs(f.shift) <= maxShift
}

// residue is what the line leaves unexplained, in the grey levels of want.
func (f fit) residue(want, seen plane) plane {
	r := newPlane(want.width, want.height)
	for y := range r.height {
		wants, sees, to := want.row(y), seen.row(y), r.row(y)
		for x := range to {
			to[x] = (sees[x]-f.offset)/f.gain - wants[x]
		}
	}
	return r
}

// peak is the largest mean of any square with this side, whatever its sign.
func (p plane) peak(side int) float32 {
	var most float32
	columns := make([]float32, p.width)
	for y := range p.height {
		for x, v := range p.row(y) {
			columns[x] += v
		}
		if y < side-1 {
			continue
		}
		var sum float32
		for x, v := range columns {
			if sum += v; x >= side-1 {
				most = max(most, abs(sum))
				sum -= columns[x-side+1]
			}
		}
		for x, v := range p.row(y - side + 1) {
			columns[x] -= v
		}
	}
	return most / float32(side*side)
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
