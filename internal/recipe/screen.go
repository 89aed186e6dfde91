package recipe

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

func hasRole(e *som.Element, roles ...platform.Role) bool {
	return e != nil && slices.Contains(roles, e.Role)
}

func isInside(f *som.Frame, e *som.Element, roles ...platform.Role) bool {
	for around := range f.Outwards(e) {
		if hasRole(around, roles...) {
			return true
		}
	}
	return false
}

func isField(e *som.Element) bool {
	return hasRole(e, platform.RoleTextbox, platform.RolePassword, platform.RoleSpinner, platform.RoleCombobox)
}

func isSheetCell(f *som.Frame, e *som.Element) bool {
	return hasRole(e, platform.RoleCell) && hasRole(f.Parent(e), platform.RoleSheet)
}

func isListed(f *som.Frame, e *som.Element) bool {
	return isInside(f, e, platform.RoleList, platform.RoleTable, platform.RoleSheet)
}

// shown is the text that an element puts before the eye, where that is content and not the name of a control.
func shown(f *som.Frame, e *som.Element) string {
	switch {
	case !e.Visible() || f.WindowOf(e).Kind == platform.Tooltip:
		return ""
	case isField(e) || isSheetCell(f, e):
		return spelling.Plain(e.Value)
	case hasRole(e, platform.RoleText, platform.RoleCell, platform.RoleItem, platform.RoleLink) && !isInside(f, e, platform.RoleButton, platform.RoleMenu, platform.RoleMenuItem):
		return spelling.Plain(e.Name)
	}
	return ""
}

// textsWhere returns what some elements show, in the order of the tree, which no theme or size changes.
func textsWhere(f *som.Frame, fits func(*som.Element) bool) (texts []string) {
	for _, e := range f.Where(fits) {
		if text := shown(f, e); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func allTexts(f *som.Frame) []string { return textsWhere(f, func(*som.Element) bool { return true }) }

func labels(f *som.Frame) []string {
	return textsWhere(f, func(e *som.Element) bool { return e.Role == platform.RoleText && !isListed(f, e) })
}

// inRows also finds the rows that are no list to the tree, by their namesake controls.
func inRows(f *som.Frame) func(*som.Element) bool {
	namesakes := f.Where(func(e *som.Element) bool { return e.Near != "" })
	return func(e *som.Element) bool {
		return isListed(f, e) || slices.ContainsFunc(namesakes, func(control *som.Element) bool { return som.SameRow(control, e) })
	}
}

func rowTexts(f *som.Frame) []string { return textsWhere(f, inRows(f)) }

var timeOfDay = regexp.MustCompile(`\d\d?:\d\d:\d\d`)

// digestOf tells whether a frame's rows, or all its texts and boxes, are as they were. Clocks and folders do not count.
func (k Kind) digestOf(f *som.Frame) string {
	texts := rowTexts(f)
	if k == sameText {
		texts = allTexts(f)
		for _, e := range f.Where(func(e *som.Element) bool {
			return hasRole(e, platform.RoleCheckbox, platform.RoleRadio, platform.RoleTab)
		}) {
			texts = append(texts, e.Name)
		}
	}
	if len(overflowing(f)) > 0 {
		texts = append(texts, "and more")
	}
	return digestOf(timeOfDay.ReplaceAllString(wholePath.ReplaceAllString(strings.Join(texts, "\n"), "$1"), ""))
}

// overflowing returns the lists, tables and pages that have more out of sight.
func overflowing(f *som.Frame) []*som.Element {
	return f.Where(func(e *som.Element) bool { return e.State.Has(platform.Overflows) && e.Visible() && !isField(e) })
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

func hasPopup(f *som.Frame) bool {
	_, isOpen := f.Popup()
	return isOpen
}

// cellsIn splits an entered text where Tab and Enter would.
func cellsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\t' || r == '\n' })
}

// placeOf leaves out the document that a title names, since the same work can be done in another. A page is no such document.
func placeOf(f *som.Frame) Place {
	place := Place{App: f.Window.App, Title: escape(f.Window.Title), IsDialog: f.Window.Owner != 0}
	isPage := slices.ContainsFunc(f.Elements, func(e som.Element) bool { return e.URL != "" })
	for _, dash := range []string{" - ", " — ", " – "} {
		if at := strings.LastIndex(place.Title, dash); at > 0 && !isPage && !place.IsDialog {
			place.Title = anyText + place.Title[at:]
		}
	}
	place.Title = strings.Trim(place.Title, "*")
	return place
}

func (p Place) fact() Fact {
	if p.IsDialog {
		return Fact{Kind: dialog, Text: p.Title}
	}
	return Fact{Kind: window, Text: p.Title}
}

func (p Place) isInFront(f *som.Frame) bool {
	return strings.EqualFold(p.App, f.Window.App) && p.fact().holds(f, nil)
}

// isLabel is true of what has its text for a name. A sheet's cell has an address.
func isLabel(e *som.Element) bool {
	return hasRole(e, platform.RoleText) || hasRole(e, platform.RoleCell) && !cellAddress.MatchString(e.Name)
}

// isLine is true of a field of one line.
func isLine(e *som.Element) bool {
	return isField(e) && e.State.Has(platform.Editable) && !e.State.Has(platform.Multiline)
}
