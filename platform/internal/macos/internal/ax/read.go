package ax

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// Limits of one Read. Past them it fails, for half a list would pass for the whole.
const (
	readDeadline = 30 * time.Second
	maxReadNodes = 50_000
	maxReadText  = 1 << 20
)

// Read implements [platform.Accessibility]. No app has its cells under their addresses.
func (c *Client) Read(ctx context.Context, e platform.Element, cells string) (string, error) {
	switch {
	case e.Role == platform.RolePassword:
		return "", fault.New(fault.HardDenied, "a password field is never read")
	case cells != "":
		return "", fault.New(fault.Unsupported, "on macOS, cells cannot be read by their address")
	}
	limited, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	q := c.query(limited)
	defer q.Close()
	found, err := c.find(q, e)
	if err != nil {
		return "", err
	}
	var r reader
	text := r.read(found.facts(), 0)
	if ctx.Err() == nil && (limited.Err() != nil || r.hasOverflowed) {
		return "", fault.New(fault.Unsupported, "there is too much to read at once: the limit is %d elements, %d bytes and %s", maxReadNodes, maxReadText, readDeadline)
	}
	if err := q.err(); err != nil {
		return "", err
	}
	return text, nil
}

// A reader collects the text of a subtree, whether it shows or not.
type reader struct {
	nodes, bytes  int
	hasOverflowed bool
}

func (r *reader) afford(nodes, bytes int) bool {
	r.nodes, r.bytes = r.nodes+nodes, r.bytes+bytes
	r.hasOverflowed = r.hasOverflowed || r.nodes > maxReadNodes || r.bytes > maxReadText
	return !r.hasOverflowed
}

func (r *reader) read(f facts, depth int) string {
	switch f.portable {
	case platform.RolePassword, platform.RoleScrollbar:
		return ""
	case platform.RoleText, platform.RoleTextbox, platform.RoleCombobox, platform.RoleSlider, platform.RoleSpinner:
		text := written(f.get("AXValue"), maxReadText+1)
		if r.afford(0, len(text)); f.portable == platform.RoleText {
			return cmp.Or(text, f.ownName())
		}
		return text
	}
	if depth > maxDepth {
		r.hasOverflowed = true
	}
	attribute := f.contents()
	count := f.count(attribute)
	if count == 0 || !r.afford(count, 0) {
		return f.ownName()
	}
	var parts []string
	for _, child := range f.list(attribute, count) {
		// A closed menu is no part of the text of its button.
		if about := child.facts(); !about.isNoise() && (about.kind != "AXMenu" || depth == 0) && !r.hasOverflowed {
			parts = append(parts, r.read(about, depth+1))
		}
	}
	return cmp.Or(join(f.portable, parts), f.ownName())
}

// contents is the attribute that lists what an element holds.
func (f facts) contents() string {
	if f.portable == platform.RoleTable && f.count("AXRows") > 0 {
		return "AXRows"
	}
	return "AXChildren"
}

func join(role platform.Role, parts []string) string {
	if role == platform.RoleRow { // an empty cell keeps its column
		for i, part := range parts {
			parts[i] = strings.NewReplacer("\t", " ", "\n", " ").Replace(part)
		}
		return strings.Join(parts, "\t")
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	if slices.Contains([]platform.Role{platform.RoleCell, platform.RoleHeader, platform.RoleLink, platform.RoleButton}, role) {
		return strings.Join(parts, " ")
	}
	return strings.Join(parts, "\n")
}
