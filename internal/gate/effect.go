package gate

import (
	"bytes"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// judge sets the effect of an attempt that got past its intent, and ended with err.
func (t *attempt) judge(err error) {
	switch {
	case !t.sent && err != nil:
		t.Effect = NotSent
	case !t.sent:
		t.Effect = None
	case t.after == nil || t.after.Gap == platform.Hung || err != nil && t.after == t.before:
		t.Effect = Unknown
	default:
		told := slices.Concat(windowChanges(t.before, t.after), elementChanges(t.before, t.after))
		t.Seen, t.Effect = append(told, t.Seen...), None
		if len(told) > 0 || !sameTree(t.before, t.after) || t.repainted() {
			t.Effect = Changed
		} else if err != nil {
			t.Effect = Unknown
		}
	}
}

func windowChanges(before, after *som.Frame) []string {
	title := excerpt.Quote(after.Window.Title, 80)
	_, hadPopup := popupOf(before)
	_, hasPopup := popupOf(after)
	switch {
	case after.Window.ID == 0 && before.Window.ID != 0:
		return []string{"the window closed"}
	case after.Window.ID != before.Window.ID:
		return []string{"window " + title + " is in front"}
	case after.Window.Title != before.Window.Title:
		return []string{"the title is " + title}
	case hasPopup && !hadPopup:
		return []string{"a menu or list opened"}
	case hadPopup && !hasPopup:
		return []string{"the menu or list closed"}
	}
	return nil
}

// elementChanges tells of the first few values, ticks and texts that differ.
func elementChanges(before, after *som.Frame) (told []string) {
	const most, longest = 3, 80
	old := map[string]*som.Element{}
	for i := range before.Elements {
		old[before.Elements[i].Ref] = &before.Elements[i]
	}
	for i := range after.Elements {
		e := &after.Elements[i]
		switch was := old[e.Ref]; {
		case was == nil || !e.Visible() || len(told) == most:
		case was.Value != e.Value && len(e.Value) > longest:
			told = append(told, e.String()+" has other text")
		case was.Value != e.Value:
			told = append(told, e.String()+" = "+excerpt.Quote(e.Value, longest))
		case (was.State ^ e.State).Has(platform.Checked) && e.State.Has(platform.Checked):
			told = append(told, e.String()+" is checked")
		case (was.State ^ e.State).Has(platform.Checked):
			told = append(told, e.String()+" is unchecked")
		case was.Name != e.Name && e.Role == platform.RoleText && e.Name != "":
			told = append(told, "text "+excerpt.Quote(e.Name, longest))
		}
	}
	return told
}

// sameTree leaves out the focus of a button, which a click gives it whether or not it does anything.
func sameTree(a, b *som.Frame) bool {
	return slices.EqualFunc(a.Elements, b.Elements, func(x, y som.Element) bool {
		moved := x.State ^ y.State
		if x.Role == platform.RoleButton || x.Role == platform.RoleToggle {
			moved &^= platform.Focused
		}
		return moved == 0 && x.Name == y.Name && x.Value == y.Value && x.Caret == y.Caret && x.Bounds == y.Bounds
	})
}

// repainted reports whether more changed than a caret, and the look of the button under the pointer.
func (t *attempt) repainted() bool {
	const caret = 40
	before, after := t.before.Pixels, t.after.Pixels
	if before == nil || after == nil || before.Rect != after.Rect {
		return before != after
	}
	var highlight image.Rectangle
	if e := t.at.Element; e != nil && (e.Role == platform.RoleButton || e.Role == platform.RoleToggle) {
		highlight = e.Bounds.Inset(-2)
	}
	return differingPixels(before, after, before.Rect, highlight) > caret
}

// differingPixels counts those that plainly differ within area, apart from the ones in except.
func differingPixels(a, b *image.RGBA, area, except image.Rectangle) (count int) {
	const plainly = 24
	area = area.Intersect(a.Rect).Intersect(b.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		rowA, rowB := a.Pix[a.PixOffset(area.Min.X, y):][:4*area.Dx()], b.Pix[b.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if bytes.Equal(rowA, rowB) {
			continue
		}
		for x := range area.Dx() {
			differs := func(channel int) bool {
				p, q := rowA[4*x+channel], rowB[4*x+channel]
				return max(p, q)-min(p, q) > plainly
			}
			if (differs(0) || differs(1) || differs(2)) && !image.Pt(area.Min.X+x, y).In(except) {
				count++
			}
		}
	}
	return count
}
