package main

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/runtask/runtask/internal/excerpt"
)

// table lines up rows under a header that has tabs between its columns. Each cell must be one line that is safe to show.
func table(header string, rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, header)
	for _, cells := range rows {
		fmt.Fprint(columns, "\n", strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // a builder cannot fail
	return text.String()
}

// section prints a table of stored or imported text that more will follow, unless it is empty.
func (c *console) section(header string, rows [][]string) {
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = strings.Map(printable, excerpt.Line(cell))
		}
	}
	if len(rows) > 0 {
		c.say("%s\n", table(header, rows))
	}
}

func printable(r rune) rune {
	if r != '\n' && !unicode.IsGraphic(r) {
		return unicode.ReplacementChar
	}
	return r
}
