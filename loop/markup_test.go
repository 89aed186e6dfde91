//go:build linux

package loop_test

import (
	_ "embed"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
)

//go:embed testdata/board.html
var board string

func TestAPageWithNoRolesIsWorkedByMarks(t *testing.T) {
	page := desktest.ServePage(t, board)
	tr := newTrial(t, page.Browser(""))
	tr.complete(
		batch(clickMark(`group with id "star" near "Bob"`), clickMark(`group "Ada Hello there"`),
			`"action": "drag", "mark": <<item "Wash">>, "to_mark": <<item "Peel">>`),
		batch(click("Day"), clickMark(`group with id "knob"`)),
		batch(press("right"), do("select", "Choose a size", "Size 36")),
	)
	for event, want := range map[string]string{
		"star": "event=star&sender=Bob", "open": "event=open&sender=Ada", "sort": "event=sort&order=Peel+Wash+Boil",
		"day": "event=day", "knob": "event=knob&key=ArrowRight", "size": "event=size&size=36",
	} {
		if got := page.Await(t, event).Encode(); got != want {
			t.Errorf("the page reports %s, want %s", got, want)
		}
	}
	tr.wantTold(1, `document with id "inbox" (more is out of sight)`, `"Hour" = "" (disabled)`, "radio (unchecked)\n", "\"News 1\"\n\"News 2\"\n")
	tr.wantTold(2, `group with id "star" near "Bob" now has id "star lit"`)
}

func TestALaunchedPageIsNotShownHalfLoaded(t *testing.T) {
	page := desktest.ServePage(t, `<title>Slow</title><h1>Top</h1><script src="/late"></script><button>Bottom</button>`)
	tr := newTrial(t, page.Browser(""))
	tr.complete()
	tr.wantTold(1, `button "Bottom"`)
}
