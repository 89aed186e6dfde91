//go:build windows

package uia

import (
	"cmp"
	"context"
	"image"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/sheet"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/controls"
)

// Limits of one Read. Past them it fails, for half a list would pass for the whole.
const (
	readDeadline = 30 * time.Second
	maxReadNodes = 50_000
	maxReadText  = 1 << 20
)

// Read implements [platform.Accessibility].
func (c *Client) Read(ctx context.Context, e platform.Element, cells string) (string, error) {
	if e.Role == platform.RolePassword {
		return "", fault.New(fault.HardDenied, "a password field is never read")
	}
	if e.Role == platform.RoleWindow { // whose reference is its handle, whichever way its tree is read
		text, err := com.Do(ctx, c.apartment, uint64(e.Window), readDeadline+grace, func(s *session) (string, error) { return s.readWindow(e.Window) })
		if text != "" || fault.CodeOf(err) != "" || ctx.Err() != nil {
			return text, err
		}
	}
	if control, ok := controls.Of(e); ok {
		return control.Read()
	}
	return ask(ctx, c, e, readDeadline, func(s *session, found element) (string, error) {
		r := &reader{session: s}
		if e.Role == platform.RoleSheet {
			rows, err := r.readSheet(found, cells)
			return sheet.Join(rows), err
		}
		text := r.read(found, 0)
		return text, r.failure()
	})
}

func (s *session) readWindow(id platform.WindowID) (string, error) {
	root := element{s.automation.Get(abi.ElementFromHandle, uintptr(id))}
	defer root.Release()
	s.until = time.Now().Add(readDeadline)
	r := &reader{session: s}
	text := r.readParts(root, "\n", 0)
	return text, r.failure()
}

// A reader collects the text of a subtree, whether it shows or not.
type reader struct {
	*session
	visited    int
	overflowed bool
}

func (r *reader) afford(nodes int) bool {
	r.visited += nodes
	r.overflowed = r.overflowed || r.visited > maxReadNodes || r.isLate()
	return !r.overflowed
}

func (r *reader) failure() error {
	if !r.overflowed {
		return nil
	}
	return fault.New(fault.Unsupported, "there is too much to read at once: the limit is %d cells or rows, %d characters and %s",
		maxReadNodes, maxReadText, readDeadline)
}

func (r *reader) read(e element, depth int) string {
	role := e.role()
	switch {
	case role == platform.RolePassword || role == platform.RoleScrollbar || e.controlType() == abi.TitleBar || depth > maxDepth:
		return ""
	case role == platform.RoleTextbox:
		return r.readText(e)
	case e.is(abi.HasGrid) && role == platform.RoleTable:
		return r.readGrid(e, depth)
	}
	if value := e.value(role); value != "" || role == platform.RoleCombobox {
		return value
	}
	if e.isLeaf(role) {
		return e.name()
	}
	return cmp.Or(r.readParts(e, separatorIn(role), depth), e.name())
}

func separatorIn(role platform.Role) string {
	switch role {
	case platform.RoleRow, platform.RoleItem: // a row of Explorer's is an item
		return "\t"
	case platform.RoleCell, platform.RoleHeader, platform.RoleText, platform.RoleLink, platform.RoleButton:
		return " "
	}
	return "\n"
}

func (r *reader) readParts(e element, separator string, depth int) string {
	children := r.children(e, r.everything)
	defer releaseAll(children)
	var parts []string
	if e.controlType() == abi.TreeItem { // whose children are other items
		parts, separator = []string{e.name()}, "\n"
	}
	for _, child := range children {
		if handle := child.handle(); !r.afford(1) || handle != 0 && handle == handle.Root() {
			continue
		}
		if part := r.read(child, depth+1); strings.TrimSpace(part) != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, separator)
}

func (r *reader) readText(e element) (text string) {
	if e.has(abi.IsReadOnly) && e.controlType() != abi.Document || !e.is(abi.HasText) {
		text = e.value(platform.RoleTextbox)
	} else {
		pattern := e.pattern(abi.TextPattern)
		defer pattern.Release()
		whole := pattern.Get(abi.TextWhole)
		defer whole.Release()
		text = textOf(whole, 2*maxReadText+1) // since a character or a line's end may be two units
	}
	r.overflowed = r.overflowed || utf8.RuneCountInString(text) > maxReadText
	return text
}

// readGrid also gets the rows that an app makes only when they are asked for.
func (r *reader) readGrid(e element, depth int) string {
	grid := e.pattern(abi.GridPattern)
	defer grid.Release()
	area := image.Rect(0, 0, max(0, grid.Int(abi.GridColumns)), max(0, grid.Int(abi.GridRows)))
	return sheet.Join(r.readCells(grid, area, func(cell element) string {
		cached := element{cell.Get(abi.Refresh, r.request.Address())}
		defer cached.Release()
		return r.read(cached, depth+1)
	}))
}

func (r *reader) readSheet(e element, cells string) ([][]string, error) {
	grid := e.pattern(abi.GridPattern)
	defer grid.Release()
	probe := element{grid.Get(abi.GridCell, 1, 1)} // since the headings may count as a row and a column
	defer probe.Release()
	probed, ok := sheet.ParseCellName(address(probe.current(abi.Name)))
	if !ok {
		return nil, fault.New(fault.Unsupported, "the cells of this sheet cannot be read by their addresses")
	}
	return sheet.Read(cells, func(area image.Rectangle) ([][]string, error) {
		rows := r.readCells(grid, area.Add(image.Pt(1, 1).Sub(probed)), func(cell element) string { return cell.current(abi.Value) })
		return rows, r.failure()
	})
}

func (r *reader) readCells(grid *com.Object, area image.Rectangle, read func(element) string) (rows [][]string) {
	if area.Empty() || !r.afford(area.Dx()*area.Dy()) {
		return nil
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := make([]string, area.Dx())
		for x := 0; x < len(row) && r.afford(0); x++ {
			cell := element{grid.Get(abi.GridCell, uintptr(y), uintptr(area.Min.X+x))}
			row[x] = read(cell)
			cell.Release()
		}
		rows = append(rows, row)
	}
	return rows
}
