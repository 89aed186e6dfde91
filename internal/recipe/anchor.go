package recipe

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// candidates returns the elements that an anchor fits. It is stricter than a target that a person writes: with no name
// or no group, it fits only what has none, and what it is near must be in the same row.
func candidates(f *som.Frame, t action.Target, follows string) []*som.Element {
	isName, isGroup, isNear, isBefore := named(t.Name), named(t.In), named(t.Near), named(follows)
	found := f.Where(func(e *som.Element) bool {
		return e.Visible() && string(e.Role) == t.Role && (t.ID == "" || t.ID == e.ID) && (isName(e.Name) || e.IsRemembered && isName(e.Value)) && isGroup(groupOf(f, e)) &&
			(t.Near == "" || slices.ContainsFunc(rowOf(f, e), isNear)) && (follows == "" || isBefore(nameBefore(f, e)))
	})
	for _, isBetter := range []func(*som.Element) bool{
		func(e *som.Element) bool { return f.WindowOf(e).Kind == platform.Popup },
		func(e *som.Element) bool { return e.Control },
	} {
		if slices.ContainsFunc(found, isBetter) {
			found = slices.DeleteFunc(found, func(e *som.Element) bool { return !isBetter(e) })
		}
	}
	return found
}

// groupOf returns the heading of the innermost group around e. A long name, one with digits, or a card's, is content.
func groupOf(f *som.Frame, e *som.Element) string {
	const longest = 40
	for around := range f.Outwards(f.Parent(e)) {
		if name := around.Name; around.Role == platform.RoleGroup && !around.Control && name != "" && name != e.Name && name != f.WindowOf(e).Title &&
			len([]rune(name)) <= longest && !strings.ContainsFunc(name, unicode.IsDigit) {
			return name
		}
	}
	return ""
}

// rowOf returns the texts beside e. In a list, they are those of its own row alone.
func rowOf(f *som.Frame, e *som.Element) []string {
	var list *som.Element
	for around := range f.Outwards(f.Parent(e)) {
		if list == nil && hasRole(around, platform.RoleList, platform.RoleTable) {
			list = around
		}
	}
	return textsWhere(f, func(other *som.Element) bool {
		return other != e && !isField(other) && som.SameRow(e, other) && !f.Inside(other, e) && !f.Inside(e, other) && (list == nil || f.Inside(other, list))
	})
}

// nameBefore returns the header of e's column, or else what comes ahead of e in the tree, such as its caption. Rows are content, and do not count.
func nameBefore(f *som.Frame, e *som.Element) (name string) {
	for i := range f.Elements {
		switch other := &f.Elements[i]; {
		case other == e:
			return name
		case !other.Visible() || f.Inside(e, other):
		case other.Role == platform.RoleHeader && isListed(f, e) && other.Bounds.Min.X <= e.Bounds.Min.X && e.Bounds.Min.X < other.Bounds.Max.X:
			return other.Name
		case other.Name != "" && !other.IsRemembered && (isListed(f, e) || !isListed(f, other)):
			name = other.Name
		case isField(other):
			name = string(other.Role)
		}
	}
	return ""
}

var counter = regexp.MustCompile(`\(\d+\)$`)

// anchor describes e so that no other element fits. Of the texts in its row, it prefers one that the task names.
func anchor(f *som.Frame, e *som.Element, sentence string) (t action.Target, follows string, ok bool) {
	return anchorAs(f, e, counter.ReplaceAllLiteralString(escape(e.Name), "("+anyNumber+")"), sentence)
}

func anchorAs(f *som.Frame, e *som.Element, name, sentence string) (t action.Target, follows string, ok bool) {
	bare := action.Target{Role: string(e.Role), Name: name, In: escape(groupOf(f, e))}
	var asked, others []action.Target
	if !isSheetCell(f, e) {
		for _, text := range rowOf(f, e) {
			near := bare
			if near.Near = escape(text); mentions(sentence, text) {
				asked = append(asked, near)
			} else {
				others = append(others, near)
			}
		}
	}
	slices.SortStableFunc(asked, func(a, b action.Target) int { return len(b.Near) - len(a.Near) })
	withID := bare
	withID.ID = e.ID
	// The one button of a list with one row still belongs to that row. A bare wildcard would fit whatever is left.
	needsNeighbour := isListed(f, e) && (!isRowItself(string(e.Role)) || hasWildcard(name)) || name == anyText
	if len(asked) > 0 { // no other text of the row would find it for other values
		others = nil
	}
	tries := slices.Concat([]action.Target{bare}, asked, others, []action.Target{withID})
	if needsNeighbour || e.Near != "" || e.IsButton() && len(asked) > 0 && !f.IsKeypad() {
		tries = append(tries[1:], bare)
	}
	before := escape(nameBefore(f, e))
	for _, follows := range []string{"", before} {
		for _, t := range tries {
			if slices.Equal(candidates(f, t, follows), []*som.Element{e}) && (name != anyText || t != bare || follows != "") {
				return t, follows, true
			}
		}
	}
	return bare, "", false
}

// isRowItself is true of a role whose names are content.
func isRowItself(role string) bool {
	return slices.Contains([]platform.Role{platform.RoleItem, platform.RoleCell, platform.RoleRow}, platform.Role(role))
}

func mentions(text, phrase string) bool {
	return spelling.HasWords(spelling.Key(text), spelling.Key(phrase))
}

// AnchorOf describes a fixed control for a later run. It reports false for a row, which may be another by then.
func AnchorOf(f *som.Frame, e *som.Element) (action.Target, bool) {
	t, follows, ok := anchor(f, e, "")
	return t, ok && follows == "" && t.Near == "" && IsFixed(f, e)
}

// IsFixed reports whether an element is a control of the app, and no part of its content.
func IsFixed(f *som.Frame, e *som.Element) bool {
	return e.Control && !isListed(f, e) && !isLabel(e) && !hasRole(e, platform.RoleLink) && !isRowItself(string(e.Role))
}

// Anchored returns the one element that a result of [AnchorOf] fits, or nil.
func Anchored(f *som.Frame, t action.Target) *som.Element {
	if found := candidates(f, t, ""); len(found) == 1 {
		return found[0]
	}
	return nil
}
