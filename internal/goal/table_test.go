package goal

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
)

func cellsOf(t *testing.T, text string, columns ...string) (cells []string, err error) {
	table, err := readCSV(desktest.File(t, "t.csv", text), columns, true)
	if err != nil {
		return nil, err
	}
	for _, row := range table.rows {
		for _, column := range columns {
			cells = append(cells, table.cell(row, column))
		}
	}
	return cells, nil
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	want := []string{"007", "Breton, É", "1.10", ""}
	for name, text := range map[string]string{
		"commas":       "Member ID,Name\n007,\"Breton, É\"\n1.10,\n",
		"semicolons":   "\ufeffMember ID;Name\r\n007;Breton, É\r\n1.10;\r\n",
		"tabs":         "member_id\tNAME\n007\tBreton, É\n1.10\t",
		"a title":      "Members, all of them;;\n;;\nMember ID;Name;\n007;Breton, É;\n;;\n\n1.10;;\n;;\n",
		"a hint":       "sep=;\nMember ID;Name\n007;Breton, É\n1.10;\n",
		"windows-1252": "Member ID;Name\n007;Breton, \xc9\n1.10;\n",
		"spaces":       "Member ID, Name \n007, \"Breton, É\"\n1.10, \n",
		"two pages":    "Name;Member ID\nBreton, É;007\nName;Member ID\n;1.10\n",
	} {
		if got, err := cellsOf(t, text, "member_id", "Name"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for text, want := range map[string]string{
		"Name\nBreton, É\n5\" nails\n": `["Breton, É" "5\" nails"]`,
		"Name\n\nName;Age\nAda;36\n":   `["Ada"]`,
		"Name,Age\n":                   `[]`,
		"Name,Age\nAda,36\nSum,Lee\n":  `["Ada" "Sum"]`,
	} {
		if got, err := cellsOf(t, text, "Name"); fmt.Sprintf("%q", got) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %s", text, got, err, want)
		}
	}
}

func TestColumnsByNumberLoseNoRow(t *testing.T) {
	for text, want := range map[string]string{
		"Task\nBuy milk\nPay rent, today\nWalk\n": `[["Buy milk"] ["Pay rent, today"] ["Walk"]]`,
		"Members;\nName;City\nAda;\nBo;Rome\n":    `[["Ada" ""] ["Bo" "Rome"]]`,
		"Name,City\nAda,London\nCy,Rome,vip\n":    `line 3 has 3 cells, and the header 2`,
		"no header\nTea;4,5\nBread;3,25\n":        `[["Tea" "4,5"] ["Bread" "3,25"]]`,
	} {
		text, lacksHeader := strings.CutPrefix(text, "no header\n")
		table, err := readCSV(desktest.File(t, "t.csv", text), []string{"1"}, !lacksHeader)
		if got := fmt.Sprintf("%q", table.rows); err == nil && got != want || err != nil && err.Error() != want {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		`no column "Age"`:            "Name;Aeg\nAda;36\n",
		`2 columns are called "Age"`: "Name,Age,age\nAda,36,37\n",
		"line 3 has 3 cells":         "Name,Age\nAda,36\nBreton, É,42\n",
		`line 3 ends before column`:  "Name,Age\nAda,36\nExported on Monday\n",
		"line 4 looks like a total":  "Name;Age\nAda;36\nEmmy;53\nTotal:;89\n",
		`missing " in quoted-field`:  "Name,Age\n\"Ada,36\nEmmy,53\n",
		"the file is empty":          "\n",
		"no text file":               "PK\x03\x04\x00",
		"more than 10000 rows":       "Name,Age\n" + strings.Repeat("a,1\n", 10_001),
	} {
		if got, err := cellsOf(t, text, "Name", "Age"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %.40q, %v; want %s", text, got, err, want)
		}
	}
}

func TestAnyTableRoundTrips(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(3, 4)), []rune("a0 ,;|\t\"\n合")
	for range 300 {
		var text strings.Builder
		var want []string
		writer := csv.NewWriter(&text)
		writer.Comma = rune(",;\t|"[random.IntN(4)])
		rows := [][]string{{"One", "Two"}}
		for range random.IntN(4) {
			cells := []string{"x", "x"}
			for range random.IntN(8) {
				cells[random.IntN(2)] += string(alphabet[random.IntN(len(alphabet))]) + "x"
			}
			rows, want = append(rows, cells), append(want, cells...)
		}
		_ = writer.WriteAll(rows)
		if got, err := cellsOf(t, text.String(), "One", "Two"); !slices.Equal(got, want) || err != nil {
			t.Fatalf("%q: got %q, %v", text.String(), got, err)
		}
	}
}
