package atspi

import (
	"context"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

const maxCellText = 1000

// sheetCells returns the cells in sight, named by address. There are hundreds,
// so each is asked for as little as will do.
func sheetCells(ctx context.Context, sheet node, l layer) []*branch {
	return gather(grid(linesInSight(ctx, sheet, l)), func(at image.Point) *branch {
		cell := sheet.cell(ctx, at)
		if !cell.exists() {
			return nil
		}
		// A cell object lives for one call, so its reference is its place.
		b := &branch{Element: platform.Element{
			Ref: sheet.ref() + "#" + cellName(at), Window: l.window.ID, Role: platform.RoleCell, Name: cellName(at),
		}}
		together(
			func() { b.Value = cell.text(ctx, 0, maxCellText) },
			func() { b.Bounds = l.toScreen(cell.extents(ctx)).Intersect(l.clip) },
			func() { b.State = cell.states(ctx).portable() & (platform.Focused | platform.Editable) },
		)
		if b.Value != "" || b.State.Has(platform.Focused) {
			b.State |= platform.Clickable
		}
		return b
	})
}

// placeCellEditor moves the editor of a cell onto that cell. Calc reports it somewhere else.
func placeCellEditor(document *branch) {
	var edited, editor *branch
	document.each(func(b *branch) {
		switch {
		case b.Role == platform.RoleCell && b.State.Has(platform.Focused):
			edited = b
		case b.Role == platform.RoleTextbox && b.State.Has(platform.Focused):
			editor = b
		}
	})
	if edited != nil && editor != nil {
		editor.Name, editor.Bounds = edited.Name+", being edited", edited.Bounds
	}
}

// readSheet reads a range, or from A1 until a stretch of empty rows and columns.
func readSheet(ctx context.Context, sheet node, cells string) ([][]string, error) {
	const gap = 5
	if cells != "" {
		area, ok := parseRange(cells)
		if !ok {
			return nil, fault.New(fault.Unsupported, "%q is not a range of cells, such as A1:C9", cells)
		}
		return readCells(ctx, sheet, area)
	}
	area := image.Rect(0, 0, 2*gap, 8*gap)
	for {
		rows, err := readCells(ctx, sheet, area)
		if err != nil {
			return nil, err
		}
		filled := filledSize(rows)
		grown := area
		if filled.X > area.Dx()-gap {
			grown.Max.X += 2 * gap
		}
		if filled.Y > area.Dy()-gap {
			grown.Max.Y *= 2
		}
		if grown == area {
			for i := range rows {
				rows[i] = rows[i][:filled.X]
			}
			return rows[:filled.Y], nil
		}
		area = grown
	}
}

func filledSize(rows [][]string) (size image.Point) {
	for y, row := range rows {
		for x, text := range row {
			if text != "" {
				size = image.Pt(max(size.X, x+1), y+1)
			}
		}
	}
	return size
}

func readCells(ctx context.Context, table node, area image.Rectangle) (rows [][]string, err error) {
	if area.Dx()*area.Dy() > maxReadNodes {
		return nil, errTooMuch()
	}
	for batch := range slices.Chunk(grid(span(area.Min.Y, area.Max.Y), span(area.Min.X, area.Max.X)), 20*area.Dx()) {
		texts := gather(batch, func(at image.Point) string { return table.cell(ctx, at).text(ctx, 0, maxCellText) })
		rows = slices.AppendSeq(rows, slices.Chunk(texts, area.Dx()))
	}
	return rows, nil
}

func cellName(at image.Point) string {
	letters := ""
	for column := at.X + 1; column > 0; column = (column - 1) / 26 {
		letters = string(rune('A'+(column-1)%26)) + letters
	}
	return letters + strconv.Itoa(at.Y+1)
}

var cellPattern = regexp.MustCompile(`^([A-Z]{1,3})([1-9][0-9]{0,6})$`)

func parseCellName(name string) (at image.Point, ok bool) {
	parts := cellPattern.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(name)))
	if parts == nil {
		return at, false
	}
	for _, letter := range parts[1] {
		at.X = at.X*26 + int(letter-'A') + 1
	}
	at.Y, _ = strconv.Atoi(parts[2])
	return at.Sub(image.Pt(1, 1)), true
}

func parseRange(cells string) (area image.Rectangle, ok bool) {
	for name := range strings.SplitSeq(cells, ":") {
		at, ok := parseCellName(name)
		if !ok {
			return area, false
		}
		area = area.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
	}
	return area, true
}
