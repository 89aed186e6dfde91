package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// A Control is one that looks irreversible.
type Control struct {
	Label string
	Deed  Deed

	// confirms is set for a Yes or an OK, whose deed is named by its dialog.
	confirms     bool
	host, reason string
}

// Irreversible judges an element of a frame by its label, and a Yes or an OK by the question that it answers.
// A drawn control that has a remembered name has its own words as its value, and is judged by those first.
func Irreversible(f *som.Frame, e *som.Element) (Control, bool) {
	if e.IsDrawn() && e.Value != "" && e.State.Has(platform.Clickable) {
		asRead := *e
		asRead.Name, asRead.Value = e.Value, ""
		if c, is := Irreversible(f, &asRead); is {
			return c, true
		}
	}
	page := f.PageOf(e)
	c := Control{Label: cmp.Or(e.Name, e.ID, e.Value), Deed: deedOfLabel(e, page != nil), reason: e.String()}
	if c.Deed == "" && e.IsDrawn() {
		mended := *e
		mended.Name = strings.NewReplacer("1", "l", "I", "l", "|", "l", "0", "o").Replace(e.Name)
		c.Deed = deedOfLabel(&mended, page != nil)
	}
	if c.Deed == "" && e.IsButton() && Agrees(c.Label) {
		var question string
		c.Deed, question = deedOfDialog(f, e)
		c.confirms, c.reason = true, c.reason+", which answers "+excerpt.Quote(question, 120)+","
	}
	if c.Deed == "" {
		return Control{}, false
	}
	if page != nil {
		c.host = hostOf(page.URL)
	}
	c.reason = fmt.Sprintf("%s in %s looks irreversible", c.reason, excerpt.Quote(f.Window.Title, 80))
	return c, true
}

// Overwriting stands for the Replace button of a Save dialog, which not every app shows before it writes over a file.
func Overwriting(path string) Control {
	return Control{Label: "Replace", Deed: Replace, confirms: true, reason: "replacing " + excerpt.Quote(path, 200) + " is irreversible"}
}

// deedOfLabel is the stricter, the surer it is that e does what it says, and does not only choose or show something.
func deedOfLabel(e *som.Element, onPage bool) Deed {
	label := cmp.Or(e.Name, e.ID)
	isPlain := e.Role == platform.RoleText || e.Role == platform.RoleImage || e.Role == platform.RoleGroup
	isRow := e.Role == platform.RoleItem || e.Role == platform.RoleCell
	switch {
	case e.IsDrawn() && label == "": // a button can look like a field that holds its label
		return deedAlone(e.Value)
	case e.State.Has(platform.Editable):
	case e.IsButton() || e.Role == platform.RoleMenuItem || e.Role == roleKey:
		return deedIn(label)
	case e.Role == platform.RoleLink || isPlain && e.State.Has(platform.Clickable):
		return deedIn(leadOf(label))
	case e.Role == platform.RoleText || onPage && isRow:
		// A page may listen for clicks anywhere. But a row may also be called "Pay the rent", though hardly "Pay".
		if deed := deedIn(label); onPage && isShort(label) && (deed == Delete || deed == Uninstall) {
			return deed
		}
		return deedAlone(label)
	}
	return ""
}

const roleKey platform.Role = "key"

// DeleteKey stands for that key as a control, where it acts on a selected row or file and not on text.
func DeleteKey(on *som.Element) *som.Element {
	return &som.Element{Element: platform.Element{Role: roleKey, Name: "Delete", Parent: on.Parent}, Near: on.Name}
}

// deedOfDialog reads the dialog that holds a button. Its title and its questions count. Its
// other sentences count if they tell of a loss or a cost, and it is no form, whose words say little of what OK does.
func deedOfDialog(f *som.Frame, button *som.Element) (Deed, string) {
	for dialog := range f.Outwards(button) {
		isDialog := dialog.Role == platform.RoleWindow && f.WindowOf(dialog).Owner != 0 || dialog.State.Has(platform.Dialog)
		if !isDialog && button.IsDrawn() && dialog == f.Parent(button) {
			if deed, question := deedOfQuestion(f, dialog); deed != "" {
				return deed, question
			}
		}
		if !isDialog {
			continue
		}
		parts := f.Where(func(e *som.Element) bool { return e == dialog || f.Inside(e, dialog) && e.Visible() })
		isForm := slices.ContainsFunc(parts, func(e *som.Element) bool { return e.Role == platform.RoleTab || e.Role == platform.RoleCombobox })
		for _, e := range parts {
			if e != dialog && e.Role != platform.RoleText && (e.Role != platform.RoleTextbox || e.State.Has(platform.Editable)) {
				continue
			}
			text := strings.TrimSpace(e.Name + " " + e.Value)
			deed := deedIn(text)
			isGrave := slices.Contains([]Deed{Delete, Uninstall, Replace, Pay}, deed)
			if deed != "" && (e == dialog || strings.ContainsAny(text, "?？") || isGrave && !isForm) {
				return deed, text
			}
		}
		break
	}
	return "", ""
}

// deedOfQuestion goes by any question that is drawn in a blank, where a dialog looks like all else.
func deedOfQuestion(f *som.Frame, blank *som.Element) (Deed, string) {
	for _, e := range f.Where(func(e *som.Element) bool { return e.IsDrawn() && e.Visible() && f.Parent(e) == blank }) {
		if deed := deedIn(e.Name); deed != "" && strings.ContainsAny(e.Name, "?？") {
			return deed, e.Name
		}
	}
	return "", ""
}
