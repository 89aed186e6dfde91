package som

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
)

// A label stands at most so many pixels before its field, or above it.
const reachAcross, reachUp = 160, 24

// nameControls names unnamed controls from the text in or beside them, and
// notes the row of those that share a name.
func (f *Frame) nameControls() {
	inner := map[*Element][]string{}
	var labels []*Element
	for i := range f.Elements {
		e := &f.Elements[i]
		if e.Control || !e.Visible() || e.Name == "" || e.Role != platform.RoleText && e.Role != platform.RoleImage {
			continue
		}
		control := f.controlAround(e)
		switch {
		case control == nil || control.IsArea():
			labels = append(labels, e)
		case control.Role == platform.RoleCombobox && control.Value == "" && e.Name != control.Name && !control.State.Has(platform.Editable):
			control.Value, e.spoken = e.Name, true
		case control.Name == "" && !isField(control):
			inner[control], e.spoken = append(inner[control], e.Name), true
		default:
			e.spoken = strings.Contains(control.Name, e.Name) || strings.Contains(control.Value, e.Name)
		}
	}

	type identity struct {
		role platform.Role
		name string
		id   string // which stands for a missing name
	}
	namesakes := map[identity][]*Element{}
	for i := range f.Elements {
		e := &f.Elements[i]
		if !e.Control {
			continue
		}
		if e.Name == "" {
			e.Name = strings.Join(inner[e], " ")
		}
		namedForItsGroup := !isTicked(e) && f.Parent(e) != nil && f.Parent(e).Name == e.Name // as Qt does
		if label := f.labelFor(e, labels); label != nil && (e.Name == "" || e.Name == label.Name || namedForItsGroup) {
			e.Name, label.spoken = label.Name, true
		}
		if e.Name == "" {
			e.Name = f.wrapperName(e)
		}
		key := identity{role: e.Role, name: e.Name}
		if e.Name == "" {
			key.id = e.ID
		}
		namesakes[key] = append(namesakes[key], e)
	}
	for _, group := range namesakes {
		for _, e := range group {
			if len(group) > 1 && e.Role != platform.RoleDocument {
				e.Near = f.RowName(e)
			}
		}
	}
}

// wrapperName returns the name of a group or row that holds little but e.
func (f *Frame) wrapperName(e *Element) string {
	for around := f.Parent(e); around != nil; around = f.Parent(around) {
		isRow := around.Role == platform.RoleItem && !e.IsArea()
		if !isRow && (around.Role != platform.RoleGroup || size(around.Bounds) > 2*size(e.Bounds) && !SameRow(e, around)) {
			break
		}
		if around.Name != "" && (isRow || size(around.Bounds) <= 2*size(e.Bounds)) {
			return around.Name
		}
	}
	return ""
}

// isField reports whether the text inside e is its value, and not its name.
func isField(e *Element) bool {
	return e.State.Has(platform.Editable) || e.Role == platform.RoleCombobox || e.Role == platform.RoleTextbox
}

// labelFor returns the text where a form puts a control's label: after a box to tick, and before or above a field.
func (f *Frame) labelFor(e *Element, labels []*Element) (label *Element) {
	const longest = 50
	ticked := isTicked(e)
	if !ticked && !isField(e) && e.Role != platform.RoleSlider && e.Role != platform.RoleToggle && e.Role != platform.RoleSpinner {
		return nil
	}
	least, column := reachAcross+reachUp, f.columnOf(e)
	for _, candidate := range labels {
		box, gap := candidate.Bounds, -1
		switch {
		case candidate.Window != e.Window || candidate.Role != platform.RoleText || !ticked && len([]rune(candidate.Name)) > longest:
		case column != nil && !f.Inside(candidate, column):
		case !SameRow(e, candidate) && f.isInCell(candidate) && !f.isInCell(e): // the last row of a table above it
		case SameRow(e, candidate) && ticked:
			gap = box.Min.X - e.Bounds.Max.X + 2
		case SameRow(e, candidate) && e.Bounds.Min.X-box.Max.X < reachAcross:
			gap = e.Bounds.Min.X - box.Max.X + 2
		case !ticked && max(box.Min.X-e.Bounds.Min.X, e.Bounds.Min.X-box.Min.X) < reachUp && box.Max.Y <= e.Bounds.Min.Y+2:
			if candidate.spoken || isFollowed(candidate, labels) {
				continue
			}
			gap = reachAcross + e.Bounds.Min.Y - box.Max.Y
		}
		if gap >= 0 && gap < least {
			label, least = candidate, gap
		}
	}
	return label
}

func (f *Frame) isInCell(e *Element) bool {
	for around := range f.Outwards(e) {
		if around.Role == platform.RoleCell {
			return true
		}
	}
	return false
}

// isFollowed reports whether more text comes right after a label, which is then the label of that.
func isFollowed(label *Element, texts []*Element) bool {
	return slices.ContainsFunc(texts, func(next *Element) bool {
		gap := next.Bounds.Min.X - label.Bounds.Max.X
		return strings.HasSuffix(label.Name, ":") && next.Role == platform.RoleText && SameRow(label, next) && -2 <= gap && gap < label.Bounds.Dy()
	})
}

// After returns the control or text that comes next in a label's row, if that is within a label's reach, or nil.
func (f *Frame) After(label *Element) (next *Element) {
	for _, e := range f.Where(func(e *Element) bool {
		return e.Visible() && (e.Control || e.Role == platform.RoleText && e.Name != "")
	}) {
		gap := e.Bounds.Min.X - label.Bounds.Max.X
		if SameRow(label, e) && -2 <= gap && gap < reachAcross && (next == nil || e.Bounds.Min.X < next.Bounds.Min.X) {
			next = e
		}
	}
	return next
}

// SameRow reports whether two elements stand side by side: each reaches the other's middle.
func SameRow(a, b *Element) bool {
	reaches := func(a, b *Element) bool { return a.Bounds.Min.Y <= b.Centre().Y && b.Centre().Y < a.Bounds.Max.Y }
	return a.Window == b.Window && reaches(a, b) && reaches(b, a)
}

// RowName returns the first text of e's row, within the smallest container that has any.
func (f *Frame) RowName(e *Element) string {
	column := f.columnOf(e)
	for around := f.Parent(e); around != nil; around = f.Parent(around) {
		var first *Element
		for i := range f.Elements {
			other := &f.Elements[i]
			isText := other.Role == platform.RoleText || other.Role == platform.RoleCell || other.Role == platform.RoleLink
			if isText && other.Name != "" && other.Name != e.Name && SameRow(e, other) && f.Inside(other, around) &&
				(first == nil || other.Bounds.Min.X < first.Bounds.Min.X) {
				first = other
			}
		}
		if first != nil {
			return first.Name
		}
		if around == column {
			break
		}
	}
	return ""
}

// columnOf returns the first tall container around an element of a web page, or nil. What stands level with e outside it has nothing to do with e.
func (f *Frame) columnOf(e *Element) *Element {
	const tallestRow = 100
	for around := range f.Outwards(f.Parent(e)) {
		if around.Bounds.Dy() > max(tallestRow, 2*e.Bounds.Dy()) && f.PageOf(around) != nil {
			return around
		}
	}
	return nil
}
