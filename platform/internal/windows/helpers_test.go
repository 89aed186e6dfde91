//go:build windows && full

// These tests drive the desktop that they run on. scripts/wine.sh gives them a private one.
package windows_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); <-time.After(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func program(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("RUN_TASK_TEST_PROGRAMS")
	if dir == "" {
		t.Fatal("run these tests with scripts/wine.sh test")
	}
	return filepath.Join(dir, name+".exe")
}

func openDesktop(t *testing.T) *windows.Desktop {
	t.Helper()
	program(t, "testapp")
	d, err := windows.Open(t.Context(), windows.Config{Env: os.Environ()})
	desktest.Must(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

func findWindow(t *testing.T, d platform.Desktop, title string) (platform.Window, bool) {
	stack, err := d.Windows(t.Context())
	desktest.Must(t, err)
	if i := slices.IndexFunc(stack, func(w platform.Window) bool { return strings.Contains(w.Title, title) }); i >= 0 {
		return stack[i], true
	}
	return platform.Window{}, false
}

func awaitWindow(t *testing.T, d platform.Desktop, title string) (w platform.Window) {
	t.Helper()
	eventually(t, title+" opened", func() (found bool) { w, found = findWindow(t, d, title); return found })
	return w
}

func start(t *testing.T, d platform.Desktop, args ...string) {
	t.Helper()
	process, err := d.Start(platform.Command{Args: args}, nil)
	desktest.Must(t, err)
	t.Cleanup(func() { process.Kill(); <-process.Done() })
}

// An app is the tests' own, open and in front.
type app struct {
	*windows.Desktop
	t      *testing.T
	path   string
	window platform.Window
}

func openApp(t *testing.T, text string) *app {
	t.Helper()
	a := &app{Desktop: openDesktop(t), t: t, path: filepath.Join(t.TempDir(), t.Name()+".txt")}
	desktest.Must(t, os.WriteFile(a.path, []byte(text), 0o600))
	start(t, a, program(t, "testapp"), a.path)
	a.window = awaitWindow(t, a, t.Name())
	a.find(a.window, "Save")
	desktest.Must(t, a.Activate(t.Context(), a.window))
	return a
}

func (a *app) find(w platform.Window, name string) (found platform.Element) {
	a.t.Helper()
	eventually(a.t, name+" was in the tree", func() bool {
		w, _ = findWindow(a.t, a, w.Title)
		tree, err := a.Tree(a.t.Context(), []platform.Window{w})
		desktest.Must(a.t, err)
		i := slices.IndexFunc(tree.Elements, func(e platform.Element) bool { return e.Name == name })
		if i >= 0 {
			found = tree.Elements[i]
		}
		return i >= 0
	})
	return found
}

func (a *app) click(w platform.Window, name string) {
	a.t.Helper()
	bounds := a.find(w, name).Bounds
	desktest.Must(a.t, a.Click(a.t.Context(), w, bounds.Min.Add(bounds.Max).Div(2), platform.Left, 1))
}

func (a *app) awaitLog(want string) {
	a.t.Helper()
	eventually(a.t, "the app recorded "+want, func() bool { log, _ := os.ReadFile(a.path + ".log"); return string(log) == want })
}

func (a *app) press(chords ...string) {
	a.t.Helper()
	for _, written := range chords {
		chord, err := platform.ParseChord(written)
		desktest.Must(a.t, err)
		desktest.Must(a.t, a.Press(a.t.Context(), a.window, chord))
	}
}
