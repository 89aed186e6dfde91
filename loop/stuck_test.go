//go:build linux

package loop_test

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

// wantStuck also wants that the model was advised before the end.
func (tr *trial) wantStuck(result loop.Result, diagnosis, advice string) {
	tr.Helper()
	tr.wantEnd(result, loop.Failed, loop.Stuck)
	if result.Diagnosis != diagnosis || len(result.Steps) > 8 {
		tr.Errorf("want %s within 8 steps, got %s after %d", diagnosis, result.Diagnosis, len(result.Steps))
	}
	tr.wantTold(len(tr.Requests()), advice, "will not be sent again")
}

func (tr *trial) wantDiagnosed(result loop.Result, diagnosis string) {
	tr.Helper()
	tr.wantEnd(result, loop.Completed, "")
	if !slices.ContainsFunc(result.Steps, func(s loop.Step) bool { return s.Diagnosis == diagnosis }) {
		tr.Errorf("no step was diagnosed as %s", diagnosis)
	}
}

var saveMilk = batch(do("set_value", "Note", "milk"), click("Save"))

func TestNoEffect(t *testing.T) {
	tr, memo := newMemoTrial(t)
	result := tr.run(batch(click("Inert")))
	tr.wantStuck(result, "no_effect", "actions changed nothing")
	tr.wantEffects(result, "changed none none none not_sent not_sent not_sent") // the first takes the focus from a field

	tr.again()
	tr.Reply = func(prompt string) string {
		if strings.Contains(prompt, "Take care:") {
			return batch(do("set_value", "Note", "milk"), click("Save"), `"action": "done"`)
		}
		return batch(typeText("into no field"))
	}
	tr.wantDiagnosed(tr.run(), "no_effect")
	tr.wantTold(2, "nothing visibly changed")
	tr.wantEvents(memo, "saved", "saved milk")
}

func TestRepeatLoop(t *testing.T) {
	t.Run("A-B-A-B", func(t *testing.T) {
		tr, _ := newMemoTrial(t)
		tr.Reply = func(prompt string) string {
			if strings.Contains(prompt, `"First page"`+"\n") {
				return batch(click("Second"))
			}
			return batch(click("First"))
		}
		tr.wantStuck(tr.run(), "repeat_loop", "going in circles")
	})
	t.Run("beside a clock", func(t *testing.T) {
		tr, memo := newMemoTrial(t)
		memo.After(0, "tick")
		tr.wantStuck(tr.run(batch(click("Inert"))), "repeat_loop", "going in circles")
	})
	t.Run("near-identical clicks", func(t *testing.T) {
		tr := newTrial(t, "mousepad")
		tr.Reply = func(string) string { // each opens or closes the File menu
			return batch(fmt.Sprintf(`"action": "click", "x": %d, "y": 34`, 14+len(tr.Requests())))
		}
		tr.wantStuck(tr.run(), "repeat_loop", "going in circles")
	})
}

func TestHonestRepetitionIsNoLoop(t *testing.T) {
	var lines strings.Builder
	for i := range 900 {
		fmt.Fprintln(&lines, "line", i)
	}
	tr := newTrial(t, "mousepad "+desktest.File(t, "long.txt", lines.String()), "galculator").expect("{text: 111111}")
	sixTimes := func(a string) string { return batch(slices.Repeat([]string{a}, 6)...) }
	result := tr.complete(
		sixTimes(click("1")), batch(slices.Repeat([]string{`"action": "wait", "amount": 1`}, 3)...), batch(`"action": "focus", "window": "long.txt"`),
		sixTimes(`"action": "scroll", "direction": "down"`), sixTimes(press("pagedown")),
	)
	if slices.ContainsFunc(result.Steps, func(s loop.Step) bool { return s.Diagnosis != "" }) {
		t.Error("a step was diagnosed")
	}
}

func TestMissingElements(t *testing.T) {
	tr, _ := newMemoTrial(t)
	tr.Reply = func(prompt string) string {
		if strings.HasPrefix(prompt, "Find this") {
			return `{"mark": null, "x": null, "y": null}`
		}
		return batch(click("Export"))
	}
	tr.wantStuck(tr.run(), "missing_elements", "What you named is not there")
}

func TestConsecutiveFailures(t *testing.T) {
	tr, _ := newMemoTrial(t)
	tr.wantStuck(tr.run(batch(do("set_value", "Save", "x"))), "consecutive_failures", "could not be carried out")
}

func TestUnexpectedPopup(t *testing.T) {
	tr, memo := newMemoTrial(t)
	surprise := func() {
		memo.Do("dialog")
		tr.awaitFront("Survey")
	}
	tr.beforeCall(1, surprise)
	tr.wantDiagnosed(tr.run(batch(typeText("milk\n")), batch(click("Later")), batch(typeText("milk\n")), done), "unexpected_popup")
	tr.wantTold(2, "(new dialog)", "A dialog has opened")
	tr.wantEvents(memo, "saved", "saved milk")

	tr.again()
	tr.beforeCall(1, surprise)
	tr.wantStuck(tr.run(batch(click("Inert")), batch(press("shift"))), "unexpected_popup", "A dialog has opened")
	if keys := memo.Events("dialog"); len(keys) != 2 { // the two presses that were planned for it
		t.Errorf("the dialog got %d keys", len(keys))
	}
}

func TestLostFocus(t *testing.T) {
	thief := desktest.NewMemo(t, "Thief")
	tr, memo := newMemoTrial(t)
	desktest.Launch(t, tr.desktop, thief.Command)
	steal := func() {
		thief.Do("steal")
		tr.awaitFront("Thief")
	}
	tr.beforeCall(1, steal)
	result := tr.complete(batch(typeText("milk\n")))
	if !slices.Contains(result.Steps[0].Divergence, action.FocusLost) {
		t.Error("the lost focus was not told")
	}

	// A window that does not give the keyboard back at the first try, and then one that never does.
	for _, refusals := range []int{1, 99} {
		tr.again()
		memo.Do("reset")
		stubborn := &stubbornDesktop{Desktop: tr.desktop}
		tr.agent.Desktop = stubborn
		tr.beforeCall(1, func() {
			steal()
			stubborn.refusals = refusals
		})
		if refusals == 1 {
			tr.wantDiagnosed(tr.run(batch(typeText("eggs\n")), done), "lost_focus")
		} else {
			tr.wantStuck(tr.run(batch(typeText("ham\n"))), "lost_focus", "Another window took the keyboard")
		}
	}
	tr.wantEvents(memo, "saved", "saved milk", "saved eggs")
	tr.wantEvents(thief, "key")
}

// A stubbornDesktop is one whose window manager ignores some requests for the keyboard.
type stubbornDesktop struct {
	platform.Desktop
	refusals int
}

func (d *stubbornDesktop) Activate(ctx context.Context, w platform.Window) error {
	if d.refusals--; d.refusals >= 0 {
		return fault.New(fault.FocusFailed, "it was ignored")
	}
	return d.Desktop.Activate(ctx, w)
}

func TestWindowGone(t *testing.T) {
	behind := desktest.NewMemo(t, "Behind")
	tr, memo := newMemoTrial(t)
	desktest.Launch(t, tr.desktop, behind.Command)
	tr.beforeCall(1, func() {
		memo.Do("close")
		tr.awaitFront("Behind")
	})
	tr.wantStuck(tr.run(batch(typeText("milk\n"))), "window_gone", "has closed")
	tr.wantEvents(behind, "key")
}

func TestAReopenedWindowIsTakenUp(t *testing.T) {
	first, second := desktest.NewMemo(t, "Memo"), desktest.NewMemo(t, "Memo")
	tr := newTrial(t)
	desktest.Launch(t, tr.desktop, first.Command)
	tr.task.Windows = []string{"Memo"}
	tr.beforeCall(1, func() {
		first.Do("close")
		desktest.Launch(t, tr.desktop, second.Command)
	})
	tr.wantDiagnosed(tr.run(saveMilk, saveMilk, done), "window_gone")
	tr.wantEvents(second, "saved", "saved milk")
}

func TestAppHung(t *testing.T) {
	t.Run("for a while", func(t *testing.T) {
		tr := newTrial(t, "galculator").expect("{element: {role: textbox}, value: 7}")
		tr.beforeCall(1, func() { _ = syscall.Kill(tr.frontPID(), syscall.SIGSTOP) })
		tr.agent.Progress = func(e loop.Event) {
			if strings.HasPrefix(e.Busy, "waiting for the app") {
				_ = syscall.Kill(tr.frontPID(), syscall.SIGCONT)
			}
		}
		result := tr.run(batch(click("7")), done)
		tr.wantDiagnosed(result, "app_hung")
		tr.wantEffects(result, "not_sent changed") // with no call between them
	})
	t.Run("for good, as it gets a click", func(t *testing.T) {
		tr := newTrial(t, "galculator")
		tr.agent.Desktop = freezingDesktop{tr.desktop}
		result := tr.run(batch(`"action": "click", "x": 40, "y": 130`))
		tr.wantStuck(result, "app_hung", "stopped responding")
		tr.wantEffects(result, "unknown not_sent not_sent not_sent")
		tr.wantTold(2, "it is unknown whether this took effect", "not responding", "The picture is")
	})
}

// A freezingDesktop stops an app between the last look at it and a click.
type freezingDesktop struct{ platform.Desktop }

func (d freezingDesktop) Click(ctx context.Context, w platform.Window, at image.Point, button platform.Button, times int, held ...platform.Key) error {
	_ = syscall.Kill(w.PID, syscall.SIGSTOP)
	return d.Desktop.Click(ctx, w, at, button, times, held...)
}
