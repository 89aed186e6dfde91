package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
)

const maxRows = 10_000

func rowsOf(table string) (rows [][]string) {
	for line := range strings.SplitSeq(table, "\n") {
		if cells := strings.Split(line, "\t"); strings.TrimSpace(line) != "" {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			rows = append(rows, cells)
		}
	}
	for i, row := range rows { // a row's last cells may be empty
		rows[i] = append(row, make([]string, max(0, len(rows[0])-len(row)))...)
	}
	return rows
}

// cellsOf names each cell by its column, from 1.
func cellsOf(row []string) map[string]string {
	cells := map[string]string{}
	for i, cell := range row {
		cells[fmt.Sprint("row.", i+1)] = cell
	}
	return cells
}

// forEachRow returns the steps of a for_each for all the rows that were read this time.
func (c Cue) forEachRow(read map[string]string) (cues []Cue, err error) {
	table, isRead := read[c.Rows]
	rows := rowsOf(table)
	switch {
	case !isRead || len(rows) > maxRows:
		return nil, fault.New(fault.Unsupported, "it needs a table of %d rows at most", maxRows)
	case c.Header != nil && (len(rows) == 0 || !slices.Equal(rows[0], c.Header)):
		return nil, fault.New(fault.Unsupported, "the table's first line is not %q", c.Header)
	case c.Header != nil:
		rows = rows[1:]
	}
	for i, row := range rows {
		for _, step := range c.Steps {
			cues = append(cues, Cue{Step: step, Number: c.Number, Row: i + 1, cells: cellsOf(row)})
		}
	}
	return cues, nil
}
