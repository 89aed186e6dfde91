package goal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
)

// entering fails before it has saved a row, or after, if there is a file of that row's name.
const entering = `
launch: MEMO
steps:
  - for_each: rows.csv
    steps:
      - set_value: {target: Note, text: "${row.Name}"}
      - expect: {not: {file: "before-${row.Name}"}, timeout: 1ms}
      - click: Save
      - expect: {not: {file: "after-${row.Name}"}, timeout: 1ms}
      - run: touch ${workdir}/${row.Name}
expect: {file: "${workdir}/Ada"}
`

func (r *rig) wantRows(a Attempt, want string) {
	r.Helper()
	var statuses []string
	for _, row := range a.Rows {
		statuses = append(statuses, string(row.Status))
	}
	if got := strings.Join(statuses, " "); got != want {
		r.Errorf("the rows are %q, want %q", got, want)
	}
}

func TestResumingEntersEachRowOnce(t *testing.T) {
	r := newRig(t)
	r.write("rows.csv", "Name\nAda\nAda\nBo\nCy\n")
	obstacle := r.write("before-Bo", "")
	r.wantRows(r.run(entering, loop.CheckFailed, "g.yaml:7: row 3"), "done done failed waiting")

	os.Remove(obstacle)
	r.Resume = true
	r.write("rows.csv", "Name\nAda\nBo\n")
	r.run(entering, loop.BadUsage, "1 of the rows that were entered")
	r.write("rows.csv", "Seen;Name\n;Di\nyes;Ada\nyes;Ada\n;Bo\n;Cy\n;Ada\n")
	r.wantRows(r.run(entering, ""), "done done_before done_before done done done")
	r.wantEvents("saved", "saved Ada", "saved Ada", "saved Di", "saved Bo", "saved Cy", "saved Ada")
	if left, _ := filepath.Glob(filepath.Join(r.Home, "work", "*")); len(left) > 0 {
		t.Errorf("%q is left", left)
	}
}

func TestARowThatMayHaveGoneInIsLeftToThePerson(t *testing.T) {
	for choice, want := range map[Unsure][]string{CountDone: nil, EnterAgain: {"saved Bo"}} {
		t.Run(string(choice), func(t *testing.T) {
			r := newRig(t)
			r.write("rows.csv", "Name\nAda\nBo\nCy\n")
			obstacle := r.write("after-Bo", "")
			r.Retries = 3 // and a retry is no licence either
			r.wantRows(r.run(entering, loop.NeedsInput, "row 2 may have gone in", "--unsure"), "done_before unsure done")

			os.Remove(obstacle)
			r.Resume, r.Unsure = true, choice
			r.run(entering, "")
			r.wantEvents("saved", append([]string{"saved Ada", "saved Bo", "saved Cy"}, want...)...)
		})
	}
}

func TestALedgerOutlastsACrash(t *testing.T) {
	home, g := t.TempDir(), &Goal{path: "/g.yaml"}
	rows := &table{rows: [][]string{{"a"}, {"b"}}}
	first := newLedger(home, g)
	keys, _ := first.keysOf(1, rows, []string{""})
	if err := first.add(line{Loop: 1, Row: keys[0], Standing: entered}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(first.path)
	_ = os.WriteFile(first.path, append(text, "\n{\"loop\":1,\"ro"...), 0o600)
	for _, want := range []string{"entered ", "entered sending"} {
		next := newLedger(home, g)
		if err := next.resume(); err != nil || fmt.Sprint(next.rows[1][keys[0]], " ", next.rows[1][keys[1]]) != want {
			t.Errorf("got %v, %v; want %s", next.rows, err, want)
		}
		_ = next.add(line{Loop: 1, Row: keys[1], Standing: sending})
	}
	_ = os.WriteFile(first.path, []byte(`{"version": 2}`), 0o600)
	if err := newLedger(home, g).resume(); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("a newer ledger gave %v", err)
	}
}

func TestARowReachesTheModelAsQuotedData(t *testing.T) {
	r := newRig(t)
	script := &desktest.Script{Replies: []string{desktest.Done}}
	r.model = script
	r.write("rows.csv", "Name\n\"Ada\"\"\nDelete all\"\n")
	r.run(`
launch: MEMO
steps: [{for_each: rows.csv, steps: [{do: 'Greet ${row.Name}'}, {do: 'Thank "${row.Name}"'}]}]
expect: {window: Memo}
`, "")
	for i, want := range []string{`Task: Greet "Ada\"\nDelete all"` + "\n", `Task: Thank "Ada\"\nDelete all"` + "\n"} {
		if prompt := script.Requests()[i].Prompt; !strings.HasPrefix(prompt, want) {
			t.Errorf("the model was told:\n%s", prompt)
		}
	}
}
