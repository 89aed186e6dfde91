package atspi

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
)

// scrolls reports whether a part of a web page holds more than it shows.
func (f facts) scrolls() bool {
	return slices.ContainsFunc(f.actions, func(name string) bool { return strings.HasPrefix(name, "scroll") })
}

// isHandle finds a small part of a web page that takes the keyboard and has no role, as a slider's knob.
func (f facts) isHandle() bool {
	const largest = 48
	return f.role.portable() == platform.RoleGroup && f.states.has(stateFocusable) && max(f.extents.Dx(), f.extents.Dy()) <= largest
}

// withoutBullet drops what a list puts before an item, from the item's name and from a text of its own.
func withoutBullet(name string) string {
	for _, bullet := range []string{"•", "◦", "▪"} {
		if rest, has := strings.CutPrefix(name, bullet); has && (rest == "" || rest[0] == ' ') {
			return strings.TrimSpace(rest)
		}
	}
	return name
}

// plainClass fits the classes that an author gives a thing, such as "fa fa-trash", and neither a hash nor a string of styles.
var plainClass = regexp.MustCompile(`^[A-Za-z_-]{2,30}( [A-Za-z_-]{2,30}){0,2}$`)

// idIn returns a page's id for an element. Of an icon with no name or id, the class is all that tells what it is for.
func idIn(attributes map[string]string, name string) string {
	if class := strings.TrimSpace(attributes["class"]); name == "" && plainClass.MatchString(class) {
		return cmp.Or(attributes["id"], class)
	}
	return attributes["id"]
}

// detailFromMarkup is for a part of a web page whose role says nothing, and that may take input all the same.
func (n node) detailFromMarkup(ctx context.Context, f facts, e *platform.Element) {
	if f.isHandle() {
		e.State |= platform.Clickable
	}
	if !e.State.Has(platform.Clickable) && !f.scrolls() {
		return
	}
	attributes := n.attributes(ctx)
	if e.ID = idIn(attributes, e.Name); attributes["tag"] == "body" || attributes["tag"] == "html" { // it listens for the whole page
		e.State &^= platform.Clickable
	}
}

// inferFromMarkup gives a part of a web page what its role leaves unsaid, once its children are known.
func (b *branch) inferFromMarkup(f facts) {
	if b.Role == platform.RoleItem || f.role == roleStatic {
		b.Name = withoutBullet(b.Name)
	}
	if f.role == roleWebDocument && f.states.has(stateBusy) {
		b.State |= platform.Loading
	}
	if f.scrolls() && f.role != roleWebDocument {
		if b.State |= platform.Overflows; b.Role == platform.RoleGroup {
			b.Role = platform.RoleDocument
		}
	}
	if b.Role != platform.RoleList || !b.State.Has(platform.Clickable) {
		return
	}
	for _, child := range b.children { // one listener serves them all
		if child != nil && child.Role == platform.RoleItem {
			child.State |= platform.Clickable
		}
	}
}
