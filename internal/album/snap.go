// Package album is the visual memory of apps that have no accessibility tree: pictures of their controls, and where each was.
//
// [Take] makes a [Snap] of a control, and [Snap.Find] finds it in a later frame.
package album

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// margin is the ground that a picture keeps round its ink.
const margin = 6

// A Snap is a picture of a control, whose middle is where to click.
type Snap struct {
	Crop *crop.Crop
	// At is where its top left corner was, counted from that of its window.
	At image.Point
}

// Take cuts out a drawn element's words or icon, or with a nil element, what is around a point.
// It fails with [crop.ErrUnfit] for what could not be found again, or told from all else in its window.
func Take(f *som.Frame, e *som.Element, at image.Point) (Snap, error) {
	w, areas := platform.WindowAt(f.Shown, at), aroundPoint(at)
	if e != nil {
		w, areas = f.WindowOf(e), []image.Rectangle{aroundInk(e)}
	}
	err := fmt.Errorf("%w: it is not wholly in sight", crop.ErrUnfit)
	if f.Pixels == nil {
		return Snap{}, err
	}
	inSight := w.Bounds.Intersect(f.Pixels.Rect)
	scene := crop.NewScene(f.Pixels, inSight)
	for _, area := range areas {
		if area = centredWithin(area, inSight); area.Empty() || isCovered(f, w, area) {
			break
		}
		var cut *crop.Crop
		if cut, err = crop.Cut(scene, area); err == nil {
			return Snap{cut, area.Min.Sub(w.Bounds.Min)}, nil
		}
	}
	return Snap{}, err
}

// aroundPoint has the smallest first. A larger one takes in the label of an empty field, or what tells twins apart.
func aroundPoint(at image.Point) []image.Rectangle {
	return []image.Rectangle{image.Rect(-16, -16, 16, 16).Add(at), image.Rect(-48, -20, 48, 20).Add(at), image.Rect(-120, -24, 120, 24).Add(at)}
}

// aroundInk keeps clear of a button's frame, which hover and focus draw otherwise.
func aroundInk(e *som.Element) image.Rectangle {
	const frame, least = 3, 8
	if e.Ink.Empty() {
		return image.Rectangle{}
	}
	centre := e.Ink.Min.Add(e.Ink.Max).Div(2)
	area := e.Ink.Inset(-margin).Union(image.Rectangle{centre, centre}.Inset(-least))
	if inside := e.Bounds.Inset(frame); e.IsButton() && e.Ink.In(inside) && inside.Dx() > e.Ink.Dx()+margin {
		return area.Intersect(inside)
	}
	return area
}

// centredWithin cuts r down to what is within bounds, and keeps its middle where it is.
func centredWithin(r, bounds image.Rectangle) image.Rectangle {
	over := image.Pt(max(0, bounds.Min.X-r.Min.X, r.Max.X-bounds.Max.X), max(0, bounds.Min.Y-r.Min.Y, r.Max.Y-bounds.Max.Y))
	return image.Rectangle{r.Min.Add(over), r.Max.Sub(over)}
}

func isCovered(f *som.Frame, w platform.Window, area image.Rectangle) bool {
	for _, other := range f.Shown {
		if other.ID == w.ID {
			return false
		}
		if other.Outer.Overlaps(area) {
			return true
		}
	}
	return true
}

// Bounds is where it would be in a frame, if nothing has moved within the window.
func (s Snap) Bounds(f *som.Frame) image.Rectangle {
	return image.Rectangle{Max: s.Crop.Size()}.Add(s.At).Add(front(f).Bounds.Min)
}

// front is the open menu, or else the window.
func front(f *som.Frame) platform.Window {
	popup, _ := f.Popup()
	return cmp.Or(popup, f.Window)
}

// A Spot is where a picture has been found.
type Spot struct {
	Bounds image.Rectangle
	// Control is what is drawn there, or nil.
	Control *som.Element
	// IsPart is set if words or a figure go on beyond it, as Save As does beyond Save.
	IsPart bool
}

// Centre is where to click.
func (s Spot) Centre() image.Point { return centreOf(s.Bounds) }

// Find returns the one place that looks so in the frame's open menu, or else in its window.
// It fails with fault.NotFound, or with fault.Ambiguous for two places.
func (s Snap) Find(f *som.Frame) (Spot, error) {
	if f.Pixels == nil {
		return Spot{}, errUnseen()
	}
	match, err := crop.NewScene(f.Pixels, front(f).Bounds.Intersect(f.Pixels.Rect)).Find(s.Crop, s.Bounds(f).Min)
	switch {
	case errors.Is(err, crop.ErrAmbiguous):
		return Spot{}, fault.New(fault.Ambiguous, "two places look like its picture")
	case err != nil:
		return Spot{}, errUnseen()
	}
	spot := Spot{Bounds: match.Bounds}
	if under := f.Where(func(e *som.Element) bool { return e.IsDrawn() && e.Control && spot.Centre().In(e.Bounds) }); len(under) == 1 {
		spot.Control = under[0]
	}
	spot.IsPart = slices.ContainsFunc(f.Elements, func(e som.Element) bool { return e.Visible() && goesBeyond(e.Ink, spot.Bounds) })
	return spot, nil
}

// goesBeyond reports whether a picture is in some ink that goes on to its left or right.
func goesBeyond(ink, picture image.Rectangle) bool {
	const slack = 2
	return centreOf(picture).In(ink) && (ink.Min.X < picture.Min.X-slack || ink.Max.X > picture.Max.X+slack)
}

func errUnseen() error {
	return fault.New(fault.NotFound, "nothing in the window looks like its picture")
}
