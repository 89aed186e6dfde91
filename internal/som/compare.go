package som

import (
	"bytes"
	"hash/maphash"
	"image"
	"regexp"
	"slices"

	"github.com/runtask/runtask/platform"
)

// A look is what counts when two elements are compared.
type look struct {
	name, value string
	state       platform.State
	caret       int
	bounds      image.Rectangle
}

// look leaves out the focus of a button, which a click gives it whether or not it does anything.
func (e *Element) look() look {
	state := e.State &^ platform.Default
	if e.IsButton() {
		state &^= platform.Focused
	}
	return look{e.Name, e.Value, state, e.Caret, e.Bounds}
}

// SameTree reports whether two frames have the same elements.
func (f *Frame) SameTree(other *Frame) bool {
	return slices.EqualFunc(f.Elements, other.Elements, func(a, b Element) bool { return a.look() == b.look() })
}

var clock = regexp.MustCompile(`^\D{0,30}\d\d?:\d\d:\d\d\D{0,10}$`)

// Fingerprint is the same for frames whose window and tree are the same, apart from a ticking clock.
func (f *Frame) Fingerprint(seed maphash.Seed) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	maphash.WriteComparable(&hash, [3]any{f.Window.Title, f.Window.Active, f.Gap})
	for i := range f.Elements {
		if e := &f.Elements[i]; e.Control || !clock.MatchString(e.Name) {
			maphash.WriteComparable(&hash, e.look())
		}
	}
	return hash.Sum64()
}

// PixelsDiffering counts the pixels that plainly differ between two frames
// within area, apart from the ones in except, and returns the box around them.
func (f *Frame) PixelsDiffering(other *Frame, area, except image.Rectangle) (count int, box image.Rectangle) {
	const plainly = 24
	a, b := f.Pixels, other.Pixels
	if a == nil || b == nil {
		return 0, box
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
			if at := image.Pt(area.Min.X+x, y); (differs(0) || differs(1) || differs(2)) && !at.In(except) {
				count, box = count+1, box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
			}
		}
	}
	return count, box
}
