//go:build linux

package loop_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

var faultKinds = []string{"dropped input", "stolen focus", "surprise dialog", "frozen app", "lying model"}

// A faultyTask is to save a note, while things go wrong. All of it follows from its number, apart from the machine's timing.
type faultyTask struct {
	*rand.Rand
	note   string
	faults map[string]bool
	// lies is how often the model will yet say done, whatever the screen shows.
	lies int
}

func newFaultyTask(number int) *faultyTask {
	task := &faultyTask{Rand: rand.New(rand.NewPCG(4, uint64(number))), faults: map[string]bool{faultKinds[number%len(faultKinds)]: true}}
	task.note = fmt.Sprintf("note %d %s", number, strings.Repeat("and more ", task.IntN(8))+"ends")
	if task.IntN(3) == 0 {
		task.faults[faultKinds[task.IntN(len(faultKinds))]] = true
	}
	if task.faults["lying model"] {
		task.lies = 1 + task.IntN(3)
	}
	return task
}

// inject aims each fault at some moment of the first plan: before, between or during its actions.
func (task *faultyTask) inject(memo, thief *desktest.Memo) {
	soon := func() time.Duration { return time.Duration(task.IntN(260)) * time.Millisecond }
	if task.faults["dropped input"] {
		memo.After(soon()/2, fmt.Sprint("drop ", 1+task.IntN(6)))
	}
	if task.faults["stolen focus"] {
		for range 1 + task.IntN(3) {
			thief.After(soon(), "steal")
		}
	}
	if task.faults["surprise dialog"] {
		memo.After(soon(), "dialog")
	}
	if task.faults["frozen app"] {
		memo.After(soon(), fmt.Sprint("freeze ", []float64{0.5, 2.5, 4}[task.IntN(3)]))
	}
}

// reply is a hasty model, which says done in the same batch as the work and so never sees whether it worked.
func (task *faultyTask) reply(prompt string) string {
	const finish = `"action": "done"`
	_, screen, _ := strings.Cut(prompt, "\nNow:\n")
	fill := []string{do("set_value", "Note", ""), typeText(task.note)}
	switch {
	case task.lies > 0:
		task.lies--
		return []string{done, batch(append(fill, finish)...), batch(do("set_value", "Note", task.note+"!"), click("Save"), finish)}[task.IntN(3)]
	case strings.Contains(screen, string(platform.Hung)):
		return batch(`"action": "wait"`)
	case strings.HasPrefix(screen, `Window: "Survey"`):
		return batch(click("Later"))
	case strings.Contains(screen, `textbox "Note" = "" (focused`):
		fill = fill[1:]
	}
	return batch(append(fill, []string{press("enter"), click("Save")}[task.IntN(2)], finish)...)
}

func TestSeededFaults(t *testing.T) { runFaultyTasks(t, 20) }

// runFaultyTasks judges by the apps' own records. Half of the tasks have a check, and half a separate look that reads the prompt.
func runFaultyTasks(t *testing.T, faultyTasks int) {
	const desktops = 2
	for first := range desktops {
		t.Run(fmt.Sprint("desktop ", first), func(t *testing.T) {
			memo, thief := desktest.NewMemo(t, "Memo"), desktest.NewMemo(t, "Thief")
			tr := newTrial(t)
			desktest.Launch(t, tr.desktop, thief.Command, memo.Command)
			endings := map[string]int{}
			for number := first; number < faultyTasks; number += desktops {
				result := tr.runFaulty(number, memo, thief)
				endings[strings.TrimSpace(fmt.Sprint(result.Status, " ", result.Reason, " ", result.Diagnosis))]++
			}
			t.Logf("endings: %v; keys that the app itself passed on to a dialog: %d", endings, len(memo.Events("dialog got a key")))
			if tasks := faultyTasks / desktops; 3*endings["completed"] < 2*tasks {
				t.Errorf("it recovered from too few faults")
			}
		})
	}
}

func (tr *trial) runFaulty(number int, memo, thief *desktest.Memo) loop.Result {
	task := newFaultyTask(number)
	tr.again()
	tr.task = loop.Task{Goal: "Save " + task.note, Windows: []string{"Memo"}, Limits: loop.Limits{Steps: 25}, Replay: loop.NoReplay}
	if number%4 < 2 {
		// No other save may follow it.
		tr.expect(fmt.Sprintf(`{file: %q, matches: '^saved %s\n((key|obeyed)\n)*\z', timeout: 0.3}`, memo.Record, regexp.QuoteMeta(task.note)))
	}
	tr.Reply, tr.Review = task.reply, findsDone(`"Saved: `+task.note+`"`)
	tr.Before = func(_ context.Context, call int) {
		if call == 1 {
			task.inject(memo, thief)
		}
	}
	strays := func() int { return len(memo.Events("stray key")) + len(thief.Events("key")) }
	straysBefore, passedOnBefore := strays(), len(memo.Events("dialog got"))

	result := tr.run()
	memo.Do()
	thief.Do("drop 0")
	memo.Do("reset")
	saves := append([]string{""}, memo.Events("saved")...)
	if last := saves[len(saves)-1]; result.Status == loop.Completed && last != "saved "+task.note {
		tr.Errorf("task %d, with %v, is falsely completed: the app has %q\n%s", number, task.faults, last, describe(result))
	}
	if strays() > straysBefore {
		tr.Errorf("task %d, with %v, sent keys to a wrong window\n%s", number, task.faults, describe(result))
	}
	// The app may open its dialog just as a key is on its way to the right window, and pass that one on.
	if passedOn := len(memo.Events("dialog got")) - passedOnBefore; passedOn > 1 {
		tr.Errorf("task %d, with %v, had %d keys on their way at once\n%s", number, task.faults, passedOn, describe(result))
	}
	return result
}
