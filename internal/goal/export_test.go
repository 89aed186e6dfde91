package goal

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
)

func TestARunThatDriftedIsExportedAsWhatItSent(t *testing.T) {
	step := func(a action.Action, effect action.Effect, failure *fault.Error) trace.Record {
		return trace.Record{Type: "effect", Data: trace.Outcome{Aim: trace.Aim{Action: a}, Effect: effect, Error: failure}}
	}
	run := &trace.Run{Result: trace.Result{Status: "completed", Verified: "replay"}, Records: []trace.Record{
		{Type: "recipe", Data: trace.Recipe{Event: trace.RecipeBegun}},
		{Type: "launch", Data: trace.Launch{Args: []string{"orders"}}},
		step(action.Action{Verb: action.Launch, App: "orders", Origin: action.Replay}, action.Changed, nil),
		step(action.Action{Verb: action.Click, Target: action.Target{Name: "Store"}, Origin: action.Replay}, action.NotSent, fault.New(fault.NotFound, "gone")),
		{Type: "recipe", Data: trace.Recipe{Event: trace.RecipeDrifted}},
		step(action.Action{Verb: action.Click, Target: action.Target{Name: "File order"}, Origin: action.Model}, action.Changed, nil),
	}}
	text, _ := FromRun(run, t.TempDir(), false)
	if !strings.Contains(text, "steps:\n  - launch: \"orders\"\n  - click: \"File order\"\nexpect:") || strings.Count(text, "orders") != 1 {
		t.Errorf("got\n%s", text)
	}
}
