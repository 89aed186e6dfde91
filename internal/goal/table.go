package goal

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
)

const (
	maxRows = 10_000
	// maxTitleRows is how many filled rows may stand above the header.
	maxTitleRows = 10
)

// A table is rows of text. None of them is empty.
type table struct {
	header []string
	rows   [][]string
}

// A record is a filled row as it was split, and the line that it begins on.
type record struct {
	line  int
	cells []string
}

// table reads the rows from the file, or else from the text that was kept.
func (e *forEach) table(kept string) (*table, error) {
	columns := (&row{name: e.as}).columnsIn(e.steps)
	hasHeader := e.file != "" || slices.ContainsFunc(columns, isNamed)
	if e.header != nil {
		hasHeader = *e.header
	}
	var t *table
	name, err := e.kept, error(nil)
	if e.file == "" {
		t, err = arrange(splitKept(kept), columns, hasHeader)
	} else {
		name = filepath.Base(e.file)
		t, err = readCSV(e.file, columns, hasHeader)
	}
	if err != nil {
		failure := fault.From(fmt.Errorf("%s: %w", name, err))
		failure.Code = fault.Usage
		return nil, failure
	}
	return t, nil
}

// isNamed reports whether a column goes by its header, and not by its number from 1.
func isNamed(column string) bool {
	number, err := strconv.Atoi(column)
	return column != "" && (err != nil || number < 1)
}

func splitKept(text string) (records []record) {
	for i, line := range strings.Split(text, "\n") {
		records = addRecord(records, i+1, strings.Split(line, "\t"))
	}
	return records
}

func addRecord(records []record, line int, cells []string) []record {
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	if filled(cells) == 0 {
		return records
	}
	return append(records, record{line, cells})
}

// filled counts the cells up to the last that has text.
func filled(cells []string) int {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

// arrange finds the header, and holds each row under it to that. The table comes with the error once its header is known.
func arrange(records []record, columns []string, hasHeader bool) (*table, error) {
	t := &table{}
	if len(records) == 0 {
		return t, nil
	}
	if named := slices.DeleteFunc(slices.Clone(columns), func(c string) bool { return !isNamed(c) }); hasHeader {
		at, err := findHeader(records, named)
		if err != nil {
			return nil, err
		}
		t.header, records = records[at].cells, records[at+1:]
	} else if len(named) > 0 {
		return nil, fmt.Errorf("with no header, there is no column %s, only numbers", excerpt.Quote(named[0], 40))
	}
	for _, r := range records {
		if slices.Equal(r.cells, t.header) {
			continue // each page of an export has it again
		}
		if err := t.fits(r, columns); err != nil {
			return t, err
		}
		t.rows = append(t.rows, r.cells)
	}
	if t.header != nil && len(t.rows) > 1 && isTotal(t.rows[len(t.rows)-1]) {
		return t, fault.New(fault.Usage, "line %d looks like a total, and not like a row to enter", records[len(records)-1].line).
			WithHint("remove it, or read a range without it; if it is a true row, move it up")
	}
	if len(t.rows) > maxRows {
		return t, tooManyRows()
	}
	return t, nil
}

func tooManyRows() error {
	return fault.New(fault.Usage, "there are more than %d rows", maxRows).WithHint("split the table")
}

var totalWord = regexp.MustCompile(`^((grand |sub)?total(s|e|t)?|sum(me|ma)?|gesamt(summe)?|totaal|razem|итого|合計|合计|总计)$`)

// isTotal knows a spreadsheet's last row by its one word, beside figures.
func isTotal(cells []string) bool {
	words := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" || strings.ContainsFunc(cell, unicode.IsDigit) })
	return len(cells) > 1 && len(words) == 1 && words[0] == cmp.Or(cells...) && totalWord.MatchString(spelling.Key(words[0]))
}

// findHeader returns the first record that has all the named columns.
func findHeader(records []record, named []string) (int, error) {
	if len(named) == 0 {
		return countTitles(records), nil
	}
	best, most := 0, -1
	for i, r := range records[:min(len(records), maxTitleRows+1)] {
		score := len(slices.DeleteFunc(slices.Clone(named), func(c string) bool { return len(indexesOf(r.cells, c)) == 0 }))
		if score > most || score == most && filled(records[best].cells) == 1 && filled(r.cells) > 1 { // a title may be a column's name
			best, most = i, score
		}
	}
	header := records[best]
	for _, column := range named {
		switch found := indexesOf(header.cells, column); {
		case len(found) == 0:
			return 0, fault.New(fault.Usage, "there is no column %s", excerpt.Quote(column, 40)).
				WithHint("line %d has %s", header.line, excerpt.Cut(fmt.Sprintf("%q", header.cells), 300))
		case len(found) > 1:
			return 0, fault.New(fault.Usage, "%d columns are called %s", len(found), excerpt.Quote(column, 40)).WithHint("name the one that you mean by its number")
		}
	}
	return best, nil
}

// countTitles takes the first records of one cell for titles, but only above a table that is wider throughout.
func countTitles(records []record) int {
	titles := slices.IndexFunc(records, func(r record) bool { return filled(r.cells) > 1 })
	if titles < 0 || titles > maxTitleRows || titles == len(records)-1 || narrowest(records[titles:]) == 1 {
		return 0
	}
	return titles
}

func indexesOf(header []string, column string) (found []int) {
	key := func(name string) string { return spelling.Key(strings.NewReplacer("_", " ", "-", " ").Replace(name)) }
	for i, name := range header {
		if key(name) == key(column) {
			found = append(found, i)
		}
	}
	return found
}

func (t *table) fits(r record, columns []string) error {
	if t.header != nil && filled(r.cells) > len(t.header) {
		return fault.New(fault.Usage, "line %d has %d cells, and the header %d", r.line, filled(r.cells), len(t.header)).
			WithHint("put quotes around a cell that has the separator in it")
	}
	for _, column := range columns {
		if column != "" && t.indexOf(column) >= len(r.cells) {
			return fault.New(fault.Usage, "line %d ends before column %s", r.line, excerpt.Quote(column, 40)).
				WithHint("remove it if it is a note, or give it a separator for each empty cell")
		}
	}
	return nil
}

// indexOf returns -1 for a name that the header lacks.
func (t *table) indexOf(column string) int {
	if found := indexesOf(t.header, column); len(found) > 0 {
		return found[0]
	}
	number, _ := strconv.Atoi(column)
	return max(0, number) - 1
}

// cell returns a column of a row, or for "", all of it with tabs between.
func (t *table) cell(cells []string, column string) string {
	if column == "" {
		return strings.Join(cells[:filled(cells)], "\t")
	}
	if i := t.indexOf(column); 0 <= i && i < len(cells) {
		return cells[i]
	}
	return ""
}
