package report_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/trace"
)

func click(name string, origin action.Origin, effect action.Effect) trace.Outcome {
	return trace.Outcome{Aim: trace.Aim{Action: action.Action{Verb: action.Click, Target: action.Target{Name: name}, Origin: origin}}, Effect: effect}
}

func wantInOrder(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		var found bool
		if _, text, found = strings.Cut(text, phrase); !found {
			t.Fatalf("%q is missing, or comes too early", phrase)
		}
	}
}

// repairedRun replays, drifts, is helped by the model, and replays again.
func repairedRun(t *testing.T) string {
	f := newFake(t, trace.Start{Task: "Store the order"})
	lost := click("Store", action.Replay, action.NotSent)
	lost.Error = fault.New(fault.NotFound, "nothing is called Store")
	f.add("source", trace.Source{At: "order.yaml:4", Part: "steps"})
	f.add("effect", click("Got it", action.User, action.Changed))
	f.add("recipe", trace.Recipe{Event: trace.RecipeBegun, Text: "replaying 4 steps"})
	f.add("effect", click("Open", action.Replay, action.Changed))
	f.add("recipe", trace.Recipe{Event: trace.RecipeSkipped, Text: "Urgent is ticked"})
	f.add("effect", lost)
	f.add("recipe", trace.Recipe{Event: trace.RecipeDrifted, Text: "step 3 does not fit"})
	f.add("effect", click("File order", action.Model, action.Changed))
	f.add("recipe", trace.Recipe{Event: trace.RecipeResumed, Text: "at step 4"})
	f.add("effect", click("Yes", action.Replay, action.Changed))
	f.add("recipe", trace.Recipe{Event: trace.RecipeLearned, Text: "a new one", Diff: "--- none\n+++ new\n@@ -0,0 +1 @@\n+click: Help\n"})
	f.add("recipe", trace.Recipe{Event: trace.RecipeRetired, Text: "an old one"})
	f.add("recipe", trace.Recipe{Event: trace.RecipeRepaired, Text: "step 3 is new", Diff: "--- was\n+++ is\n@@ -1,3 +1,2 @@\n click: Open\n-click: Store\n--- dashes\n+click: File order\n"})
	f.add("end", trace.Result{Status: "completed", Verified: "replay", Steps: make([]trace.Step, 5)})
	return write(t, f.save())
}

func TestReplayIsToldFromTheModelsWork(t *testing.T) {
	wantInOrder(t, read(t, repairedRun(t)),
		"Passed", "the recipe&#39;s end state held", `href="#item-12"`, "5 steps, 2 replayed", "</header>",
		">exact<", "neutral quiet", "Recipe begun", ">replay<", "Recipe skipped", "not sent", "doubt loud", "Recipe drifted", ">model<", "Recipe resumed",
		"<h2>recipes</h2>", "doubt loud", "Recipe retired", `href="#item-12"`, "Recipe repaired", "</nav>",
		"2 replayed, 1 chosen by the model, 1 exact, 1 not sent", "replayed from a recipe",
		"<details>", "1 line added", "<details open>", "1 line added, 2 removed",
		`"file">--- was`, `"hunk">@@`, `"same"> click: Open`, `"removed">-click: Store`, `"removed">--- dashes`, `"added">&#43;click: File order`)
}

func TestDriftIsAFailureThatRecallsItsStep(t *testing.T) {
	f, drift := newFake(t, trace.Start{}), fault.New("drift", "step 3 does not fit")
	lost := click("Store", action.Replay, action.NotSent)
	lost.Error = drift
	f.add("guard", trace.Verdict{Check: "the order is open"})
	f.add("effect", lost)
	f.add("recipe", trace.Recipe{Event: trace.RecipeDrifted})
	f.add("failure", trace.Failure{Error: drift})
	f.add("end", trace.Result{Status: "failed", Reason: "drift", Error: drift})
	wantInOrder(t, read(t, write(t, f.save())), "Failed</strong> drift from the recipe", `<section id="item-3"`, "the order is open")

	entries := []report.Entry{{Outcome: report.Failed, Attempts: []report.Attempt{{Reason: "drift", Error: drift, Line: 4}}}}
	index, err := report.WriteIndex(t.TempDir(), entries)
	must(t, err)
	wantInOrder(t, read(t, index), "drift from the recipe at line 4")
	var junit bytes.Buffer
	must(t, report.JUnit(&junit, entries))
	wantInOrder(t, junit.String(), `<failure message="step 3 does not fit" type="drift">`)
}
