package atspi

import (
	"context"
	"image"
	"slices"
	"sort"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/sheet"
)

const (
	// maxChildren is the most children that are asked one by one whether they show.
	maxChildren = 500
	// maxLines bounds the rows, or the columns, that are measured in search of the last in sight.
	maxLines = 400
)

// childrenInSight never fetches all of a large family: a table may claim two billion.
func (w *walk) childrenInSight(ctx context.Context, n node, f facts, l layer) (children []node) {
	switch {
	case 0 < f.childCount && f.childCount <= maxChildren:
		return n.children(ctx)
	case f.interfaces.has("Table") && n.app.toolkit != browser:
		rows, columns := linesInSight(ctx, n, l)
		children = gather(columns, func(column track) node {
			return n.at(call[address](ctx, n, "Table.GetColumnHeader", int32(column.index)))
		})
		children = append(children, gather(grid(indexesOf(rows), indexesOf(columns)), func(at image.Point) node { return n.cell(ctx, at) })...)
	default:
		w.skipped.Store(true)
		children = gather(indexesInSight(ctx, n, f.childCount, l), func(i int) node { return n.child(ctx, i) })
	}
	return slices.DeleteFunc(children, func(child node) bool { return !child.exists() })
}

// indexesInSight assumes that children run down the page. It adds the first and
// last few, which is where a heading or a button stays put.
func indexesInSight(ctx context.Context, n node, count int, l layer) []int {
	const ends = 20
	box := func(i int) image.Rectangle { return l.toScreen(n.child(ctx, i).extents(ctx)) }
	first := sort.Search(count, func(i int) bool { return box(i).Max.Y > l.clip.Min.Y+1 })
	end := first + sort.Search(min(count-first, maxChildren), func(i int) bool { return box(first+i).Min.Y >= l.clip.Max.Y })
	indexes := slices.Concat(span(0, min(ends, count)), span(first, end), span(max(0, count-ends), count))
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// cell takes a column as X and a row as Y.
func (n node) cell(ctx context.Context, at image.Point) node {
	return n.at(call[address](ctx, n, "Table.GetAccessibleAt", int32(at.Y), int32(at.X)))
}

func (n node) tableSize(ctx context.Context) image.Point {
	return image.Pt(int(property[int32](ctx, n, "Table", "NColumns")), int(property[int32](ctx, n, "Table", "NRows")))
}

func grid(rows, columns []int) (cells []image.Point) {
	for _, row := range rows {
		for _, column := range columns {
			cells = append(cells, image.Pt(column, row))
		}
	}
	return cells
}

// A track is a row or a column, and where on the screen its first cell in sight starts and ends.
type track struct{ index, start, end int }

func indexesOf(tracks []track) (indexes []int) {
	for _, t := range tracks {
		indexes = append(indexes, t.index)
	}
	return indexes
}

// linesInSight finds a table's first cell in sight by a hit test, and measures on from there.
func linesInSight(ctx context.Context, table node, l layer) (rows, columns []track) {
	first, size := firstCellInSight(ctx, table, l), table.tableSize(ctx)
	together(
		func() {
			rows = measureLines(first.Y, size.Y, l.clip.Max.Y, func(row int) (int, int) {
				box := l.toScreen(table.cell(ctx, image.Pt(first.X, row)).extents(ctx))
				return box.Min.Y, box.Max.Y
			})
		},
		func() {
			columns = measureLines(first.X, size.X, l.clip.Max.X, func(column int) (int, int) {
				box := l.toScreen(table.cell(ctx, image.Pt(column, first.Y)).extents(ctx))
				return box.Min.X, box.Max.X
			})
		},
	)
	return rows, columns
}

func firstCellInSight(ctx context.Context, table node, l layer) image.Point {
	for down := 3; down < 80; down += 12 { // past the headers
		for _, across := range []int{3, 60} {
			at := l.fromScreen(l.clip.Min.Add(image.Pt(across, down)))
			hit := table.at(call[address](ctx, table, "Component.GetAccessibleAtPoint", int32(at.X), int32(at.Y), table.coordinates()))
			if hit.role(ctx).portable() == platform.RoleCell {
				if cell, ok := sheet.ParseCellName(hit.name(ctx)); ok && table.parent(ctx).role(ctx) == roleSpreadsheet {
					return cell // far down a sheet, the index overflows
				}
				index := hit.indexInParent(ctx)
				return image.Pt(max(0, int(call[int32](ctx, table, "Table.GetColumnAtIndex", index))),
					max(0, int(call[int32](ctx, table, "Table.GetRowAtIndex", index))))
			}
		}
	}
	return image.Point{}
}

// measureLines returns the lines from first on that have a size, up to the one that reaches edge.
func measureLines(first, count, edge int, measure func(line int) (start, end int)) (lines []track) {
	const batch = 16
	for from := first; from < min(count, first+maxLines); from += batch {
		measured := gather(span(from, min(count, from+batch)), func(index int) track {
			start, end := measure(index)
			return track{index, start, end}
		})
		for _, t := range measured {
			if t.end > t.start && t.start < edge {
				lines = append(lines, t)
			}
			if t.end >= edge {
				return lines
			}
		}
	}
	return lines
}
