package goal

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/textfile"
)

const maxTableBytes = 8 << 20

// readCSV takes the separator that gives the widest header.
func readCSV(path string, columns []string, hasHeader bool) (*table, error) {
	text, err := textfile.Read(path, maxTableBytes)
	if err != nil {
		return nil, withoutPath(err)
	}
	if strings.ContainsRune(text, 0) {
		return nil, fault.New(fault.Usage, "this is no text file").WithHint("save the sheet as CSV, or open it in its app and read it")
	}
	if hasHeader && strings.TrimSpace(text) == "" {
		return nil, fault.New(fault.Usage, "the file is empty, with not even a header")
	}
	var readings []reading
	for _, separator := range "\t;|," { // of equals the first wins, and a comma is the likeliest to be text
		records, splitErr := splitCSV(text, separator, false)
		t, err := arrange(records, columns, hasHeader)
		readings = append(readings, reading{separator, t, records, cmp.Or(splitErr, err)})
	}
	best := slices.MaxFunc(readings, func(a, b reading) int { return slices.Compare(a.merits(), b.merits()) })
	return best.table, best.err
}

// A reading is what a file comes to with one separator.
type reading struct {
	separator rune
	table     *table
	records   []record
	err       error
}

// merits are, weightiest first: that the header was found, its width, and that all rows fit it.
func (r reading) merits() []int {
	var found, width, fits int
	switch {
	case r.table != nil && r.table.header != nil:
		found, width = 1, filled(r.table.header)
	case len(r.records) > 0:
		width = narrowest(r.records)
		if width > 1 && r.separator != ',' { // as in Tea;4,5
			width = math.MaxInt
		}
	}
	if r.err == nil {
		fits = 1
	}
	return []int{found, width, fits}
}

func narrowest(records []record) int {
	return len(slices.MinFunc(records, func(a, b record) int { return cmp.Compare(len(a.cells), len(b.cells)) }).cells)
}

// splitCSV returns the records before any mistake too.
func splitCSV(text string, separator rune, isLax bool) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.LazyQuotes = separator, -1, separator != '\t', isLax
	for len(records) <= maxRows+maxTitleRows+1 {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if errors.Is(err, csv.ErrBareQuote) { // as in 5" nails. A quote that is never closed stays a mistake
			return splitCSV(text, separator, true)
		}
		if err != nil {
			return records, err
		}
		line, _ := reader.FieldPos(0)
		records = addRecord(records, line, cells)
	}
	return records, tooManyRows()
}
