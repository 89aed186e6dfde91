package atspi

import (
	"context"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
)

// Shortcuts implements [platform.Accessibility].
func (c *Client) Shortcuts(ctx context.Context, e platform.Element) []platform.Chord {
	n, err := c.nodeOf(e)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	binding := call[string](ctx, n, "Action.GetKeyBinding", int32(0))
	if n.app.toolkit == browser {
		binding += ";" + strings.ReplaceAll(n.attribute(ctx, "keyshortcuts"), " ", ";")
	}
	return parseBinding(binding)
}

// parseBinding reads GTK's "d;<Alt>e:d;<Primary>d" and Qt's "Ctrl+D". It drops
// the middle of GTK's three, which is the way through the menus.
func parseBinding(binding string) (chords []platform.Chord) {
	plain := strings.NewReplacer("<Primary>", "ctrl+", "<", "", ">", "+")
	for written := range strings.SplitSeq(binding, ";") {
		if chord, err := platform.ParseChord(plain.Replace(written)); err == nil {
			chords = append(chords, chord)
		}
	}
	return chords
}

// Submitter implements [platform.Accessibility].
func (c *Client) Submitter(ctx context.Context, field platform.Element) (platform.Element, bool) {
	n, err := c.nodeOf(field)
	if err != nil || n.app.toolkit != browser {
		return platform.Element{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	for _, around := range n.upToPage(ctx) {
		if around.attribute(ctx, "tag") != "form" {
			continue
		}
		if button := defaultUnder(ctx, around, 0); button.exists() {
			return platform.Element{Ref: button.ref(), Parent: -1, Role: platform.RoleButton, Name: button.name(ctx), ID: button.id(ctx, button.name(ctx))}, true
		}
	}
	return platform.Element{}, false
}

func defaultUnder(ctx context.Context, n node, depth int) node {
	if n.states(ctx).has(stateDefault) {
		return n
	}
	if depth > maxDepth || n.role(ctx) == roleComboBox || n.childCount(ctx) > maxNodes {
		return node{}
	}
	found := gather(n.children(ctx), func(child node) node { return defaultUnder(ctx, child, depth+1) })
	return append(slices.DeleteFunc(found, func(n node) bool { return !n.exists() }), node{})[0]
}
