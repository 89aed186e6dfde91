package sight

import "image"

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

// above returns the item that stands over r's left end.
func above(r image.Rectangle, items []Item, reach int) *Item {
	const indent = 24
	return nearest(items, reach, func(other *Item) int {
		if abs(other.Bounds.Min.X-r.Min.X) >= indent {
			return -1
		}
		return r.Min.Y - other.Bounds.Max.Y
	})
}
