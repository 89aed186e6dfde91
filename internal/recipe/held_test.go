package recipe_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
)

func TestAClickThatHoldsKeysIsNeverTakenForAPlainOne(t *testing.T) {
	ticked := func(a, b string) *som.Frame { return screen("App", "radio One="+a, "radio Two="+b) }
	run := begin("Pick both", ticked("", "")).click("One", ticked("on", "")).click("Two", ticked("on", "on"))
	run.Moves[1].Action.Keys = "shift"
	r, both := run.compile(t), ticked("on", "on")
	if got := r.Steps[1].Order().Keys; got != "shift" {
		t.Errorf("it holds %q", got)
	}
	wantPlay(t, r, "Pick both", "click One; click Two; end", both, both, both)

	p := wantPlay(t, r, "Pick both", "click One; drift", ticked("", ""), screen("App", "radio One=on"))
	if p.Witness(moveOf(ticked("on", ""), action.Click, "Two", "", both)); p.MayResume() {
		t.Error("a plain click stood in for it")
	}
}

func TestADragWithARouteIsTheModels(t *testing.T) {
	run := begin("Move it", screen("App", "button From", "button To")).do(action.Drag, "From", "", screen("App", "text Moved"))
	m := &run.Moves[0]
	m.To, m.Action.Via = &m.Before.Elements[2], &action.Route{{X: 1, Y: 1}}
	if r := run.compile(t); !strings.Contains(r.ModelStep(), "path of points") {
		t.Errorf("got\n%s", recipe.Format(r))
	}
}
