package atspi

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/sheet"
)

// Limits of one Read. Past them it fails, for half a list would pass for the whole.
const (
	readDeadline = 30 * time.Second
	maxReadNodes = 50_000
	maxReadText  = 1 << 20
)

func errTooMuch() error {
	return fault.New(fault.Unsupported, "there is too much to read at once: the limit is %d cells or rows, %d characters and %s",
		maxReadNodes, maxReadText, readDeadline)
}

// Read implements [platform.Accessibility].
func (c *Client) Read(ctx context.Context, e platform.Element, cells string) (string, error) {
	if e.Role == platform.RolePassword {
		return "", fault.New(fault.HardDenied, "a password field is never read")
	}
	ref, cell, isCell := strings.Cut(e.Ref, "#")
	e.Ref, cells = ref, cmp.Or(cells, cell)
	n, err := c.nodeOf(e)
	if err != nil {
		return "", err
	}
	limited, cancel := context.WithTimeout(ctx, readDeadline)
	defer cancel()
	var r reader
	var text string
	if isCell || e.Role == platform.RoleSheet {
		var rows [][]string
		rows, err = sheet.Read(cells, func(area image.Rectangle) ([][]string, error) { return readCells(limited, n, area) })
		text = sheet.Join(rows)
	} else {
		text = r.read(limited, n, 0)
	}
	if ctx.Err() == nil && (limited.Err() != nil || r.overflowed.Load()) {
		return "", errTooMuch()
	}
	return text, cmp.Or(ctx.Err(), err)
}

// A reader collects the text of a subtree, whether it shows or not.
type reader struct {
	visited    atomic.Int64
	overflowed atomic.Bool
}

func (r *reader) afford(nodes int) bool {
	if r.visited.Add(int64(nodes)) > maxReadNodes {
		r.overflowed.Store(true)
	}
	return !r.overflowed.Load()
}

func (r *reader) read(ctx context.Context, n node, depth int) string {
	if depth > maxDepth {
		r.overflowed.Store(true)
	}
	if !n.exists() || r.overflowed.Load() {
		return ""
	}
	f := n.facts(ctx, n.states(ctx))
	role := f.role.portable()
	switch {
	case role == platform.RolePassword || role == platform.RoleScrollbar:
		return ""
	case role == platform.RoleCombobox || role == platform.RoleSlider:
		return n.value(ctx, f)
	case f.interfaces.has("Table"):
		return r.readTable(ctx, n, depth)
	case f.interfaces.has("Text") && (f.childCount == 0 || role == platform.RoleTextbox || role == platform.RoleSpinner):
		text := n.text(ctx, 0, maxReadText+1)
		if utf8.RuneCountInString(text) > maxReadText {
			r.overflowed.Store(true)
		}
		if text != "" || role == platform.RoleTextbox {
			return text
		}
	case !r.afford(f.childCount):
		return ""
	}
	var parts []string
	for batch := range slices.Chunk(n.children(ctx), maxChildren) {
		parts = append(parts, gather(batch, func(child node) string { return r.read(ctx, child, depth+1) })...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	return cmp.Or(strings.Join(parts, separatorIn(role)), cleanName(f.name, n.app.toolkit))
}

func separatorIn(role platform.Role) string {
	switch role {
	case platform.RoleRow:
		return "\t"
	case platform.RoleItem, platform.RoleCell, platform.RoleHeader, platform.RoleText, platform.RoleLink, platform.RoleButton:
		return " "
	}
	return "\n"
}

func (r *reader) readTable(ctx context.Context, table node, depth int) string {
	size := table.tableSize(ctx)
	if size.X <= 0 || !r.afford(size.X*size.Y) {
		return ""
	}
	var rows [][]string
	for batch := range slices.Chunk(grid(span(0, size.Y), span(0, size.X)), 20*size.X) {
		texts := gather(batch, func(at image.Point) string { return r.read(ctx, table.cell(ctx, at), depth+1) })
		rows = slices.AppendSeq(rows, slices.Chunk(texts, size.X))
	}
	return sheet.Join(rows)
}
