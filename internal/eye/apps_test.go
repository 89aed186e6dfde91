//go:build linux

package eye_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
)

func TestXcalcIsDrivenAndReplayed(t *testing.T) {
	tr := newTrial(t, desktest.Desktop(t))
	tr.task.Launch = []string{"xcalc -fn fixed"} // its own font may be missing, and then any other stands in
	var keys []string
	for _, key := range strings.Fields("AC 2 3 * 1 9 =") {
		keys = append(keys, clickMark(fmt.Sprintf("button %q", key)))
	}
	tr.learn("Work out 23 times 19", `{text: "437"}`, desktest.Batch(keys...))

	tr.task.Launch, tr.task.Windows = nil, []string{"Calculator"}
	desktest.Run(t, tr.desktop, "xdotool", "getactivewindow", "windowmove", "--sync", "611", "203")
	tr.replay("Work out 508 times 67", `{text: "34036"}`)
	// The display owns the selection once it is clicked, so xcalc itself says what it shows.
	desktest.Run(t, tr.desktop, "xdotool", "getactivewindow", "mousemove", "--window", "%1", "120", "22", "click", "1")
	if got := desktest.Run(t, tr.desktop, "xclip", "-o"); strings.TrimSpace(got) != "34036" {
		t.Errorf("xcalc shows %q", got)
	}
}

func signup(t *testing.T) (args []string, record string) {
	program, err := filepath.Abs("testdata/signup.py")
	if err != nil {
		t.Fatal(err)
	}
	record = desktest.File(t, "record", "")
	return []string{"/usr/bin/python3", program, record}, record
}

func commandLine(args []string) string { return fmt.Sprintf("%q %q %q", args[0], args[1], args[2]) }

// register fills in the form by the names that its picture shows.
var register = desktest.Batch(do("type", "Name", "Ada Byron"), do("set_value", "City", "London"), do("select", "Plan", "Family"), click("Newsletter"), click("Register"))

const registered = "Ada Byron|London|Family|True\nGrace Hopper|Boston|Family|True\n"

func TestTkFormIsDrivenAndReplayed(t *testing.T) {
	args, record := signup(t)
	tr := newTrial(t, desktest.Desktop(t))
	tr.task.Launch = []string{commandLine(args)}
	tr.learn(`Register "Ada Byron" of "London" for the Family plan, with the newsletter`, `{text: Welcome Ada Byron}`, register)

	tr.task.Launch, tr.task.Windows = nil, []string{"Signup"}
	desktest.Run(t, tr.desktop, "xdotool", "getactivewindow", "windowmove", "--sync", "611", "203")
	tr.replay(`Register "Grace Hopper" of "Boston" for the Family plan, with the newsletter`, `{text: Welcome Grace Hopper}`)
	desktest.WantFile(t, record, registered)
}

func TestDrawnDeleteNeedsApproval(t *testing.T) {
	args, record := signup(t)
	tr := newTrial(t, desktest.Desktop(t))
	tr.task.Launch = []string{commandLine(args)}
	if result := tr.run("Tidy up", "", desktest.Batch(click("Delete"))); result.Reason != loop.Denied {
		t.Errorf("want it denied, got %s", describe(result))
	}
	desktest.WantFile(t, record, "")
}

func TestSecretInADrawnFieldIsNeitherReadNorShown(t *testing.T) {
	const value = "Zebra4711Quartz"
	args, record := signup(t)
	tr := newTrial(t, desktest.Desktop(t))
	tr.task.Launch, tr.task.Secrets = []string{commandLine(args)}, map[string]string{"WHO": value}
	result := tr.run("Register {{WHO}}", "", desktest.Batch(do("type", "Name", "{{WHO}}")), desktest.Batch(click("Register")), desktest.Done)
	desktest.WantFile(t, record, value+"|Oslo|Basic|False\n")
	written, err := os.ReadFile(filepath.Join(result.RunDir, "trace.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"Zebra", "4711Q", "Quartz"} {
		if strings.Contains(string(written), part) {
			t.Errorf("the trace, which has every prompt, has %q", part)
		}
	}
}

// A board serves the page with a canvas, and records what it reports.
type board struct {
	url    string
	mu     sync.Mutex
	events []string
}

func serveBoard(t *testing.T) *board {
	b, routes := &board{}, http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/board.html") })
	routes.HandleFunc("/event", func(_ http.ResponseWriter, r *http.Request) {
		event, _ := url.QueryUnescape(r.URL.RawQuery)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.events = append(b.events, event)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

func (b *board) want(t *testing.T, events ...string) {
	t.Helper()
	desktest.Eventually(t, fmt.Sprintf("the page has reported %q", events), func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return slices.Equal(b.events, events)
	})
}

func TestCanvasIsDrivenAndReplayed(t *testing.T) {
	page := serveBoard(t)
	tr := newTrial(t, desktest.Desktop(t))
	tr.task.Launch = []string{strings.Replace(desktest.Browser(page.url), "chromium", "chromium --window-size=800,640 --window-position=0,0", 1)}
	// The star is the first of the two icons, and has no name: only its picture can find it again.
	tr.learn(`Pin a starred card "Buy milk"`, `{text: Pinned Buy milk}`, desktest.Batch(do("type", "Title", "Buy milk"), clickMark("button near"), click("Pin card")))
	if prompt := tr.Requests()[0].Prompt; strings.Count(prompt, `"Help"`) != 1 {
		t.Errorf("want the tree's own button listed once:\n%s", prompt)
	}

	tr.task.Launch, tr.task.Windows = nil, []string{"Board"}
	desktest.Run(t, tr.desktop, "xdotool", "getactivewindow", "windowmove", "--sync", "311", "103")
	tr.replay(`Pin a starred card "Call home"`, `{text: Pinned Call home}`)
	page.want(t, "pin Buy milk true", "pin Call home true")
}

func TestTkFormIsDrivenAndReplayedOverVNC(t *testing.T) {
	args, record := signup(t)
	server := desktest.StartVNC(t)
	server.Start(t, args...)
	window := strings.TrimSpace(server.Run(t, "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Signup$"))
	tr := newTrial(t, server.Open(t))
	tr.learn(`Register "Ada Byron" of "London" for the Family plan, with the newsletter`, `{text: Welcome Ada Byron}`, register)

	server.Run(t, "xdotool", "windowmove", "--sync", window, "611", "303")
	tr.replay(`Register "Grace Hopper" of "Boston" for the Family plan, with the newsletter`, `{text: Welcome Grace Hopper}`)
	desktest.WantFile(t, record, registered)
}
