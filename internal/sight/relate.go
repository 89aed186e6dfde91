package sight

import (
	"image"
	"regexp"
	"slices"

	"github.com/runtask/runtask/platform"
)

// relate settles what items are to each other: the label of a tick or a field, the icon of a row, the header of a list.
func (p *picture) relate(items []Item) []Item {
	for i := range items {
		item := &items[i]
		p.recogniseLargeTick(item, items)
		if item.isTick() {
			labelTick(item, items)
		}
		switch {
		case item.isIcon():
			captionIcon(item, items)
		case isEmptyTable(item, items):
			*item = Item{}
		case isHighlightedEntry(item, items):
			item.Role, item.State, item.Bounds = platform.RoleText, platform.Clickable, item.Ink
		}
	}
	items = slices.DeleteFunc(items, func(item Item) bool { return item.Role == "" })
	for i := range items {
		if label := p.labelOf(&items[i], items); label != nil {
			label.State &^= platform.Clickable
		}
	}
	return items
}

func (item *Item) isIcon() bool { return item.Role == platform.RoleButton && item.isBare() }

func (item *Item) isFramedButton() bool { return item.Role == platform.RoleButton && !item.isBare() }

func (item *Item) isTick() bool {
	return item.Role == platform.RoleCheckbox || item.Role == platform.RoleRadio
}

// isBare reports whether an item has no face of its own.
func (item *Item) isBare() bool { return item.Bounds == item.Ink }

// absorb makes other's words the item's own, and leaves other without a role.
func (item *Item) absorb(other *Item) {
	item.Name, item.Bounds, item.Ink = other.Name, item.Bounds.Union(other.Ink), other.Ink
	*other = Item{}
}

// recogniseLargeTick corrects a ticked box that at a high scale is large enough to pass for a button.
func (p *picture) recogniseLargeTick(item *Item, items []Item) {
	r := item.Bounds
	if !item.isFramedButton() || !isSquare(r) || r.Dy() > smallSide || !tickMark.MatchString(item.Name) {
		return
	}
	if label := after(r, items, 3*r.Dy()/4); label != nil && label.Role == platform.RoleText && 2*label.Bounds.Dy() > r.Dy() {
		item.Role, item.Name, item.State, item.Ink = platform.RoleCheckbox, "", platform.Checked, r
		if corner := r.Min.Add(r.Size().Div(10)); p.surfaceAt(corner) != p.surfaceAt(image.Pt(centre(r).X, corner.Y)) {
			item.Role = platform.RoleRadio
		}
	}
}

// tickMark matches what a tick or a dot is read as.
var tickMark = regexp.MustCompile(`^[^\p{L}\d+]*[vVxXoOe]?$`)

// labelTick names a tick from the words after it, which a focus ring may have made look like a button.
// Without words, only an empty square is sure to be one.
func labelTick(tick *Item, items []Item) {
	side := tick.Bounds.Dy()
	label := after(tick.Bounds, items, 3*side/2)
	isLabel := label != nil && (label.Name != "" || !isSquarish(label.Ink)) && side <= 2*label.Ink.Dy() && label.Ink.Dy() >= minTextHeight+2 &&
		(label.Role == platform.RoleText || label.isFramedButton() && label.Bounds.Dx()-label.Ink.Dx() < side && label.Bounds.Dy() < 2*side)
	switch {
	case isLabel && !followsItsLike(tick, items):
		tick.absorb(label)
	case tick.Role == platform.RoleRadio || tick.State.Has(platform.Checked):
		tick.Role, tick.State = platform.RoleButton, 0
	}
}

// followsItsLike reports whether a square comes right after another of its size, as in a toolbar. Words after those are no caption.
func followsItsLike(item *Item, items []Item) bool {
	side := item.Bounds.Dy()
	previous := before(item.Bounds, items, side/2)
	return previous != nil && isSquare(previous.Bounds) && abs(previous.Bounds.Dy()-side) <= 1
}

// isEmptyTable reports whether a blank area stands right under a column's header, whose words, unlike a tab's, are at its left.
func isEmptyTable(area *Item, items []Item) bool {
	if !area.State.Has(platform.Multiline) || !area.Ink.Empty() {
		return false
	}
	header := above(area.Bounds, items, lineWidth)
	return header != nil && header.isFramedButton() && header.Bounds.Max.X-header.Ink.Max.X > 3*header.Bounds.Dy()/2
}

// isHighlightedEntry reports whether a button is one of a row of bare words, and has a face only while the pointer is on it.
func isHighlightedEntry(item *Item, items []Item) bool {
	if !item.isFramedButton() || item.Ink.Dx() <= 3*item.Ink.Dy()/2 {
		return false
	}
	peers := 0
	for _, next := range []func(image.Rectangle, []Item, int) *Item{before, after} {
		reach := 2 * item.Bounds.Dy() / 3
		for peer := next(item.Bounds, items, reach); peer != nil && peer.State.Has(platform.Clickable); peer = next(peer.Bounds, items, 2*reach) {
			peers++
		}
	}
	return peers >= 2
}

// captionIcon makes one item of an icon and the words after or under it.
func captionIcon(icon *Item, items []Item) {
	r := icon.Bounds
	caption := after(r, items, max(r.Dy(), minSurfaceWidth))
	if caption == nil || caption.Role != platform.RoleText {
		caption = nearest(items, r.Dy()/2, func(other *Item) int {
			if abs(centre(other.Bounds).X-centre(r).X) > lineWidth {
				return -1
			}
			return other.Bounds.Min.Y - r.Max.Y
		})
	}
	if caption != nil && caption.Role == platform.RoleText && caption.Bounds.Dy() > minTextHeight+2 && !followsItsLike(icon, items) {
		icon.Role, icon.State = platform.RoleText, caption.State
		icon.absorb(caption)
	}
}

// labelOf returns the words before or above a field, or the heading above a tick.
func (p *picture) labelOf(control *Item, items []Item) *Item {
	const reachAcross, reachUp = 160, 24
	isField := control.Role == platform.RoleTextbox || control.Role == platform.RoleCombobox
	if !isField && !control.isTick() {
		return nil
	}
	r := control.Bounds
	r.Max.Y = min(r.Max.Y, r.Min.Y+smallSide)
	if label := before(r, items, reachAcross); isField && label != nil && label.Role == platform.RoleText && !hasPeer(label, items) {
		// Beside a large area, a column of words is a list or a row of tabs.
		inColumn := slices.ContainsFunc(items, func(other Item) bool {
			return other.Bounds.Min.Y > label.Bounds.Max.Y && gapAcross(other.Bounds, label.Bounds) < 0 && gapDown(other.Bounds, control.Bounds) < 0
		})
		if !inColumn && !p.areParted(image.Pt(label.Bounds.Max.X, centre(label.Bounds).Y), r.Min.X-lineWidth) {
			return label
		}
	}
	if label := above(r, items, max(reachUp, r.Dy())); label != nil && label.Role == platform.RoleText && !hasPeer(label, items) {
		return label
	}
	return nil
}

// areParted reports whether a point and another in its row are on different surfaces.
func (p *picture) areParted(from image.Point, x int) bool {
	a, b := p.surfaceAt(from), p.surfaceAt(image.Pt(x, from.Y))
	return a != nil && b != nil && a != b
}

// hasPeer reports whether words are one of a row, as in a menu bar, or the one bare tab beside framed ones.
func hasPeer(item *Item, items []Item) bool {
	reach := 4 * item.Ink.Dy()
	return slices.ContainsFunc([]*Item{before(item.Bounds, items, reach), after(item.Bounds, items, reach)}, func(other *Item) bool {
		return other != nil && (other.State.Has(platform.Clickable) || other.isFramedButton() && other.Name != "" && gapAcross(other.Bounds, item.Bounds) < reach/2)
	})
}
