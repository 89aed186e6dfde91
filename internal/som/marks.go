package som

import (
	"cmp"
	"slices"

	"github.com/runtask/runtask/platform"
)

// maxMarks is about as many numbers as a picture can carry and stay legible.
const maxMarks = 160

// mark chooses the controls, names them, and numbers them in reading order.
func (f *Frame) mark() {
	for i := range f.Elements {
		f.Elements[i].Control = isControl(&f.Elements[i])
	}
	f.mergeNested()
	f.nameControls()

	var controls []*Element
	index := map[*Element]int{}
	for i := range f.Elements {
		if e := &f.Elements[i]; e.Control {
			controls, index[e] = append(controls, e), i
		}
	}
	if len(controls) > maxMarks {
		slices.SortStableFunc(controls, func(a, b *Element) int { return cmp.Compare(f.rank(a), f.rank(b)) })
		controls = controls[:maxMarks]
	}
	for _, row := range f.rows(controls) {
		for _, e := range row {
			f.Marks = append(f.Marks, index[e])
			e.Mark = len(f.Marks)
		}
	}
}

func isControl(e *Element) bool {
	const minAreaHeight = 40
	switch e.Role {
	case platform.RoleButton, platform.RoleToggle, platform.RoleCheckbox, platform.RoleRadio, platform.RoleTextbox,
		platform.RolePassword, platform.RoleSpinner, platform.RoleSlider, platform.RoleCombobox,
		platform.RoleMenu, platform.RoleMenuItem, platform.RoleTab, platform.RoleLink:
		return e.Visible()
	case platform.RoleWindow:
		return false
	}
	return e.Visible() && (e.State.Has(platform.Clickable) || e.IsArea() && e.Bounds.Dy() >= minAreaHeight)
}

func isTicked(e *Element) bool {
	return e.Role == platform.RoleCheckbox || e.Role == platform.RoleRadio
}

// mergeNested leaves one control where a toolkit wraps one in another.
func (f *Frame) mergeNested() {
	for i := range f.Elements {
		inner := &f.Elements[i]
		outer := f.controlAround(inner)
		if !inner.Control || outer == nil {
			continue
		}
		switch fills := size(inner.Bounds)*2 >= size(outer.Bounds); {
		case outer.Role == platform.RoleMenu && (inner.Role == platform.RoleMenuItem || inner.Role == platform.RoleMenu):
			outer.Control = false // the open menu itself, not the entry that opens it
		case outer.IsArea():
			outer.Control = !fills || !inner.IsArea()
		case isContent(inner, outer):
			inner.Control, inner.Role = false, platform.RoleText
		case isPlain(outer) && (fills || outer.Name == "" && !f.isCard(outer, inner)), outer.Role == platform.RoleButton && inner.Role == platform.RoleButton,
			fills && inner.State.Has(platform.Editable):
			inner.Name, outer.Control = cmp.Or(inner.Name, outer.Name), false
		case fills:
			outer.Name, inner.Control = cmp.Or(outer.Name, inner.Name), false
			outer.State |= inner.State & (platform.Focused | platform.Checked)
		}
	}
}

// isContent reports whether inner is only what outer shows: its picture, a part of its cell, or its chosen option.
func isContent(inner, outer *Element) bool {
	return isPlain(inner) && !isPlain(outer) || inner.Role == platform.RoleCell && outer.Role == platform.RoleCell ||
		inner.Role == platform.RoleItem && outer.Role == platform.RoleCombobox
}

// isCard reports whether a group that takes clicks is a thing of its own, as a message in an inbox is, and not only what holds inner.
func (f *Frame) isCard(outer, inner *Element) bool {
	const tallest = 120
	if outer.Role != platform.RoleGroup || outer.Bounds.Dy() > tallest || outer.Centre().In(inner.Bounds) {
		return false
	}
	texts := f.Where(func(e *Element) bool {
		return e.Role == platform.RoleText && e.Name != "" && !e.Control && f.controlAround(e) == outer
	})
	isLabelled := isTicked(inner) || isField(inner)
	return len(texts) > 1 || len(texts) == 1 && !isLabelled
}

// isPlain reports whether e is a control only because it takes clicks.
func isPlain(e *Element) bool {
	return e.Role == platform.RoleGroup || e.Role == platform.RoleText || e.Role == platform.RoleImage
}

// controlAround returns the nearest ancestor that is a control and holds e on the screen. What is drawn on a canvas stands for itself.
func (f *Frame) controlAround(e *Element) *Element {
	for outer := f.Parent(e); outer != nil && !e.IsDrawn(); outer = f.Parent(outer) {
		if outer.Control && outer.Window == e.Window && e.Centre().In(outer.Bounds) {
			return outer
		}
	}
	return nil
}

// rank is lowest for the controls that most need a mark. Rows come last, so that a long list cannot crowd out Save.
func (f *Frame) rank(e *Element) int {
	switch {
	case e.State.Has(platform.Focused) || f.WindowOf(e).Kind == platform.Popup:
		return 0
	case e.Window != f.Window.ID || e.State.Has(platform.Disabled):
		return 4
	case e.Role == platform.RoleCell || e.Role == platform.RoleItem || isPlain(e):
		return 3
	case e.Role == platform.RoleLink:
		return 2
	}
	return 1
}
