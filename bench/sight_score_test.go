package bench

import (
	"cmp"
	"image"
	"slices"
	"testing"

	"github.com/fogleman/gg"

	"github.com/runtask/runtask/internal/sight"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// The measure, which was fixed before the detector was tuned:
//
//   - A control is an element of the tree that som marks, that is not an area to scroll, and whose centre is in the window.
//   - A mark is an item that som would number: any but plain text.
//   - A control is covered if a mark's centre is inside it. They are paired one to one.
//   - A mark is false if its centre is in no control.
//   - A covered control that has a name is read if its mark has exactly that name.
type score struct{ controls, covered, marks, stray, named, read int }

func controlsOf(frame *som.Frame) (controls []platform.Element) {
	for _, e := range frame.Elements {
		if e.Control && !e.IsArea() && e.Centre().In(frame.Window.Bounds) {
			controls = append(controls, e.Element)
		}
	}
	return controls
}

func isMark(item sight.Item) bool {
	return item.Role != platform.RoleText || item.State.Has(platform.Clickable)
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// A verdict pairs the items found in a scene with its controls.
type verdict struct {
	controls []platform.Element
	items    []sight.Item
	// controlOf has, for each item that covers a control, that control's index.
	controlOf map[int]int
}

// judge finds a largest pairing, by augmenting paths. A control tries the marks that overlap it most first.
func judge(controls []platform.Element, items []sight.Item) verdict {
	v := verdict{controls, items, map[int]int{}}
	var pair func(control int, tried map[int]bool) bool
	pair = func(control int, tried map[int]bool) bool {
		for _, i := range v.marksIn(controls[control].Bounds) {
			if tried[i] {
				continue
			}
			tried[i] = true
			if rival, taken := v.controlOf[i]; !taken || pair(rival, tried) {
				v.controlOf[i] = control
				return true
			}
		}
		return false
	}
	for control := range controls {
		pair(control, map[int]bool{})
	}
	return v
}

func (v verdict) marksIn(r image.Rectangle) (marks []int) {
	for i, item := range v.items {
		if isMark(item) && centre(item.Bounds).In(r) {
			marks = append(marks, i)
		}
	}
	overlap := func(i int) int { size := v.items[i].Bounds.Intersect(r).Size(); return size.X * size.Y }
	slices.SortStableFunc(marks, func(a, b int) int { return cmp.Compare(overlap(b), overlap(a)) })
	return marks
}

func (v verdict) isFalse(item sight.Item) bool {
	return isMark(item) && !slices.ContainsFunc(v.controls, func(e platform.Element) bool { return centre(item.Bounds).In(e.Bounds) })
}

func (v verdict) score() score {
	s := score{controls: len(v.controls), covered: len(v.controlOf)}
	for i, item := range v.items {
		control, covers := v.controlOf[i]
		named := covers && v.controls[control].Name != ""
		s.marks += count(isMark(item))
		s.stray += count(v.isFalse(item))
		s.named += count(named)
		s.read += count(named && v.controls[control].Name == item.Name)
	}
	return s
}

func (s score) plus(t score) score {
	return score{s.controls + t.controls, s.covered + t.covered, s.marks + t.marks, s.stray + t.stray, s.named + t.named, s.read + t.read}
}

func (s score) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	share := func(part int, of string, whole int, name string) {
		b.ReportMetric(float64(whole), name)
		b.ReportMetric(100*float64(part)/float64(max(whole, 1)), name+"-"+of+"-%")
	}
	share(s.covered, "covered", s.controls, "controls")
	share(s.stray, "false", s.marks, "marks")
	share(s.read, "read", s.named, "names")
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// draw saves a picture in which marks that cover a control are green, second marks in a control blue, false marks
// orange, plain text grey, and missed controls red. Each mark has the first two letters of its role.
func (v verdict) draw(pixels *image.RGBA, path string) error {
	canvas := gg.NewContext(pixels.Rect.Dx(), pixels.Rect.Dy())
	canvas.Translate(float64(-pixels.Rect.Min.X), float64(-pixels.Rect.Min.Y))
	canvas.DrawImage(pixels, 0, 0)
	outline := func(r image.Rectangle, colour, note string) {
		canvas.SetHexColor(colour)
		canvas.DrawRectangle(float64(r.Min.X)-0.5, float64(r.Min.Y)-0.5, float64(r.Dx())+1, float64(r.Dy())+1)
		canvas.Stroke()
		canvas.DrawString(note, float64(r.Max.X-8), float64(r.Min.Y+3))
	}
	covered := map[int]bool{}
	for i, item := range v.items {
		switch control, covers := v.controlOf[i]; {
		case covers:
			covered[control] = true
			outline(item.Bounds, "#00a000", string(item.Role[:2]))
		case v.isFalse(item):
			outline(item.Bounds, "#ff8c00", string(item.Role[:2]))
		case isMark(item):
			outline(item.Bounds, "#0060ff", string(item.Role[:2]))
		default:
			outline(item.Bounds, "#909090", "")
		}
	}
	for i, control := range v.controls {
		if !covered[i] {
			outline(control.Bounds, "#ff0000", "")
		}
	}
	return canvas.SavePNG(path)
}
