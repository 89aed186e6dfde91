package som

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/runtask/runtask/platform"
)

// The thinnest element that counts as seen, and the thinnest part of a covered one, in pixels.
const (
	minWhole  = 4
	minSliver = 10
)

// uncover cuts each element to its largest part that no window in front hides.
// The tree cannot say: it calls a control showing from behind a dialog.
func uncover(elements []Element, stack []platform.Window, area image.Rectangle) {
	inFrontOf := map[platform.WindowID][]image.Rectangle{}
	var front []image.Rectangle
	for _, w := range stack {
		inFrontOf[w.ID] = front
		if !w.Hidden && w.Kind != platform.Tooltip {
			front = append(slices.Clip(front), w.Outer)
		}
	}
	for i := range elements {
		e := &elements[i]
		parts := subtract(e.Bounds.Intersect(area), inFrontOf[e.Window])
		thinnest := minSliver
		switch isWhole := len(parts) == 1 && parts[0] == e.Bounds; {
		case isWhole:
			thinnest = minWhole
		case e.IsDrawn() && e.Role != platform.RoleWindow && !slices.ContainsFunc(parts, e.Ink.In):
			parts = nil // what was read there is partly another window's
		}
		e.Bounds = image.Rectangle{}
		for _, part := range parts {
			if min(part.Dx(), part.Dy()) >= thinnest && size(part) > size(e.Bounds) {
				e.Bounds = part
			}
		}
	}
}

// subtract returns rectangles that together cover r without the holes.
func subtract(r image.Rectangle, holes []image.Rectangle) []image.Rectangle {
	parts := []image.Rectangle{r}
	for _, hole := range holes {
		var rest []image.Rectangle
		for _, p := range parts {
			cut := p.Intersect(hole)
			if cut.Empty() {
				rest = append(rest, p)
				continue
			}
			rest = append(rest,
				image.Rect(p.Min.X, p.Min.Y, p.Max.X, cut.Min.Y), image.Rect(p.Min.X, cut.Max.Y, p.Max.X, p.Max.Y),
				image.Rect(p.Min.X, cut.Min.Y, cut.Min.X, cut.Max.Y), image.Rect(cut.Max.X, cut.Min.Y, p.Max.X, cut.Max.Y))
		}
		parts = slices.DeleteFunc(rest, image.Rectangle.Empty)
	}
	return parts
}

// OnScreen returns the frame with a picture of the whole screen, in which only the windows that are off limits are blanked out.
func (f *Frame) OnScreen(ctx context.Context, d platform.Screen, stack []platform.Window) (_ *Frame, err error) {
	wide := *f
	if wide.Pixels, err = d.Capture(ctx, d.Bounds()); err != nil {
		return nil, err
	}
	isBlanked := func(w platform.Window) bool { // a menu has no title by which it could be excluded
		isOfOne := func(other platform.Window) bool { return other.OffLimits && other.PID == w.PID }
		return w.Hidden || w.OffLimits || w.Kind != platform.Normal && w.PID != f.Window.PID && slices.ContainsFunc(stack, isOfOne)
	}
	blankOthers(wide.Pixels, stack, slices.DeleteFunc(slices.Clone(stack), isBlanked))
	return &wide, nil
}

// blankOthers paints over all that is not one of the shown windows, so that
// the model sees nothing of the person's other work.
func blankOthers(pixels *image.RGBA, stack, shown []platform.Window) {
	var front, ours []image.Rectangle
	for _, w := range stack {
		if _, isShown := windowByID(shown, w.ID); isShown {
			ours = append(ours, subtract(w.Outer, front)...)
		} else if !w.Hidden {
			front = append(front, w.Outer)
		}
	}
	grey := image.NewUniform(color.Gray{Y: 0x70})
	for _, part := range subtract(pixels.Rect, ours) {
		draw.Draw(pixels, part, grey, image.Point{}, draw.Src)
	}
}

func size(r image.Rectangle) int { return r.Dx() * r.Dy() }
