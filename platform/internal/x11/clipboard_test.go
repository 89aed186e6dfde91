//go:build linux

package x11_test

import (
	"crypto/rand"
	"os/exec"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

const text = "UTF8_STRING"

func paste(t *testing.T, d desktop.Desktop, target string) string {
	xclip := exec.CommandContext(t.Context(), "timeout", "2", "xclip", "-selection", "clipboard", "-out", "-target", target)
	xclip.Env = d.Env()
	content, _ := xclip.Output() // it fails on an empty clipboard
	return string(content)
}

func wantClipboard(t *testing.T, d desktop.Desktop, target, want string) {
	t.Helper()
	desktest.Eventually(t, "the clipboard has "+target+" as wanted", func() bool { return paste(t, d, target) == want })
}

func copyAsPerson(t *testing.T, d desktop.Desktop, target, content string) {
	t.Helper()
	_, err := d.Start(platform.Command{Args: []string{"xclip", "-selection", "clipboard", "-target", target, desktest.File(t, "copied", content)}}, nil)
	must(t, err)
	wantClipboard(t, d, target, content)
}

func TestTheClipboardIsAsThePersonLeftIt(t *testing.T) {
	t.Parallel()
	screen, path := desktest.Desktop(t), desktest.File(t, "a.txt", "the run's")
	d, editor := visit(t, screen), desktest.Look(t, desktest.Launch(t, screen, "mousepad "+path)).Window
	copyAsRun := func() {
		t.Helper()
		press(t, d, editor, "ctrl+a")
		press(t, d, editor, "ctrl+c")
		wantClipboard(t, screen, text, "the run's")
	}

	_, h := hold(t, d)
	copyAsRun()
	h.Release()
	if got := paste(t, screen, "TARGETS"); got != "" {
		t.Errorf("an empty clipboard now has %q", got)
	}

	picture := strings.Repeat(rand.Text(), 100_000) // long enough to go in parts, both ways
	copyAsPerson(t, screen, "image/png", picture)
	for range 2 { // the second time, we have it ourselves
		_, h = hold(t, d)
		copyAsRun()
		h.Release()
		wantClipboard(t, screen, "image/png", picture)
	}

	_, h = hold(t, d)
	copyAsRun()
	xdotool(t, screen, "key shift")
	copyAsPerson(t, screen, text, "theirs 合")
	copyAsRun()
	for _, keys := range []string{"end", "ctrl+v", "ctrl+s"} {
		press(t, d, editor, keys)
		must(t, d.Sync(t.Context(), editor))
	}
	desktest.WantFile(t, path, "the run'sthe run's")
	h.Release()
	wantClipboard(t, screen, text, "theirs 合")
	must(t, d.Close())
	wantClipboard(t, screen, text, "theirs 合")
}
