package policy

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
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
func Irreversible(f *som.Frame, e *som.Element) (Control, bool) {
	c := Control{Label: cmp.Or(e.Name, e.ID)}
	switch {
	case e.State.Has(platform.Editable):
	case isCommand(e):
		c.Deed = deedIn(c.Label)
	case e.Role == platform.RoleText, e.Role == platform.RoleItem, e.Role == platform.RoleCell, e.Role == platform.RoleImage:
		c.Deed = deedAlone(c.Label) // a row may be called "Pay the rent", but hardly "Pay"
	}
	c.reason = e.String()
	if c.Deed == "" && e.IsButton() && agrees(c.Label) {
		for _, question := range dialogTexts(f, e) {
			if c.Deed = deedAnywhere(question); c.Deed != "" {
				c.confirms, c.reason = true, c.reason+", which answers "+excerpt.Quote(question, 120)+","
				break
			}
		}
	}
	if c.Deed == "" {
		return Control{}, false
	}
	c.reason = fmt.Sprintf("%s in %s looks irreversible", c.reason, excerpt.Quote(f.Window.Title, 80))
	for around := range f.Outwards(e) {
		if around.URL != "" { // the innermost, so that a site's grant does not cover a stranger's frame in it
			c.host = hostOf(around.URL)
			break
		}
	}
	return c, true
}

const roleKey platform.Role = "key"

// DeleteKey stands for that key as a control, where it acts on a selected row or file and not on text.
func DeleteKey(on *som.Element) *som.Element {
	return &som.Element{Element: platform.Element{Role: roleKey, Name: "Delete", Parent: on.Parent}, Near: on.Name}
}

// isCommand reports whether activating e does what its label says, rather than choose or show something.
func isCommand(e *som.Element) bool {
	switch e.Role {
	case platform.RoleButton, platform.RoleToggle, platform.RoleMenuItem, platform.RoleLink, roleKey:
		return true
	case platform.RoleGroup, platform.RoleText, platform.RoleImage:
		return e.State.Has(platform.Clickable)
	}
	return false
}

// dialogTexts returns the title and the sentences of the dialog that holds a
// button. One with fields is a form, whose words say little of what OK does.
func dialogTexts(f *som.Frame, button *som.Element) (texts []string) {
	for dialog := range f.Outwards(button) {
		if isWindow := dialog.Role == platform.RoleWindow && f.WindowOf(dialog).Owner != 0; !isWindow && !dialog.State.Has(platform.Dialog) {
			continue
		}
		texts = []string{dialog.Name}
		for _, e := range f.Where(func(e *som.Element) bool { return f.Inside(e, dialog) && e.Visible() }) {
			switch {
			case e.Role == platform.RoleTab || e.Role == platform.RoleCombobox:
				return texts[:1]
			case e.Role == platform.RoleText, e.Role == platform.RoleTextbox && !e.State.Has(platform.Editable):
				texts = append(texts, strings.TrimSpace(e.Name+" "+e.Value))
			}
		}
		return texts
	}
	return nil
}
