//go:build linux

package vnc_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/vnc"
)

func configFor(t *testing.T, address, password string) vnc.Config {
	return vnc.Config{Address: address, Password: password, Env: platform.Env{"RUN_TASK_HOME=" + t.TempDir()}}
}

func open(t *testing.T, config vnc.Config) *vnc.Desktop {
	t.Helper()
	d, err := vnc.Open(t.Context(), config)
	desktest.Must(t, err)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func windowOf(t *testing.T, d platform.Desktop) platform.Window {
	t.Helper()
	windows, err := d.Windows(t.Context())
	if desktest.Must(t, err); len(windows) != 1 {
		t.Fatalf("got %d windows", len(windows))
	}
	return windows[0]
}

func isClosed(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	default:
		return false
	}
}

// A witness is xev, in a window that covers the top left of the screen.
type witness struct {
	log  string
	told int
}

func startWitness(t *testing.T, server *desktest.VNC) *witness {
	w := &witness{log: desktest.File(t, "events", "")}
	server.Start(t, "sh", "-c", `exec stdbuf -oL xev -geometry 600x400+0+0 -event keyboard -event button >"$0"`, w.log)
	server.AwaitFocus(t, "Event Tester")
	return w
}

var xevEvent = regexp.MustCompile(`(?:Key|Button)(Press|Release) event.*\n.*root:\((\d+,\d+)\).*\n.*(?:keysym \w+, (\w+)|button (\d+))`)

// want compares the events since the last call: "+a" and "-a" for a key, and "+1@5,5" for a button.
func (w *witness) want(t *testing.T, want string) {
	t.Helper()
	var got []string
	defer func() {
		if t.Helper(); strings.Join(got, " ") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
		}
	}()
	desktest.Eventually(t, "xev has had the events", func() bool {
		got = w.events()[w.told:]
		return len(got) >= len(strings.Fields(want))
	})
	w.told += len(got)
}

// wantAmong takes events in any order, since keys overtake a click that the window manager has yet to pass on.
func (w *witness) wantAmong(t *testing.T, want string) {
	t.Helper()
	sorted := func(events []string) []string { return slices.Sorted(slices.Values(events)) }
	desktest.Eventually(t, "xev has had "+want, func() bool { return slices.Equal(sorted(w.events()[w.told:]), sorted(strings.Fields(want))) })
	w.told += len(strings.Fields(want))
}

func (w *witness) events() (events []string) {
	text, _ := os.ReadFile(w.log)
	for _, e := range xevEvent.FindAllStringSubmatch(string(text), -1) {
		what := e[3]
		if what == "" {
			what = e[4] + "@" + e[2]
		}
		events = append(events, map[string]string{"Press": "+", "Release": "-"}[e[1]]+what)
	}
	return events
}
