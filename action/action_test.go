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
		`not "ctrl+a"`:       {Verb: action.Click, Target: save, Keys: "ctrl+a"},
		`not "altgr"`:        {Verb: action.Click, Target: save, Keys: "altgr"},
		"64 points":          {Verb: action.Drag, To: save, Via: new(make(action.Route, 65))},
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

func TestKeysAndRoutesTellActionsApart(t *testing.T) {
	row := action.Target{Name: "Row"}
	drag := func(x int) action.Action {
		return action.Action{Verb: action.Drag, To: row, Via: &action.Route{{X: x, Y: 5}}}
	}
	plain, held := action.Action{Verb: action.Click, Target: row}, action.Action{Verb: action.Click, Target: row, Keys: "ctrl"}
	if !drag(10).Resembles(drag(12)) || drag(10).Resembles(drag(90)) || drag(10).Resembles(action.Action{Verb: action.Drag, To: row}) || plain.Resembles(held) {
		t.Error("want only a route within a few pixels to be the same")
	}
	if got := held.String() + "; " + drag(10).String(); got != `click "Row" holding ctrl; drag via (10, 5) to "Row"` {
		t.Errorf("got %s", got)
	}
}
