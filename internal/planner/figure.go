package planner

import (
	"image"
	"image/color"
)

// figureAt returns the box round the ink that is nearest to a point, with all that nearly touches it, as the letters of a word do.
// It looks no further than twice reach, and is empty if there is no ink within half of that.
func figureAt(pixels *image.RGBA, at image.Point, reach int) (figure image.Rectangle) {
	const nearlyTouching = 4
	patch := image.Rectangle{at, at}.Inset(-2 * reach).Intersect(pixels.Rect)
	ink := inkIn(pixels, patch)
	distance := func(p image.Point) int { return max(p.X-at.X, at.X-p.X, p.Y-at.Y, at.Y-p.Y) }
	dot := func(p image.Point) image.Rectangle { return image.Rectangle{p, p.Add(image.Pt(1, 1))} }
	least := reach/2 + 1
	for _, p := range ink {
		if distance(p) < least {
			figure, least = dot(p), distance(p)
		}
	}
	for was := (image.Rectangle{}); figure != was; {
		was = figure
		for _, p := range ink {
			if p.In(figure.Inset(-nearlyTouching)) {
				figure = figure.Union(dot(p))
			}
		}
	}
	return figure
}

// inkIn returns the pixels that plainly differ from a patch's commonest colour.
func inkIn(pixels *image.RGBA, patch image.Rectangle) (ink []image.Point) {
	const plainly = 40
	var ground color.RGBA
	counts := map[color.RGBA]int{}
	for y := patch.Min.Y; y < patch.Max.Y; y++ {
		for x := patch.Min.X; x < patch.Max.X; x++ {
			c := pixels.RGBAAt(x, y)
			if counts[c]++; counts[c] > counts[ground] {
				ground = c
			}
		}
	}
	differs := func(a, b uint8) bool { return max(a, b)-min(a, b) > plainly }
	for y := patch.Min.Y; y < patch.Max.Y; y++ {
		for x := patch.Min.X; x < patch.Max.X; x++ {
			if c := pixels.RGBAAt(x, y); differs(c.R, ground.R) || differs(c.G, ground.G) || differs(c.B, ground.B) {
				ink = append(ink, image.Pt(x, y))
			}
		}
	}
	return ink
}
