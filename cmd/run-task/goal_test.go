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
	if set := newRunner(t).Goals("../../examples"); len(set.Goals) != 6 {
		t.Errorf("%d examples ran", len(set.Goals))
	}
}

func TestNoRowsAreEntered(t *testing.T) { enterRows(t, 0) }

// enterRows runs the example that copies a sheet into a form, whose own check compares the form's file with the sheet.
func enterRows(t *testing.T, count int) {
	sheet := "Number,Name,City\n"
	for i := range count {
		sheet += fmt.Sprintf("%04d,Member %d,Town %d\n", i, i, i%7)
	}
	set := newRunner(t).Goals("../../examples/rows.yaml", "--var", "sheet="+desktest.File(t, "members.csv", sheet), "--var", "rows="+strconv.Itoa(count))
	if rows := set.Goals[0].Rows; len(rows) != count {
		t.Errorf("the table has %d rows", len(rows))
	}
}
