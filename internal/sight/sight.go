// Package sight finds the controls and words in a window's pixels, for apps that have no accessibility tree.
//
// [Find] is the one call. It divides the picture into surfaces of smooth colour, gathers the ink on each
// into phrases, has those read, and judges from shape and place what is a control.
package sight

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/platform"
)

// maxItems bounds the work on a picture that is not of controls. A full screen of them has about a third as many.
const maxItems = 600

// An Item is a control or a line of text.
type Item struct {
	// Role is a button (framed, or an icon), a textbox, a checkbox, a radio, a combobox or text.
	Role platform.Role
	// Name is its words, or the label of a checkbox or radio. An icon and a field have none.
	Name string
	// Value is the text inside a field, with its lines joined by "\n".
	Value string
	// State may have Editable, Multiline and Checked, and Clickable for bare words that may be a control.
	State platform.State
	// Bounds is the whole control. Its centre is where to click.
	Bounds image.Rectangle
	// Ink is the tight box round its words or icon, and empty if it has none.
	Ink image.Rectangle
}

// Words reads crops that each hold one line, as dark ink on white. [ocr.Reader] is one.
type Words interface {
	Read(ctx context.Context, crops []*image.Gray) ([]ocr.Line, error)
}

// Find returns the items within area, from the top down and then from the left, in the coordinates of pixels.
// It calls words at most once. If words is nil, the items have no names or values.
func Find(ctx context.Context, pixels *image.RGBA, area image.Rectangle, words Words) ([]Item, error) {
	area = area.Intersect(pixels.Rect)
	if area.Empty() {
		return nil, nil
	}
	p := newPicture(pixels, area)
	surfaces := p.surfaces()
	p.gatherInk(surfaces)
	for _, s := range surfaces {
		s.phrases = p.phrases(s)
	}
	limitPhrases(surfaces)
	for _, s := range surfaces {
		s.adoptContent()
	}
	if err := p.read(ctx, surfaces, words); err != nil {
		return nil, err
	}
	var items []Item
	for _, s := range surfaces {
		items = append(items, p.items(s)...)
	}
	items = p.relate(items[:min(len(items), maxItems)])

	for i := range items {
		items[i].Bounds = items[i].Bounds.Add(area.Min)
		if !items[i].Ink.Empty() {
			items[i].Ink = items[i].Ink.Add(area.Min)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Bounds.Min.Y, b.Bounds.Min.Y), cmp.Compare(a.Bounds.Min.X, b.Bounds.Min.X))
	})
	return items, nil
}
