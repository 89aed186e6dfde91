//go:build linux

package x11_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/platform/internal/x11"
)

// visit opens a private desktop from outside, where it looks like a person's own.
func visit(t *testing.T, private desktop.Desktop) *x11.Desktop {
	t.Helper()
	d, err := x11.Open(t.Context(), x11.Config{Env: private.Env()})
	must(t, err)
	t.Cleanup(func() { d.Close() })
	return d
}

func hold(t *testing.T, d platform.Desktop) (context.Context, platform.Hold) {
	t.Helper()
	ctx, h, err := d.Hold(t.Context(), "the test")
	must(t, err)
	t.Cleanup(h.Release)
	return ctx, h
}

func xdotool(t *testing.T, d desktop.Desktop, line string) {
	t.Helper()
	desktest.Run(t, d, append([]string{"xdotool"}, strings.Fields(line)...)...)
}

// open starts a program, and returns the window that it puts in front, and the file of its output.
func open(t *testing.T, d desktop.Desktop, args ...string) (front platform.Window, log string) {
	t.Helper()
	log = desktest.File(t, "output", "")
	output, err := os.OpenFile(log, os.O_WRONLY, 0)
	must(t, err)
	defer output.Close()
	process, err := d.Start(platform.Command{Args: args}, output)
	must(t, err)
	desktest.Eventually(t, args[0]+" shows", func() bool {
		windows, err := d.Windows(t.Context())
		must(t, err)
		for _, front = range windows {
			if process.Owns(front.PID) && front.Active {
				return true
			}
		}
		return false
	})
	return front, log
}

// end ends the program of a window that the test opened.
func end(t *testing.T, w platform.Window) {
	t.Helper()
	if w.PID <= 0 {
		t.Fatalf("%+v has no process", w)
	}
	must(t, syscall.Kill(w.PID, syscall.SIGTERM))
}

// An xev is a window that logs the input that it gets.
type xev struct {
	platform.Window
	log string
}

func openXev(t *testing.T, d desktop.Desktop, geometry string) xev {
	t.Helper()
	w, log := open(t, d, "xev", "-geometry", geometry, "-event", "keyboard", "-event", "button", "-event", "property")
	return xev{w, log}
}

func (x xev) middle() image.Point { return x.Bounds.Min.Add(x.Bounds.Max).Div(2) }

// catchUp returns once xev has logged all that was sent to it.
func (x xev) catchUp(t *testing.T, d desktop.Desktop) {
	t.Helper()
	const marker = "(WM_ICON_NAME)"
	before := x.logged(marker)
	desktest.Run(t, d, "xprop", "-id", fmt.Sprint(x.ID), "-f", "WM_ICON_NAME", "8s", "-set", "WM_ICON_NAME", "marker")
	desktest.Eventually(t, "xev has caught up", func() bool { return x.logged(marker) > before })
}

// count returns how often xev has logged a phrase, once it has caught up.
func (x xev) count(t *testing.T, d desktop.Desktop, phrase string) int {
	t.Helper()
	x.catchUp(t, d)
	return x.logged(phrase)
}

func (x xev) logged(phrase string) int {
	log, _ := os.ReadFile(x.log)
	return strings.Count(string(log), phrase)
}

// typeInBackground returns once a long text has begun to arrive.
func (x xev) typeInBackground(ctx context.Context, t *testing.T, d platform.Desktop, text string) <-chan error {
	t.Helper()
	before, ended := x.logged("KeyPress"), make(chan error, 1)
	go func() { ended <- d.Type(ctx, x.Window, text) }()
	desktest.Eventually(t, "keys arrive", func() bool { return x.logged("KeyPress") > before })
	return ended
}

func wantStop(ctx context.Context, t *testing.T, words string) {
	t.Helper()
	desktest.Eventually(t, "the run is stopped", func() bool { return ctx.Err() != nil })
	if cause := context.Cause(ctx); fault.CodeOf(cause) != fault.Cancelled || !strings.Contains(cause.Error(), words) {
		t.Errorf("the cause is %v, want %q", cause, words)
	}
}

func wantUnsent(t *testing.T, err error, code fault.Code) {
	t.Helper()
	if fault.CodeOf(err) != code || !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("got %v, want %s with nothing sent", err, code)
	}
}
