package atspi

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/platform"
)

// maxShownText is about what fits in a window.
const maxShownText = 6000

// detail fills in what only some roles have.
func (n node) detail(ctx context.Context, f facts, e *platform.Element) {
	e.Name = cleanName(e.Name, n.app.toolkit)
	if f.states.has(stateEditable) && f.states.has(stateFocusable) && (e.Role == platform.RoleText || e.Role == platform.RoleGroup) &&
		f.interfaces.has("Text") {
		e.Role = platform.RoleTextbox // a paragraph of a document, or an editable part of a page
	}
	if f.takesClicks(n.app.toolkit) {
		e.State |= platform.Clickable
	}
	switch e.Role {
	case platform.RoleGroup, platform.RoleImage, platform.RoleText, platform.RoleRow:
		if e.Name == "" && f.childCount == 0 && f.interfaces.has("Text") {
			e.Name = strings.TrimSpace(n.shownText(ctx, f))
		}
		if n.app.toolkit == browser {
			n.detailFromMarkup(ctx, f, e)
		}
	case platform.RoleDocument:
		if f.role == roleWebDocument {
			attributes := call[map[string]string](ctx, n, "Document.GetAttributes")
			e.URL = cmp.Or(attributes["URI"], attributes["DocURL"]) // Chromium's name for it, and Firefox's
		}
	case platform.RoleScrollbar, platform.RoleList, platform.RoleTable:
	default:
		together(
			func() { e.Name = n.fullName(ctx, f, e.Name) },
			func() { e.Value = n.value(ctx, f) },
			func() { e.ID = n.id(ctx, f.name) },
		)
		if n.app.toolkit == qt && e.Role == platform.RoleCombobox && e.Value == e.Name { // with nothing chosen, it is named for its label
			e.Value = ""
		}
	}
	if e.Role == platform.RoleTextbox && f.states.has(stateFocused) && f.interfaces.has("Text") {
		n.findCaret(ctx, e)
	}
}

// cleanName drops what GTK 4 makes up: a widget's class, or its label twice.
func cleanName(name string, kit toolkit) string {
	name = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, name))
	if kit != gtk4 {
		return name
	}
	words := slices.DeleteFunc(strings.Split(name, " "), isClassName)
	if half := len(words) / 2; half > 0 && slices.Equal(words[:half], words[half:]) {
		words = words[:half]
	}
	return strings.Join(words, " ")
}

func isClassName(word string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(word, "Gtk"), "Adw")
	return rest != word && rest != "" && 'A' <= rest[0] && rest[0] <= 'Z'
}

func (f facts) takesClicks(kit toolkit) bool {
	switch f.role.portable() {
	case platform.RoleItem, platform.RoleCell, platform.RoleHeader:
		if kit != browser || f.states.has(stateSelectable|stateFocusable) { // on a page, most of these are only layout
			return true
		}
	}
	return slices.ContainsFunc(f.actions, func(name string) bool { return name == "click" || name == "press" || name == "jump" })
}

// fullName looks further for a control whose own name says nothing of its purpose.
func (n node) fullName(ctx context.Context, f facts, name string) string {
	namedForItsValue := f.role == roleComboBox && (n.app.toolkit == otherToolkit || n.app.toolkit == qt)
	if name != "" && !namedForItsValue {
		return name
	}
	if label := cleanName(n.label(ctx).name(ctx), n.app.toolkit); label != "" {
		return label
	}
	switch f.role.portable() {
	case platform.RoleCell, platform.RoleItem, platform.RoleHeader:
		if f.interfaces.has("Text") {
			return n.shownText(ctx, f)
		}
		return ""
	}
	return cmp.Or(strings.TrimSpace(property[string](ctx, n, "Accessible", "Description")), n.attribute(ctx, "placeholder-text", "placeholder"))
}

func (n node) value(ctx context.Context, f facts) string {
	switch role := f.role.portable(); {
	case role == platform.RoleCombobox && !f.states.has(stateEditable):
		return n.chosen(ctx, f)
	case (role == platform.RoleTextbox || role == platform.RoleSpinner || role == platform.RoleCombobox) && f.interfaces.has("Text"):
		return n.shownText(ctx, f)
	case f.states.has(stateEditable) && role != platform.RolePassword && role != platform.RoleCell && f.interfaces.has("Text"):
		return n.shownText(ctx, f)
	case f.interfaces.has("Value") && (role == platform.RoleSlider || role == platform.RoleSpinner || role == platform.RoleProgress):
		return strconv.FormatFloat(property[float64](ctx, n, "Value", "CurrentValue"), 'g', 7, 64)
	}
	return ""
}

// chosen returns what a dropdown shows.
func (n node) chosen(ctx context.Context, f facts) string {
	switch n.app.toolkit {
	case otherToolkit, qt:
		return cmp.Or(n.selectedChild(ctx, f.interfaces), f.name)
	case gtk4:
		return "" // it is the text inside
	}
	list := n.child(ctx, 0)
	return cmp.Or(list.selectedChild(ctx, list.interfaces(ctx)), n.shownText(ctx, f))
}

func (n node) selectedChild(ctx context.Context, offered interfaces) (name string) {
	if !offered.has("Selection") {
		return ""
	}
	return n.at(call[address](ctx, n, "Selection.GetSelectedChild", int32(0))).name(ctx)
}

// shownText returns all of a short text, and of a long one the part from the top of the window.
func (n node) shownText(ctx context.Context, f facts) string {
	text := n.text(ctx, 0, maxShownText)
	if len(text) < maxShownText {
		return text
	}
	corner := f.extents.Min
	top := call[int32](ctx, n, "Text.GetOffsetAtPoint", int32(corner.X+4), int32(corner.Y+4), n.coordinates())
	if top <= 0 {
		return text
	}
	return n.text(ctx, int(top), maxShownText)
}

func (n node) id(ctx context.Context, name string) string {
	if n.app.toolkit == browser {
		return idIn(n.attributes(ctx), name)
	}
	return property[string](ctx, n, "Accessible", "AccessibleId")
}

func (n node) attributes(ctx context.Context) map[string]string {
	return call[map[string]string](ctx, n, "Accessible.GetAttributes")
}

// attribute returns the first of the named attributes that is set.
func (n node) attribute(ctx context.Context, names ...string) (value string) {
	attributes := n.attributes(ctx)
	for _, name := range names {
		value = cmp.Or(value, attributes[name])
	}
	return value
}

func (n node) findCaret(ctx context.Context, e *platform.Element) {
	if call[int32](ctx, n, "Text.GetNSelections") > 0 {
		e.State |= platform.Selected
	}
	e.Caret = -1
	if int(property[int32](ctx, n, "Text", "CharacterCount")) == utf8.RuneCountInString(e.Value) {
		e.Caret = int(property[int32](ctx, n, "Text", "CaretOffset"))
	}
}
