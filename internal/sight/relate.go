package sight

import (
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
)

// relate settles what items are to each other: the label of a tick or a field, the icon of a row, a line of a paragraph.
func (p *picture) relate(items []Item) []Item {
	for i := range items {
		switch item := &items[i]; {
		case item.isTick():
			labelTick(item, items)
		case item.Role == platform.RoleButton && item.Name == "" && item.isBare():
			captionIcon(item, items)
		}
	}
	items = slices.DeleteFunc(items, func(item Item) bool { return item.Role == "" })
	for i := range items {
		if field := &items[i]; field.Role == platform.RoleTextbox || field.Role == platform.RoleCombobox {
			if label := labelOf(field, items); label != nil {
				label.State &^= platform.Clickable
			}
		}
	}
	return items
}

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

// nearest returns the item with the least gap. One with a negative gap, or one beyond reach, does not count.
func nearest(items []Item, reach int, gap func(*Item) int) (best *Item) {
	for i := range items {
		if items[i].Role == "" {
			continue
		}
		if g := gap(&items[i]); g >= 0 && g <= reach {
			best, reach = &items[i], g-1
		}
	}
	return best
}

// after returns the item that is next in r's line.
func after(r image.Rectangle, items []Item, reach int) *Item {
	return nearest(items, reach, func(other *Item) int {
		if !inLine(r, other.Bounds) || other.Bounds.Dy() > maxLineHeight {
			return -1
		}
		return other.Bounds.Min.X - r.Max.X
	})
}

// before returns the item that precedes r in its line.
func before(r image.Rectangle, items []Item, reach int) *Item {
	return nearest(items, reach, func(other *Item) int {
		if !inLine(r, other.Bounds) || other.Bounds.Dy() > maxLineHeight {
			return -1
		}
		return r.Min.X - other.Bounds.Max.X
	})
}

// labelTick names a tick from the words after it, which a focus ring may have made look like a button.
// Without words, only an empty square is sure to be one.
func labelTick(tick *Item, items []Item) {
	side := tick.Bounds.Dy()
	label := after(tick.Bounds, items, 3*side/2)
	switch {
	case label != nil && (label.Role == platform.RoleText || label.Role == platform.RoleButton && !label.isBare() && label.Bounds.Dx()-label.Ink.Dx() < side):
		tick.absorb(label)
	case tick.Role == platform.RoleRadio || tick.State.Has(platform.Checked):
		tick.Role, tick.State = platform.RoleButton, 0
	}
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
	if caption != nil && caption.Role == platform.RoleText {
		icon.Role, icon.State = platform.RoleText, caption.State
		icon.absorb(caption)
	}
}

// labelOf returns the words before or above a field, unless they are the last of a row of such, as in a menu bar.
func labelOf(field *Item, items []Item) *Item {
	const reachAcross, reachUp = 160, 24
	r := field.Bounds
	r.Max.Y = min(r.Max.Y, r.Min.Y+smallSide)
	label := before(r, items, reachAcross)
	if label == nil || label.Role != platform.RoleText || field.State.Has(platform.Multiline) && !label.isBare() {
		label = nearest(items, reachUp, func(other *Item) int {
			if abs(other.Bounds.Min.X-r.Min.X) >= reachUp {
				return -1
			}
			return r.Min.Y - other.Bounds.Max.Y
		})
	}
	if label == nil || label.Role != platform.RoleText || hasPeer(label, items) {
		return nil
	}
	return label
}

// hasPeer reports whether more words that may be clicked stand close beside an item.
func hasPeer(item *Item, items []Item) bool {
	reach := 4 * item.Ink.Dy()
	return slices.ContainsFunc([]*Item{before(item.Bounds, items, reach), after(item.Bounds, items, reach)}, func(other *Item) bool {
		return other != nil && other.State.Has(platform.Clickable)
	})
}
