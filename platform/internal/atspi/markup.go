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

// plainClass fits the classes that an author gives a thing, such as "fa fa-trash", and neither a hash nor a string of styles.
var plainClass = regexp.MustCompile(`^[A-Za-z_-]{2,30}( [A-Za-z_-]{2,30}){0,2}$`)

// markupID returns a page's id for an element. Of an icon with no name or id, the class is all that tells what it is for.
func (n node) markupID(ctx context.Context, name string) string {
	attributes := call[map[string]string](ctx, n, "Accessible.GetAttributes")
	if class := strings.TrimSpace(attributes["class"]); name == "" && plainClass.MatchString(class) {
		return cmp.Or(attributes["id"], class)
	}
	return attributes["id"]
}

// inferFromMarkup gives a part of a web page what its role leaves unsaid, once its children are known.
func (b *branch) inferFromMarkup(f facts) {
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
