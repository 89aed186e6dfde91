package main

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
)

func newRunner(t *testing.T) desktest.Runner {
	t.Parallel()
	return desktest.Runner{TB: t, Program: "run-task", Home: t.TempDir()}
}

func TestEditorScenarios(t *testing.T) { newRunner(t).EditorScenarios("testdata/editor") }

func TestExamples(t *testing.T) {
	if set := newRunner(t).Goals("../../examples", "--frozen"); len(set.Goals) != 11 {
		t.Errorf("%d examples ran", len(set.Goals))
	}
}

// The sheet that was learned from has 12 rows.
func TestExamplesReplayWithOtherValues(t *testing.T) {
	args := []string{"../../examples/replay", "--frozen", "--var", "sheet=" + sheetOf(t, 14)}
	for _, setting := range []string{
		"left=1001", "right=77", "product=77077", "note=Do not save 合計", "file=other list.md",
		"to=Charles Babbage", "message=Bring 2 cogs", "guest=Grace Hopper", "time=18:45", "party=6",
	} {
		args = append(args, "--var", setting)
	}
	if set := newRunner(t).Goals(args...); len(set.Goals) != 5 {
		t.Errorf("%d examples ran", len(set.Goals))
	}
}

func sheetOf(t *testing.T, rows int) (file string) {
	sheet := "Number,Name,City\n"
	for i := range rows {
		sheet += fmt.Sprintf("%04d,Member %d,Town %d\n", i, i, i%7)
	}
	return desktest.File(t, "members.csv", sheet)
}

func TestNoRowsAreEntered(t *testing.T) { enterRows(t, 0) }

// enterRows runs the example that copies a sheet into a form, whose own check compares the form's file with the sheet.
func enterRows(t *testing.T, count int) {
	set := newRunner(t).Goals("../../examples/rows.yaml", "--var", "sheet="+sheetOf(t, count), "--var", "rows="+strconv.Itoa(count))
	if rows := set.Goals[0].Rows; len(rows) != count {
		t.Errorf("the table has %d rows", len(rows))
	}
}
