package som

import (
	"bytes"
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
)

// SameTree reports whether two frames have the same elements. It leaves out the
// focus of a button, which a click gives it whether or not it does anything.
func (f *Frame) SameTree(other *Frame) bool {
	return slices.EqualFunc(f.Elements, other.Elements, func(a, b Element) bool {
		moved := a.State ^ b.State
		if a.Role == platform.RoleButton || a.Role == platform.RoleToggle {
			moved &^= platform.Focused
		}
		return moved == 0 && a.Name == b.Name && a.Value == b.Value && a.Caret == b.Caret && a.Bounds == b.Bounds
	})
}

// PixelsDiffering counts the pixels that plainly differ between two frames within area, apart from the ones in except.
func (f *Frame) PixelsDiffering(other *Frame, area, except image.Rectangle) (count int) {
	const plainly = 24
	a, b := f.Pixels, other.Pixels
	if a == nil || b == nil {
		return 0
	}
	area = area.Intersect(a.Rect).Intersect(b.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		rowA, rowB := a.Pix[a.PixOffset(area.Min.X, y):][:4*area.Dx()], b.Pix[b.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if bytes.Equal(rowA, rowB) {
			continue
		}
		for x := range area.Dx() {
			differs := func(channel int) bool {
				p, q := rowA[4*x+channel], rowB[4*x+channel]
				return max(p, q)-min(p, q) > plainly
			}
			if (differs(0) || differs(1) || differs(2)) && !image.Pt(area.Min.X+x, y).In(except) {
				count++
			}
		}
	}
	return count
}
