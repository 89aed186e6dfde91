package action_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
)

func TestActionsAreHeldToTheTable(t *testing.T) {
	save := action.Target{Name: "Save"}
	for want, a := range map[string]action.Action{
		`no action "shell"`:  {Verb: "shell"},
		`needs "target"`:     {Verb: action.Click},
		`needs "to"`:         {Verb: action.Drag, Target: save},
		`needs "as"`:         {Verb: action.Read, Target: save},
		"direction must be":  {Verb: action.Scroll, Direction: "back"},
		"amount must be":     {Verb: action.Scroll, Direction: "up", Amount: 600},
		`unknown key "ctlr"`: {Verb: action.Press, Keys: "ctlr+s"},
		"control characters": {Verb: action.Type, Text: "a\x1b[2J"},
		"limited to":         {Verb: action.Type, Text: strings.Repeat("a", 20_001)},
	} {
		if err := a.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", a, err, want)
		}
	}
	if err := (action.Action{Verb: action.SetValue, Target: save}).Validate(); err != nil {
		t.Errorf("emptying a field: %v", err)
	}
}
