package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/trace"
)

// A rowTable has the rows of one for_each, each as it last stood.
type rowTable struct {
	Of   string
	Rows []row
}

type row struct {
	trace.Row
	// Link is the ID of the row's first item, if it was begun.
	Link string
}

type rowTables []*rowTable

// add takes in a row's record, which follows the row's own items.
func (tables *rowTables) add(record trace.Row, items []*item) {
	at := slices.IndexFunc(*tables, func(t *rowTable) bool { return t.Of == record.Of })
	if at < 0 {
		at, *tables = len(*tables), append(*tables, &rowTable{Of: record.Of})
	}
	r, table := row{Row: record}, (*tables)[at]
	if record.Status == trace.RowDone || record.Status == trace.RowFailed {
		for i := len(items) - 1; i >= 0 && items[i].Source.Row == record.Number; i-- {
			r.Link = items[i].ID
		}
	}
	if i, found := slices.BinarySearchFunc(table.Rows, r.Number, func(r row, number int) int { return r.Number - number }); found {
		table.Rows[i] = r
	} else {
		table.Rows = slices.Insert(table.Rows, i, r)
	}
}

// Tally counts the rows of each status, as in "41 done, 1 failed, 158 waiting".
func (tables rowTables) Tally() string {
	var order []trace.RowStatus
	counts := map[trace.RowStatus]int{}
	for _, table := range tables {
		for _, r := range table.Rows {
			if counts[r.Status]++; counts[r.Status] == 1 {
				order = append(order, r.Status)
			}
		}
	}
	var parts []string
	for _, status := range order {
		parts = append(parts, fmt.Sprint(counts[status], " ", words(status)))
	}
	return strings.Join(parts, ", ")
}

// Tone is that of the row's status.
func (r row) Tone() tone {
	switch r.Status {
	case trace.RowDone, trace.RowDoneBefore:
		return good
	case trace.RowFailed:
		return bad
	case trace.RowUnsure:
		return doubt
	}
	return neutral
}
