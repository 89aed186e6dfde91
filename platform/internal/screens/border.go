package screens

import (
	"image"
	"image/draw"
)

// EraseBorder fills what a picture has of a monitor's outermost pixels with the nearest ones inside them.
// Where it has none of those, they become black.
func EraseBorder(picture *image.RGBA, monitor image.Rectangle, width int) {
	outer, inner := monitor.Intersect(picture.Rect), monitor.Inset(width).Intersect(picture.Rect)
	if inner.Empty() {
		draw.Draw(picture, outer, image.Black, image.Point{}, draw.Src)
		return
	}
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			if image.Pt(x, y).In(inner) {
				x = inner.Max.X - 1
				continue
			}
			beside := clamp(image.Pt(x, y), inner)
			picture.SetRGBA(x, y, picture.RGBAAt(beside.X, beside.Y))
		}
	}
}
