package atspi

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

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
	switch e.Role {
	case platform.RoleGroup, platform.RoleImage, platform.RoleText, platform.RoleRow:
		if e.Name == "" && f.childCount == 0 && f.interfaces.has("Text") {
			e.Name = n.shownText(ctx, f)
		}
		if n.takesClicks(ctx, f) {
			e.State |= platform.Clickable
		}
	case platform.RoleScrollbar, platform.RoleList, platform.RoleTable, platform.RoleDocument:
	default:
		together(
			func() { e.Name = n.fullName(ctx, f, e.Name) },
			func() { e.Value = n.value(ctx, f) },
			func() { e.ID = n.id(ctx) },
		)
	}
	if e.Role == platform.RoleTextbox && f.states.has(stateFocused) && f.interfaces.has("Text") && n.hasSelectedText(ctx) {
		e.State |= platform.Selected
	}
	isWebListItem := e.Role == platform.RoleItem && n.app.toolkit == browser
	if (e.Role == platform.RoleItem || e.Role == platform.RoleCell || e.Role == platform.RoleHeader) &&
		(n.app.toolkit != browser || f.states.has(stateSelectable|stateFocusable) && !isWebListItem || n.takesClicks(ctx, f)) {
		e.State |= platform.Clickable // on a page, most of these are only layout
	}
}

// cleanName drops what GTK 4 makes up: a widget's class, or its label twice.
func cleanName(name string, kit toolkit) string {
	name = strings.TrimSpace(name)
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

func (n node) takesClicks(ctx context.Context, f facts) bool {
	return f.interfaces.has("Action") && slices.ContainsFunc(n.actionNames(ctx), func(action string) bool {
		return action == "click" || action == "press" || action == "jump"
	})
}

// fullName looks further for a control whose own name says nothing of its purpose.
func (n node) fullName(ctx context.Context, f facts, name string) string {
	namedForItsValue := f.role == roleComboBox && n.app.toolkit != browser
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
	case role == platform.RoleTextbox: // an editable paragraph has the role of text
		return ""
	case f.states.has(stateEditable) && role != platform.RolePassword && role != platform.RoleCell && f.interfaces.has("Text"):
		return n.shownText(ctx, f)
	case f.interfaces.has("Value") && (role == platform.RoleSlider || role == platform.RoleSpinner || role == platform.RoleProgress):
		return strconv.FormatFloat(property[float64](ctx, n, "Value", "CurrentValue"), 'g', 7, 64)
	}
	return ""
}

// chosen returns what a dropdown shows.
func (n node) chosen(ctx context.Context, f facts) string {
	if n.app.toolkit != browser {
		return cleanName(f.name, n.app.toolkit)
	}
	if list := n.child(ctx, 0); list.interfaces(ctx).has("Selection") {
		if name := n.at(call[address](ctx, list, "Selection.GetSelectedChild", int32(0))).name(ctx); name != "" {
			return name
		}
	}
	return n.shownText(ctx, f)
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

func (n node) id(ctx context.Context) string {
	if n.app.toolkit == browser {
		return n.attribute(ctx, "id")
	}
	return property[string](ctx, n, "Accessible", "AccessibleId")
}

// attribute returns the first of the named attributes that is set.
func (n node) attribute(ctx context.Context, names ...string) (value string) {
	attributes := call[map[string]string](ctx, n, "Accessible.GetAttributes")
	for _, name := range names {
		value = cmp.Or(value, attributes[name])
	}
	return value
}

func (n node) hasSelectedText(ctx context.Context) bool {
	return call[int32](ctx, n, "Text.GetNSelections") > 0
}
