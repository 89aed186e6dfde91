package planner

import (
	"image"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/providers"
)

func TestHeldKeysAndRoutesAreReadAndJunkIsNot(t *testing.T) {
	seen := sight{Picture: som.Picture{Data: []byte{0}, Size: image.Pt(100, 100), Area: image.Rect(0, 0, 200, 200)}, marks: 2}
	read := func(said string) (Plan, error) {
		plan, err := reply.ReadPlan(providers.Reply{Text: said})
		if err != nil {
			return Plan{}, err
		}
		return seen.plan(plan)
	}
	const click, drag = `{"action": "click", "mark": 1, `, `{"action": "drag", "mark": 1, "to_mark": 2, `
	for said, want := range map[string]string{
		click + `"keys": "Ctrl + Shift"}`:                                 "click mark 1 holding ctrl+shift",
		click + `"keys": ["SHIFT"]}`:                                      "click mark 1 holding shift",
		click + `"modifiers": ["Control"]}`:                               "click mark 1 holding control",
		click + `"keys": "ctrl+click"}`:                                   "click mark 1 holding ctrl",
		`{"action": "left_click", "coordinate": [1, 2], "text": "shift"}`: "click (1, 2) holding shift",
		click + `"text": "Shift"}`:                                        "click mark 1",
		click + `"keys": "ctrl+s"}`:                                       "click mark 1",
		click + `"keys": "none", "key": "enter"}`:                         "click mark 1",
		click + `"keys": "+ +", "via": [[900]]}`:                          "click mark 1",
		click + `"keys": {"a": 1}}`:                                       "click mark 1",
		drag + `"via": [], "keys": "shift"}`:                              "drag mark 1 to mark 2",
		drag + `"via": [[]]}`:                                             "drag mark 1 to mark 2",
		drag + `"via": [3, 4]}`:                                           "drag mark 1 via (3, 4) to mark 2",
		drag + `"via": [[3, 4], {"x": 5, "y": 6}]}`:                       "drag mark 1 via (3, 4) (5, 6) to mark 2",
		`{"action": "drag", "x": 1, "y": 2, "via": [[3, 4], [5, 6]]}`:     "drag (1, 2) via (3, 4) (5, 6) to (5, 6)",
		drag + `"via": [[3, 400]]}`:                                       "the point (3, 400) is outside the picture",
		drag + `"via": [` + strings.Repeat("[1, 1], ", 64) + `[1, 1]]}`:   "via is limited to 64 points",
	} {
		var got string
		if plan, err := read(said); err != nil {
			got = err.Error()
		} else {
			got = plan.Actions[0].String()
		}
		if got != want {
			t.Errorf("%s\n got: %s\nwant: %s", said, got, want)
		}
	}
	if plan, err := read(drag + `"via": [[30, 40]]}`); err != nil || plan.Actions[0].Via.Points()[0] != image.Pt(60, 80) {
		t.Errorf("want the point on the screen, got %v: %v", plan, err)
	}
}
