package som

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
)

// A Blank is a part of a window of which the tree says nothing.
type Blank struct {
	Window platform.Window
	Area   image.Rectangle
	// URL is the address of the web page that it is on, if it is on one.
	URL string

	parent int
}

// A Sight finds the controls and words that a picture shows in a blank. It may paint over what must not be seen.
type Sight func(ctx context.Context, pixels *image.RGBA, blank Blank) ([]Element, error)

// HasDrawn reports whether any of what shows is known from the picture alone.
func (f *Frame) HasDrawn() bool {
	return slices.ContainsFunc(f.Elements, func(e Element) bool { return e.IsDrawn() && e.Visible() && e.Role != platform.RoleWindow })
}

// IsBlankAt reports whether only the picture tells what is at a point.
func (f *Frame) IsBlankAt(p image.Point) bool { return slices.ContainsFunc(f.blanks, p.In) }

// fillBlanks adds what is drawn in each blank. Where the tree knows the same thing, the tree's word stands.
func (f *Frame) fillBlanks(ctx context.Context, see Sight) error {
	if f.Gap == platform.Hung { // its picture is of some earlier moment
		return nil
	}
	for _, w := range slices.Backward(f.usable()) {
		told := f.told(w)
		for _, blank := range f.blanksOf(w, told) {
			found, err := see(ctx, f.Pixels, blank)
			if err != nil {
				return err
			}
			f.blanks = append(f.blanks, blank.Area)
			for _, e := range found {
				if !isTold(e.Bounds, told) {
					f.addDrawn(e, &blank)
				}
			}
		}
	}
	return nil
}

// isTold also knows a drawn line that the tree has as several pieces.
func isTold(drawn image.Rectangle, told []image.Rectangle) bool {
	untold := 0
	for _, part := range subtract(drawn, told) {
		untold += size(part)
	}
	return slices.ContainsFunc(told, drawn.Min.Add(drawn.Max).Div(2).In) || 2*untold < size(drawn)
}

func (f *Frame) addDrawn(e Element, in *Blank) {
	if in.parent < 0 {
		w := in.Window
		root := platform.Element{
			Ref: fmt.Sprint("drawn:", w.ID), Parent: -1, Window: w.ID, Role: platform.RoleWindow, Name: w.Title, State: platform.Drawn, Bounds: w.Bounds,
		}
		in.parent, f.Elements = len(f.Elements), append(f.Elements, Element{Element: root})
	}
	if in.Window.Kind == platform.Popup && e.Role == platform.RoleText {
		e.Role = platform.RoleMenuItem
	}
	e.Parent, e.Window, e.Caret = in.parent, in.Window.ID, -1
	e.State |= platform.Drawn
	f.Elements = append(f.Elements, e)
}

// told returns the parts of a window that the tree accounts for.
func (f *Frame) told(w platform.Window) (parts []image.Rectangle) {
	holdsCanvas := map[*Element]bool{}
	for _, canvas := range f.Where(func(e *Element) bool { return e.State.Has(platform.Canvas) }) {
		for around := range f.Outwards(canvas) {
			holdsCanvas[around] = true
		}
	}
	for i := range f.Elements {
		e := &f.Elements[i]
		isContainer := e.Role == platform.RoleWindow || e.Role == platform.RoleGroup || e.Role == platform.RoleDocument && !f.isLeaf(i)
		if e.Window == w.ID && e.Visible() && !isContainer && !holdsCanvas[e] {
			parts = append(parts, e.Bounds)
		}
	}
	return parts
}

// blanksOf returns all of a window that has no tree. Of any other, it returns the canvases, and what is painted and not accounted for.
func (f *Frame) blanksOf(w platform.Window, told []image.Rectangle) (blanks []Blank) {
	const smallestCanvas = 32
	whole := w.Bounds.Intersect(f.Pixels.Rect)
	root := slices.IndexFunc(f.Elements, func(e Element) bool { return e.Window == w.ID && e.Role == platform.RoleWindow })
	switch {
	case w.Kind == platform.Tooltip || whole.Empty():
		return nil
	case f.Gap == platform.NoTree || f.Gap == platform.TreeOff:
		return []Blank{{Window: w, Area: whole, parent: root}}
	}
	taken := slices.Clone(told)
	for i := range f.Elements {
		e := &f.Elements[i]
		if area := e.Bounds.Intersect(whole); e.Window == w.ID && e.State.Has(platform.Canvas) && min(area.Dx(), area.Dy()) >= smallestCanvas {
			blank := Blank{Window: w, Area: area, parent: i}
			if page := f.PageOf(e); page != nil {
				blank.URL = page.URL
			}
			if !slices.ContainsFunc(blanks, func(other Blank) bool { return area.In(other.Area) }) { // a game or a chart stacks its layers
				blanks, taken = append(blanks, blank), append(taken, area)
			}
		}
	}
	if f.Lags { // what a browser's tree lacks, it has only not yet told
		return blanks
	}
	for _, front := range f.Shown[:slices.Index(f.Shown, w)] {
		taken = append(taken, front.Outer)
	}
	for _, area := range paintedOutside(f.Pixels, whole, taken) {
		blanks = append(blanks, Blank{Window: w, Area: area, parent: root})
	}
	return blanks
}
