package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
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
		if len(row) < len(c.Header) { // its last cells are empty
			row = append(row, make([]string, len(c.Header)-len(row))...)
		}
		for _, step := range c.Steps {
			cues = append(cues, Cue{Step: step, Number: c.Number, Row: i + 1, cells: cellsOf(row)})
		}
	}
	return cues, nil
}

// foldRows makes a for_each of the steps that do the same with every row of a table, from the first that could.
func (c *compiler) foldRows() {
	for name, from := range c.readAt {
		rows := rowsOf(c.kept[name])
		if !c.fold(name, from+1, nil, rows) && len(rows) > 0 {
			c.fold(name, from+1, rows[0], rows[1:])
		}
	}
}

func (c *compiler) fold(name string, from int, header []string, rows [][]string) bool {
	for start := from; len(rows) > 1 && start < len(c.drafts); start++ {
		for period := 1; start+period*len(rows) <= len(c.drafts); period++ {
			block := c.drafts[start : start+period*len(rows)]
			if body := c.bodyOf(block, rows); body != nil {
				// The block keeps its length, so that the places of reads stay right.
				for i := range block {
					block[i].isFolded = true
				}
				block[0].Step, block[0].isFolded = Step{Rows: name, Header: header, Steps: body}, false
				c.used[name] = true
				c.unsaid = append(c.unsaid, slices.Concat(rows...)...)
				return true
			}
		}
	}
	return false
}

// bodyOf returns the steps that give a block when they are taken for each row, or nil.
func (c *compiler) bodyOf(block []draft, rows [][]string) (body []Step) {
	period, usesRow := len(block)/len(rows), false
	for at := range period {
		step, found := c.sameForAll(block[at:], period, rows)
		if !found {
			return nil
		}
		body, usesRow = append(body, step), usesRow || len(namesIn(step.Text+step.Target.Name+step.Target.Near)) > 0
	}
	if !usesRow {
		return nil
	}
	return body
}

// sameForAll tries each row's step as the pattern, since in one row two columns may be equal.
func (c *compiler) sameForAll(block []draft, period int, rows [][]string) (Step, bool) {
	for i, row := range rows {
		d := block[i*period]
		if d.Model != "" || d.Rows != "" || d.isFolded || d.move == nil || d.Verb == action.Read {
			return Step{}, false
		}
		byCells := func(template string) string { return abstract(template, cellsOf(row)) }
		step := d.rewritten(byCells, byCells)
		if isField(d.move.At) || d.move.At != nil && d.move.At.IsButton() && !d.Spell {
			step.Target.Name = d.Target.Name
		}
		step.Place = d.Place
		forAll := func(fits func(d draft, bound Step) bool, of Step) bool {
			for j, row := range rows {
				if other := block[j*period]; other.move == nil || !fits(other, of.bound(cellsOf(row))) {
					return false
				}
			}
			return true
		}
		if !forAll(func(d draft, bound Step) bool { return d.Action == bound.Action && d.Follows == bound.Follows }, step) {
			continue
		}
		step.Before = only(step.Before, func(fact Fact) bool {
			return forAll(func(d draft, s Step) bool { return allHold(s.Before, d.move.Before, nil) }, Step{Before: []Fact{fact}})
		})
		step.After = only(step.After, func(fact Fact) bool {
			return forAll(func(d draft, s Step) bool { return allHold(s.After, d.after, d.move.Before) }, Step{After: []Fact{fact}})
		})
		return step, true
	}
	return Step{}, false
}
