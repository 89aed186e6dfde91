package atspi

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/sheet"
)

const maxCellText = 1000

// sheetCells returns the cells in sight, named by address. There are hundreds,
// so each is asked for as little as will do.
func sheetCells(ctx context.Context, table node, l layer) []*branch {
	rows, columns := linesInSight(ctx, table, l)
	isPlainGrid := abut(rows) && abut(columns)
	return gather(grid(span(0, len(rows)), span(0, len(columns))), func(place image.Point) *branch {
		row, column := rows[place.Y], columns[place.X]
		at := image.Pt(column.index, row.index)
		cell := table.cell(ctx, at)
		if !cell.exists() {
			return nil
		}
		// A cell object lives for one call, so its reference is its place.
		b := &branch{Element: platform.Element{
			Ref: table.ref() + "#" + sheet.CellName(at), Window: l.window.ID, Role: platform.RoleCell, Name: sheet.CellName(at),
		}}
		together(
			func() { b.Value = cell.text(ctx, 0, maxCellText) },
			func() { b.State = cell.states(ctx).portable() & (platform.Focused | platform.Editable) },
		)
		if b.Value != "" || b.State.Has(platform.Focused) {
			b.State |= platform.Clickable
		}
		if isPlainGrid && !b.State.Has(platform.Clickable) { // if it is merged, this is a part of it
			b.Bounds = image.Rect(column.start, row.start, column.end, row.end).Intersect(l.clip)
		} else {
			b.Bounds = l.toScreen(cell.extents(ctx)).Intersect(l.clip)
		}
		return b
	})
}

// abut reports whether each track starts where the last has ended, which it does not if a merged cell was measured.
func abut(tracks []track) bool {
	for i := 1; i < len(tracks); i++ {
		if gap := tracks[i].start - tracks[i-1].end; gap < -1 || gap > 1 {
			return false
		}
	}
	return true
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
