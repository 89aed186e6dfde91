//go:build linux && full

package wayland_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// floating puts each window where its own coordinates are not the screen's.
const floating = `for_window [title=".*(Mousepad|Chromium|Factory|\.txt)$"] floating enable, resize set 900 640, move position 170 90`

// A rig is a sway, and a desktop on it.
type rig struct {
	desktop.Desktop
	t    testing.TB
	sway *desktest.Sway
}

func newRig(t *testing.T, monitors int, config ...string) rig {
	t.Parallel()
	sway := desktest.StartSway(t, monitors, config...)
	return rig{sway.Open(t, ""), t, sway}
}

func (r rig) run(args ...string) string {
	r.t.Helper()
	return desktest.Run(r.t, r, args...)
}

// launch waits for a window with these words in its title to have the keyboard.
func (r rig) launch(title string, args ...string) platform.Window {
	r.t.Helper()
	process, err := r.Start(platform.Command{Args: args}, nil)
	desktest.Must(r.t, err)
	r.t.Cleanup(func() {
		process.Kill()
		<-process.Done()
	})
	return r.await(title)
}

// edit opens a new file in mousepad.
func (r rig) edit(name, text string) (w platform.Window, path string) {
	r.t.Helper()
	path = desktest.File(r.t, name, text)
	w = r.launch(name, "mousepad", "--disable-server", path)
	r.element("File")
	return w, path
}

func (r rig) windows() []platform.Window {
	r.t.Helper()
	windows, err := r.Windows(r.t.Context())
	desktest.Must(r.t, err)
	return windows
}

func (r rig) await(title string) (w platform.Window) {
	r.t.Helper()
	desktest.Eventually(r.t, title+" has the keyboard", func() bool {
		windows := r.windows()
		if i := slices.IndexFunc(windows, func(w platform.Window) bool { return w.Active }); i >= 0 {
			w = windows[i]
		}
		return w.Active && strings.Contains(w.Title, title)
	})
	return w
}

// element waits until something of this name shows, in the same place twice, in the active window or its menus.
func (r rig) element(name string) (found platform.Element) {
	r.t.Helper()
	desktest.Eventually(r.t, name+" shows", func() bool {
		windows := slices.DeleteFunc(r.windows(), func(w platform.Window) bool { return !w.Active && w.Kind != platform.Popup })
		tree, err := r.Tree(r.t.Context(), windows)
		desktest.Must(r.t, err)
		was := found
		found = platform.Element{}
		for _, e := range tree.Elements {
			if e.Name == name && !e.Bounds.Empty() && (found.Ref == "" || found.Role == platform.RoleText) {
				found = e
			}
		}
		return found.Ref != "" && found == was
	})
	return found
}

func (r rig) clickAt(at image.Point, button platform.Button) {
	r.t.Helper()
	desktest.Must(r.t, r.Click(r.t.Context(), platform.WindowAt(r.windows(), at), at, button, 1))
}

func (r rig) click(names ...string) {
	r.t.Helper()
	for _, name := range names {
		r.clickAt(centre(r.element(name).Bounds), platform.Left)
	}
}

func (r rig) press(chords ...string) {
	r.t.Helper()
	for _, keys := range chords {
		chord, err := platform.ParseChord(keys)
		desktest.Must(r.t, err)
		desktest.Must(r.t, r.Press(r.t.Context(), r.await(""), chord))
	}
}

func (r rig) write(text string) {
	r.t.Helper()
	desktest.Must(r.t, r.Type(r.t.Context(), r.await(""), text))
}

func (r rig) wantSaved(path, text string) {
	r.t.Helper()
	r.press("ctrl+s")
	desktest.WantFile(r.t, path, text)
}

// person is another keyboard and pointer on the same seat.
func (r rig) person() rig { return rig{r.sway.Open(r.t, ""), r.t, r.sway} }

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
