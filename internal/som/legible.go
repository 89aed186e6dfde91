package som

import "github.com/runtask/runtask/platform"

// LegibleArea returns the pixels that a picture of the frame needs, so that marks do not crowd its type and its icons.
// That is twice each side if much in it is tiny, and otherwise 0.
func (f *Frame) LegibleArea() int {
	const tinyHeight, tinyInk = 15, 12
	told := f.Where(func(e *Element) bool {
		return e.Visible() && (e.Mark > 0 || e.Role == platform.RoleText && e.Name != "")
	})
	tiny := 0
	for _, e := range told {
		if e.Bounds.Dy() < tinyHeight || !e.Ink.Empty() && e.Ink.Dy() < tinyInk {
			tiny++
		}
	}
	if f.Pixels == nil || tiny == 0 || 6*tiny < len(told) {
		return 0
	}
	return 4 * size(f.Pixels.Rect)
}
