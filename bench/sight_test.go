package bench

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/internal/sight"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
)

// A scene is an app's front window once it has started and some keys have been pressed.
type scene struct{ name, launch, keys string }

// tuningScenes are those that the detector was developed on.
var tuningScenes = []scene{
	{"GTK galculator", "galculator", ""},
	{"GTK mousepad", "mousepad", "ctrl+r"},
	{"GTK mousepad menu", "mousepad", "alt+f"},
	{"GTK mousepad preferences", "mousepad --preferences", ""},
	{"GTK mousepad open", "mousepad", "ctrl+o"},
	{"GTK widget-factory", "gtk3-widget-factory", ""},
	{"GTK geany", "geany", ""},
	{"GTK geany preferences", "geany", "ctrl+alt+p"},
	{"GTK geany replace", "geany", "ctrl+h"},
	{"Qt featherpad", "featherpad", "ctrl+f"},
	{"Qt featherpad preferences", "featherpad", "ctrl+shift+p"},
	{"Qt featherpad open", "featherpad", "ctrl+o"},
	{"Qt qt5ct", "qt5ct", ""},
	{"Qt speedcrunch", "speedcrunch", ""},
	{"Qt qpdfview", "qpdfview", ""},
	{"Qt designer", "/usr/lib/qt5/bin/designer", "Escape"},
	{"Qt linguist", "/usr/lib/qt5/bin/linguist", ""},
}

// heldOutScenes were chosen before tuning began. Whoever changes the detector for what one of these
// shows must move it to tuningScenes, and choose another app in its place.
var heldOutScenes = []scene{
	{"GTK grsync", "grsync", ""},
	{"GTK gtkhash", "gtkhash", ""},
	{"GTK easytag", "easytag", ""},
	{"GTK xarchiver", "xarchiver", ""},
	{"Qt cutecom", "cutecom", ""},
	{"Qt fraqtive", "fraqtive", "Escape"},
	{"Qt xca", "xca", ""},
	{"Qt lxqt-archiver", "lxqt-archiver", ""},
}

// BenchmarkSight holds the marks found in an app's pixels against the app's tree, which the detector
// never sees. If SIGHT_PICTURES names a folder, it draws each scene there.
func BenchmarkSight(b *testing.B) {
	b.Run("tuning", func(b *testing.B) { measureSight(b, tuningScenes) })
	b.Run("held-out", func(b *testing.B) { measureSight(b, heldOutScenes) })
}

func measureSight(b *testing.B, scenes []scene) {
	reader := ocr.New(nil)
	defer reader.Close()
	var total score
	for _, s := range scenes {
		b.Run(s.name, func(b *testing.B) {
			frame := s.stage(b)
			items, err := sight.Find(b.Context(), frame.Pixels, frame.Window.Bounds, reader)
			if err != nil {
				b.Fatal(err)
			}
			v := judge(controlsOf(frame), items)
			total = total.plus(v.score())
			v.score().report(b)
			if folder := os.Getenv("SIGHT_PICTURES"); folder != "" {
				if err := v.draw(frame.Pixels, filepath.Join(folder, strings.ReplaceAll(s.name, " ", "-")+".png")); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("all", total.report)
}

// stage starts the scene on a desktop of its own, and returns its frame.
func (s scene) stage(t testing.TB) *som.Frame {
	d := desktest.Desktop(t)
	ws := desktest.Launch(t, d, s.launch)
	frame := atRest(t, ws)
	if s.keys != "" {
		desktest.Run(t, d, slices.Concat([]string{"xdotool", "key"}, strings.Fields(s.keys))...)
		frame = atRest(t, ws)
	}
	if len(controlsOf(frame)) == 0 {
		t.Fatalf("%s has no controls in its tree: %s", s.name, frame.Gap)
	}
	return frame
}

// atRest gives an app time to finish drawing. To wait for quiet would not do, since carets blink.
func atRest(t testing.TB, ws *workspace.Workspace) *som.Frame {
	<-time.After(3 * time.Second)
	return desktest.Look(t, ws)
}
