// Package desktest helps tests drive real apps on private desktops, with a
// scripted stand-in for the model. A script tests the machinery, and shows no model's skill.
package desktest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// Desktop starts a private desktop for one test. Each change is "NAME=value" for its environment.
func Desktop(t testing.TB, changes ...string) desktop.Desktop {
	t.Helper()
	return open(t, desktop.Options{Private: true, Env: platform.Env(os.Environ()).With("LANG=C.UTF-8", "LC_ALL", "LANGUAGE").With(changes...)})
}

func open(t testing.TB, options desktop.Options) desktop.Desktop {
	t.Helper()
	d, err := desktop.Open(t.Context(), options)
	Must(t, err)
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// Launch starts apps, and returns the workspace that holds them. A missing app fails the test.
func Launch(t testing.TB, d desktop.Desktop, commandLines ...string) *workspace.Workspace {
	t.Helper()
	ws := workspace.New(d, nil)
	if err := ws.Open(t.Context(), commandLines, nil); err != nil {
		t.Fatal(err)
	}
	return ws
}

// Look returns the workspace's front window as it is now.
func Look(t testing.TB, ws *workspace.Workspace) *som.Frame {
	t.Helper()
	frame, err := ws.LookAfresh(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

// Run runs a tool such as xdotool on the desktop, and returns what it printed.
func Run(t testing.TB, d desktop.Desktop, args ...string) string {
	t.Helper()
	return run(t, d.Env(), args...)
}

func run(t testing.TB, env platform.Env, args ...string) string {
	t.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Env = env
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
	return string(output)
}

// KeepCalculatorOffline stops gnome-calculator from fetching exchange rates.
func KeepCalculatorOffline(t testing.TB, d desktop.Desktop) {
	t.Helper()
	Run(t, d, "gsettings", "set", "org.gnome.calculator", "refresh-interval", "0")
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantFault ends the test unless an error has a code, and looks for words in its message, its evidence and its hint.
func WantFault(t testing.TB, err error, code fault.Code, words ...string) {
	t.Helper()
	if err == nil || fault.CodeOf(err) != code {
		t.Fatalf("got %v (%s), want %s", err, fault.CodeOf(err), code)
	}
	e := fault.From(err)
	said := strings.Join(append([]string{e.Message, e.Hint}, e.Evidence...), "\n")
	for _, word := range words {
		if !strings.Contains(said, word) {
			t.Errorf("%q lacks %q", said, word)
		}
	}
}

// Eventually fails the test unless a condition comes to hold. Its limit is no measure of speed.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); <-time.After(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// WantFile fails the test unless a file comes to hold exactly this text.
func WantFile(t testing.TB, path, want string) {
	t.Helper()
	var got []byte
	defer func() {
		if string(got) != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}()
	Eventually(t, path+" is as wanted", func() bool {
		got, _ = os.ReadFile(path)
		return string(got) == want
	})
}

// File makes a file in a fresh folder, and returns its path.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
