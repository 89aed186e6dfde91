//go:build windows

package uia

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/textfile"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/sheet"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/controls"
)

const (
	// maxShownText is about what fits in a window.
	maxShownText = 6000
	// addressBar holds that field in Windows 11's Explorer. It runs any command line that is typed into it.
	addressBar = "PART_AutoSuggestBox"
)

// describe adds what only some roles have, each at the cost of a call.
func (s *session) describe(e element, parent platform.Element) platform.Element {
	described := brief(e)
	switch role := described.Role; {
	case role == platform.RolePassword:
	case role == platform.RoleTextbox && controls.Refine(&described, e.handle(), s.until):
	case role == platform.RoleTextbox:
		if e.describeText(&described); parent.ID == addressBar {
			described.State |= platform.Terminal
		}
	case role == platform.RoleDocument && e.isOnPage():
		described.URL = e.current(abi.Value)
	case parent.Role == platform.RoleSheet && role == platform.RoleCell:
		e.describeCell(&described)
	default:
		if value := excerpt.Head(e.value(role), maxShownText); value != described.Name || role == platform.RoleCombobox {
			described.Value = value
		}
	}
	return described
}

// value is what a control holds, for the roles that hold anything. That of a password is never asked for.
func (e element) value(role platform.Role) string {
	switch role {
	case platform.RoleSlider, platform.RoleSpinner, platform.RoleProgress:
		if number, ok := e.cached(abi.Number).(float64); ok {
			return strconv.FormatFloat(number, 'g', 7, 64)
		}
	case platform.RoleCombobox:
		if !e.has(abi.IsReadOnly) {
			return e.chosen()
		}
	case platform.RoleTextbox, platform.RoleCell:
	default:
		return ""
	}
	if !e.has(abi.IsReadOnly) {
		return ""
	}
	return textfile.Newlines(e.current(abi.Value))
}

// chosen is what a dropdown of XAML or WPF shows, which has no Value pattern.
func (e element) chosen() string {
	selection := e.pattern(abi.ListPattern)
	defer selection.Release()
	items := selection.Get(abi.ListSelected)
	defer items.Release()
	if items.Int(abi.ElementCount) == 0 {
		return ""
	}
	first := element{items.Get(abi.ElementAt, 0)}
	defer first.Release()
	return first.current(abi.Name)
}

// address is that of a spreadsheet's cell, which some versions of Excel call `"B" 7`.
func address(name string) string { return strings.NewReplacer(`"`, "", " ", "").Replace(name) }

func (e element) describeCell(cell *platform.Element) {
	if _, ok := sheet.ParseCellName(address(cell.Name)); !ok {
		return // it heads a row or a column
	}
	cell.Name, cell.Value = address(cell.Name), excerpt.Head(e.value(platform.RoleCell), maxShownText)
	if cell.State &= platform.Focused; e.takesText() {
		cell.State |= platform.Editable
	}
	if cell.Value != "" || cell.State.Has(platform.Focused) {
		cell.State |= platform.Clickable
	}
}

// describeText gives all of a short text, and of a long one the part in sight.
func (e element) describeText(field *platform.Element) {
	field.Caret = -1
	if !e.is(abi.HasText) || !field.State.Has(platform.Focused|platform.Multiline) && e.has(abi.IsReadOnly) {
		field.Value = excerpt.Head(e.value(field.Role), maxShownText)
		return
	}
	pattern := e.pattern(abi.TextPattern)
	defer pattern.Release()
	whole := pattern.Get(abi.TextWhole)
	defer whole.Release()
	field.Value = textOf(whole, maxShownText+1)
	isLong := len(field.Value) > maxShownText
	if isLong {
		field.Value = excerpt.Head(cmp.Or(textInSight(pattern), field.Value), maxShownText)
	} else if e.has(abi.IsReadOnly) { // an empty field's text may be its hint
		field.Value = e.value(field.Role)
	}
	if strings.Contains(field.Value, "\n") {
		field.State |= platform.Multiline
	}
	if !field.State.Has(platform.Focused) {
		return
	}
	selections := pattern.Get(abi.TextSelected)
	defer selections.Release()
	selection := selections.Get(abi.RangeAt, 0)
	defer selection.Release()
	if textOf(selection, 1) != "" {
		field.State |= platform.Selected
	}
	if !isLong && selection != nil && whole.Call(abi.RangeMoveEnds, abi.RangeEnd, selection.Address(), abi.RangeEnd) == nil {
		field.Caret = min(utf8.RuneCountInString(textOf(whole, maxShownText)), utf8.RuneCountInString(field.Value))
	}
}

func textOf(textRange *com.Object, limit int) string {
	return textfile.Newlines(textRange.Text(abi.RangeText, uintptr(limit)))
}

func textInSight(pattern *com.Object) (text string) {
	ranges := pattern.Get(abi.TextInSight)
	defer ranges.Release()
	for i := 0; i < ranges.Int(abi.RangeCount) && len(text) < maxShownText; i++ {
		part := ranges.Get(abi.RangeAt, uintptr(i))
		text += textOf(part, maxShownText)
		part.Release()
	}
	return text
}
