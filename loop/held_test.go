//go:build linux

package loop_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
)

func TestChromiumGetsHeldKeysAndARoute(t *testing.T) {
	form := desktest.ServeForm(t)
	tr := learning(newTrial(t), "Pick it up")
	ws := desktest.Launch(t, tr.desktop, form.Browser("rows=1"))
	tr.task.Windows = []string{"Order form"}
	holding := func(keys string) string { return click("Parcel") + fmt.Sprintf(`, "keys": %q`, keys) }
	van := "{" + pointOf(t, ws, "Van", "", 0) + "}"
	tr.complete(batch(holding("shift+ctrl"), holding("alt"),
		`"action": "drag", "target": "Parcel", "to_target": "Parcel", "via": [`+van+`]`))
	form.Await(t, "ctrl+shift+click")
	form.Await(t, "alt+click")
	if passed := form.Await(t, "click").Get("passed"); passed != "van,parcel" { // and with no key still held
		t.Errorf("the drag passed %q", passed)
	}
	for _, want := range []string{`keys: "shift+ctrl"`, "it follows a path of points"} {
		if !strings.Contains(tr.stored(), want) {
			t.Errorf("want %s in the recipe:\n%s", want, tr.stored())
		}
	}

	tr.again()
	tr.run(giveUp)
	desktest.Eventually(t, "the click is replayed with its keys", func() bool { return form.Latest("ctrl+shift+click").Get("nth") == "4" })
}
