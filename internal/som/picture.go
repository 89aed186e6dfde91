package som

import (
	"cmp"
	"image"
	"math"

	"github.com/runtask/runtask/fault"
)

// A View says how to draw a frame. The zero value is the whole of it, within the default budgets.
type View struct {
	// MaxBytes bounds the encoded picture. The default is 90,000.
	MaxBytes int
	// MaxPixels bounds its area. The default is 1280 by 800.
	MaxPixels int
	// MaxSide bounds its width and its height. The default is 1568, past which some services shrink a picture without saying so.
	MaxSide int
	// Quality, from 1 to 100, asks for a JPEG, and is lowered to fit MaxBytes. The default is whichever file is sharpest.
	Quality int
	// MinPixels enlarges a smaller picture.
	MinPixels int
	// Multiple, if set, is a number by which both sides must divide.
	Multiple int
	// Zoom, if set, is the one part of the screen to show, enlarged.
	Zoom image.Rectangle
	// Bare leaves the marks out.
	Bare bool
}

// A Picture is a frame as a model sees it.
type Picture struct {
	// Data is a PNG or a JPEG.
	Data []byte
	// Quality is that of a JPEG.
	Quality int
	Size    image.Point
	// Area is the part of the screen that it shows.
	Area image.Rectangle
}

// ToScreen returns the screen's pixel under a point of the picture. A point
// outside the picture is refused, never moved inside.
func (p Picture) ToScreen(x, y float64) (image.Point, bool) {
	if inside := 0 <= x && x <= float64(p.Size.X) && 0 <= y && y <= float64(p.Size.Y); !inside {
		return image.Point{}, false
	}
	along := func(at float64, side, screenSide int) int {
		return min(screenSide-1, int(math.Round(at*float64(screenSide)/float64(side))))
	}
	return p.Area.Min.Add(image.Pt(along(x, p.Size.X, p.Area.Dx()), along(y, p.Size.Y, p.Area.Dy()))), true
}

func (p Picture) fromScreen(r image.Rectangle) image.Rectangle {
	r = r.Intersect(p.Area).Sub(p.Area.Min)
	return image.Rect(r.Min.X*p.Size.X/p.Area.Dx(), r.Min.Y*p.Size.Y/p.Area.Dy(), r.Max.X*p.Size.X/p.Area.Dx(), r.Max.Y*p.Size.Y/p.Area.Dy())
}

// Picture draws the frame. A frame with no window has an empty picture.
func (f *Frame) Picture(v View) (Picture, error) {
	const minSide, shrink, zoomFactor = 28, 0.7, 3
	if f.Pixels == nil {
		return Picture{}, nil
	}
	maxBytes, maxPixels := cmp.Or(v.MaxBytes, 90_000), cmp.Or(v.MaxPixels, 1280*800)
	p := Picture{Area: f.Pixels.Rect}
	pixels := max(size(p.Area), v.MinPixels)
	if zoom := v.Zoom.Intersect(p.Area); !zoom.Empty() {
		p.Area, pixels = zoom, max(size(zoom)*zoomFactor*zoomFactor, v.MinPixels)
	}
	for pixels = min(pixels, maxPixels); pixels >= minSide*minSide || p.Size == (image.Point{}); pixels = int(float64(pixels) * shrink) {
		p.Size = fit(p.Area.Size(), pixels, cmp.Or(v.MaxSide, 1568), cmp.Or(v.Multiple, 1))
		canvas := resize(f.Pixels.SubImage(p.Area).(*image.RGBA), p.Size)
		if !v.Bare {
			drawMarks(canvas, f.boxes(p))
		}
		if p.Data, p.Quality = encode(canvas, maxBytes, v.Quality); p.Data != nil {
			return p, nil
		}
	}
	return Picture{}, fault.New(fault.Usage, "no picture fits in %d bytes", maxBytes).WithHint("raise --picture-bytes")
}

// fit returns a size of the same shape with at most so many pixels.
func fit(shape image.Point, pixels, longestSide, multiple int) image.Point {
	scale := min(math.Sqrt(float64(pixels)/float64(shape.X*shape.Y)), float64(longestSide)/float64(max(shape.X, shape.Y)))
	side := func(length int) int { return max(1, int(float64(length)*scale+1e-6)/multiple) * multiple }
	return image.Pt(side(shape.X), side(shape.Y))
}

func (f *Frame) boxes(p Picture) (boxes []box) {
	for _, i := range f.Marks {
		if e := &f.Elements[i]; !p.fromScreen(e.Bounds).Empty() {
			boxes = append(boxes, box{mark: e.Mark, bounds: p.fromScreen(e.Bounds), isArea: e.IsArea(), hasTick: isTicked(e)})
		}
	}
	return boxes
}
