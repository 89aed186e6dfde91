package som

import (
	"cmp"
	"slices"

	"github.com/runtask/runtask/platform"
)

// rows sorts elements as they are read: window by window from the back, then in lines.
func (f *Frame) rows(elements []*Element) (rows [][]*Element) {
	const lineHeight = 40
	depth := func(e *Element) int {
		return slices.IndexFunc(f.Shown, func(w platform.Window) bool { return w.ID == e.Window })
	}
	// A tall element stands in the line of its top edge.
	middle := func(e *Element) int { return e.Bounds.Min.Y + min(e.Bounds.Dy(), lineHeight)/2 }
	slices.SortStableFunc(elements, func(a, b *Element) int {
		return cmp.Or(cmp.Compare(depth(b), depth(a)), cmp.Compare(middle(a), middle(b)))
	})
	for len(elements) > 0 {
		first, end := elements[0], 1
		for end < len(elements) && elements[end].Window == first.Window &&
			middle(elements[end])-middle(first) < min(first.Bounds.Dy(), lineHeight)/2 {
			end++
		}
		slices.SortStableFunc(elements[:end], func(a, b *Element) int { return cmp.Compare(a.Bounds.Min.X, b.Bounds.Min.X) })
		rows, elements = append(rows, elements[:end]), elements[end:]
	}
	return rows
}

// lines is rows for texts, which must come in the tree's order. A web page is read in that order,
// since its columns stand side by side and its sentences wrap.
func (f *Frame) lines(texts []*Element) (lines [][]*Element) {
	var others []*Element
	var last *Element
	for _, e := range texts {
		switch {
		case f.PageOf(e) == nil || e.IsDrawn():
			others = append(others, e)
			continue
		case last != nil && continues(last, e):
			lines[len(lines)-1] = append(lines[len(lines)-1], e)
		default:
			lines = append(lines, []*Element{e})
		}
		last = e
	}
	return append(f.rows(others), lines...)
}

// continues reports whether a text goes on in the line where the last one ends. The box of one that wraps holds all its lines.
func continues(last, e *Element) bool {
	const slack = 3
	sharesLine := e.Bounds.Min.Y < last.Bounds.Max.Y-slack && last.Bounds.Min.Y < e.Bounds.Max.Y-slack
	return last.Parent == e.Parent && sharesLine || SameRow(last, e) && last.Bounds.Min.X < e.Bounds.Min.X
}
