package crop

import "image"

// minScore is the least correlation of a match.
const minScore = 0.85

// How far a pixel, and the mean of a block, may stray from the crop: a share of its contrast, up to some grey levels.
// The cap keeps grey words beside a black icon from passing for noise.
const (
	pixelShare, pixelCap = 0.3, 60
	blockShare, blockCap = 0.18, 36
	blockSide            = 2
)

// Colour is compared in wider blocks, since JPEG smears it and the fringes of subpixel text cancel out.
const (
	hueSide      = 4
	hueTolerance = 44 // levels of red over green, or of blue over yellow
)

// verify judges one place at the crop's own scale. seen is its greys, and its corner is at in pixels.
func (c *Crop) verify(seen plane, pixels *image.RGBA, at image.Point) (score float64, ok bool) {
	f := correlate(c.grey, seen)
	if !f.reaches(minScore) {
		return 0, false
	}
	residue := f.residue(c.grey, seen)
	return f.score, residue.peak(1) <= c.pixelTolerance() &&
		residue.peak(blockSide) <= min(blockShare*c.contrast, blockCap) &&
		sameHues(huesOf(c.pixels, c.pixels.Rect), huesOf(pixels, image.Rectangle{at, at.Add(c.Size())}))
}

func (c *Crop) pixelTolerance() float32 { return min(pixelShare*c.contrast, pixelCap) }

// leastStep is what remains of a step between two pixels in the faintest and noisiest place that verify accepts.
// So the probes lose nothing that trying every place would find.
func (c *Crop) leastStep(step float32) float32 { return minGain * (step - 2*c.pixelTolerance()) }

// hues is a picture's colour without its brightness: red over green, and blue over yellow.
type hues [2]plane

func huesOf(pixels *image.RGBA, r image.Rectangle) hues {
	h := hues{newPlane(r.Dx(), r.Dy()), newPlane(r.Dx(), r.Dy())}
	for y := range r.Dy() {
		from, reds, blues := pixels.Pix[pixels.PixOffset(r.Min.X, r.Min.Y+y):], h[0].row(y), h[1].row(y)
		for x := range reds {
			red, green, blue := int32(from[4*x]), int32(from[4*x+1]), int32(from[4*x+2])
			reds[x], blues[x] = float32(red-green), float32(blue-(red+green)/2)
		}
	}
	return h
}

func sameHues(want, seen hues) bool {
	for i := range want {
		if (fit{gain: 1}).residue(want[i], seen[i]).peak(hueSide) > hueTolerance {
			return false
		}
	}
	return true
}
