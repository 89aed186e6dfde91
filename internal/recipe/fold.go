package recipe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
)

// longestBody bounds the steps for one row.
const longestBody = 40

// foldRows makes a for_each of the steps that do the same with every row of a table that was read.
func (c *compiler) foldRows() {
	for _, name := range slices.Sorted(maps.Keys(c.readAt)) {
		rows := rowsOf(c.kept[name])
		if !c.fold(name, nil, rows) && len(rows) > 0 {
			c.fold(name, rows[0], rows[1:])
		}
	}
}

func (c *compiler) fold(name string, header []string, rows [][]string) bool {
	for start := c.readAt[name] + 1; len(rows) > 1 && start < len(c.drafts); start++ {
		for length := 1; length <= longestBody && start+length < len(c.drafts) && c.drafts[start+length-1].isFoldable(); length++ {
			body, end := c.bodyOf(start, length, rows)
			if body == nil || c.mayFilter(body, header, rows) {
				continue
			}
			for i := start + 1; i < end; i++ { // they stay, so that the places of reads are still right
				c.drafts[i].isFolded = true
			}
			c.drafts[start].Step = Step{Rows: name, Header: header, Steps: body}
			c.used[name], c.unsaid = true, append(c.unsaid, slices.Concat(rows...)...)
			return true
		}
	}
	return false
}

// mayFilter reports whether the task could mean only some rows, although this time that was all of them.
func (c *compiler) mayFilter(body []Step, header []string, rows [][]string) bool {
	var written string
	for _, s := range body {
		written += s.entered() + "\n" + s.Target.Name + "\n" + s.Target.Near + "\n"
	}
	task := abstract(escape(c.Text), c.Folders)
	for column, name := range header {
		if mentions(task, name) && !strings.Contains(written, ref(fmt.Sprint("row.", column+1))) {
			return true
		}
	}
	isUnused := func(text string) bool { return mentions(task, text) && !mentions(written, text) }
	return mentionsAny(c.wording(), slices.Concat(conditionalWords, restrictingWords)) || slices.ContainsFunc(slices.Concat(rows[0], figure.FindAllString(task, -1)), isUnused)
}

// onlyLooks is true of a draft by which the model checks its work, or brings a row into sight.
func (c *compiler) onlyLooks(d draft) bool {
	return d.Verb == action.Scroll || d.Verb == action.Read && !c.used[d.As]
}

func (d draft) isFoldable() bool {
	return d.move != nil && d.Model == "" && d.Rows == "" && !d.isFolded && d.Verb != action.Read
}

// bodyOf takes some drafts for the first row's. It returns their pattern and where the last row's end, or nil if a row was treated otherwise.
func (c *compiler) bodyOf(start, length int, rows [][]string) (body []Step, end int) {
	readings := make([][]Step, length)
	for i := range readings {
		readings[i] = c.drafts[start+i].readings(rows[0])
	}
	end = start
	for _, row := range rows {
		for i := range readings {
			for end < len(c.drafts) && c.onlyLooks(c.drafts[end]) {
				end++
			}
			taken := false
			if readings[i], taken = c.narrowed(readings[i], end, cellsOf(row)); len(readings[i]) == 0 {
				return nil, 0
			}
			if taken {
				end++
			}
		}
	}
	for _, left := range readings {
		body = append(body, left[0])
	}
	usesRow := func(s Step) bool { return len(namesIn(s.Text+s.Target.Name+s.Target.Near)) > 0 }
	if !slices.ContainsFunc(body, usesRow) {
		return nil, 0
	}
	return body, end
}

// readings are the ways in which a step could be made of a row. Where cells are equal, either may have been meant, or none.
func (d draft) readings(row []string) (steps []Step) {
	cells := cellsOf(row)
	choices := []map[string]string{cells}
	for _, name := range slices.Sorted(maps.Keys(cells)) {
		others := maps.Clone(cells)
		delete(others, name)
		choices = append(choices, others)
	}
	for _, values := range append(choices, nil) {
		byCells := func(template string) string { return abstract(template, values) }
		step := d.rewritten(byCells, byCells)
		step.Place, step.After = d.Place, generalFacts(d.After, byCells)
		if !d.Spell && !isRowItself(d.Target.Role) && d.move.At != nil && isField(d.move.At) {
			step.Target.Name = d.Target.Name
		}
		if !slices.ContainsFunc(steps, func(s Step) bool { return s.Action == step.Action }) {
			steps = append(steps, step)
		}
	}
	return steps
}

// narrowed keeps the readings that give a draft for a row, and of their facts, those that hold of it. A step for an empty cell may be left out.
func (c *compiler) narrowed(readings []Step, at int, cells map[string]string) (left []Step, taken bool) {
	for _, s := range readings {
		if at >= len(c.drafts) || c.drafts[at].isFolded {
			break
		}
		d, bound := c.drafts[at], s.bound(cells)
		d.Text, bound.Text = strings.TrimRight(d.Text, "\t"), strings.TrimRight(bound.Text, "\t")
		if !d.doesSame(bound) || d.Model != "" || d.Follows != bound.Follows {
			continue
		}
		if d.move == nil { // it was skipped as done
			left = append(left, s)
			continue
		}
		s.Before = only(s.Before, func(fact Fact) bool {
			return allHold(Step{Before: []Fact{fact}}.bound(cells).Before, d.move.Before, nil)
		})
		s.After = only(s.After, func(fact Fact) bool {
			return allHold(Step{After: []Fact{fact}}.bound(cells).After, d.after, d.move.Before)
		})
		left = append(left, s)
	}
	if len(left) > 0 {
		return left, true
	}
	return slices.DeleteFunc(readings, func(s Step) bool { return s.Text == "" || s.bound(cells).Text != "" }), false
}
