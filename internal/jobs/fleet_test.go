package jobs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/goal"
)

const saveEach = `
name: Save each
launch: %q
steps:
  - for_each: drinks.csv
    steps:
      - set_value: {target: Note, text: "${row.drink}"}
      - click: Save
expect:
  - text: "Saved: ${last}"
`

func TestEvidenceRecipesAndGoalsReachEveryMachine(t *testing.T) {
	t.Parallel()
	fleet, memo := Options{Database: desktest.StartPostgres(t).URL}, desktest.NewMemo(t, "Memo")
	desk, learner, replayer := newMachine(t, fleet), newMachine(t, fleet), newMachine(t, fleet)

	stop := learner.work(&desktest.Script{Replies: []string{desktest.Batch(typeText("milk"), click("Save"), done)}})
	id := desk.submit(inApp(memo.Command, `Save the note "milk"`))
	r := desk.await(id, completed)
	for _, path := range []string{r.Report, r.Screenshots[0].Path} {
		if !strings.HasPrefix(path, desk.options.Home) || !exists(path) {
			t.Errorf("%s is not on the machine that has asked", path)
		}
	}
	desk.wantError(second(desk.Cited(t.Context(), id, "../jobs.db")), fault.NotFound, "cites no file")
	stop()

	script := &desktest.Script{Replies: []string{desktest.Done}}
	replayer.work(script)
	if r := desk.await(desk.submit(inApp(memo.Command, `Save the note "rye"`)), completed); r.ModelCalls > 0 {
		t.Errorf("the other machine has not replayed it: %q", r.Observations)
	}
	desk.say(id, "Is it saved?", Started)
	desk.await(id, completed)
	desk.wantIn(script.Requests()[0].Prompt, `type "milk"`, "windows are gone")

	file, vars := desktest.File(t, "each.yaml", fmt.Sprintf(saveEach, memo.Command)), map[string]string{"last": "tea"}
	desk.must(os.WriteFile(filepath.Join(filepath.Dir(file), "drinks.csv"), []byte("drink\ncocoa\ntea\n"), 0o600))
	g, mistakes := goal.Load(file, goal.Given{Vars: vars})
	if len(mistakes) > 0 {
		t.Fatal(mistakes)
	}
	packed, err := desk.Pack(g, vars)
	desk.must(err)
	desk.must(os.RemoveAll(filepath.Dir(file)))
	r = desk.await(desk.submit(Spec{Task: g.Name, Goal: packed, Private: true, Patience: 1}), completed)
	desk.wantIn(r.Summary, "Row 1", "Row 2", "These checks hold")
	desk.wantEvents(memo, "saved", "saved milk", "saved rye", "saved cocoa", "saved tea")
}
