//go:build unix

package macos

import (
	"flag"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

type attrs = fakemac.Attributes

var el = fakemac.El

// box is a rectangle by its corner and its size.
func box(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

// A rig is a Desktop on a fake Mac, which has an app called Notes.
type rig struct {
	*testing.T
	*Desktop
	fake  *fakemac.Mac
	notes *fakemac.App
}

// newRig opens the desktop after each of prepare.
func newRig(t *testing.T, prepare ...func(*fakemac.Mac)) *rig {
	r := &rig{T: t, fake: fakemac.New(t)}
	r.notes = r.fake.AddApp("/System/Applications/Notes.app/Contents/MacOS/Notes")
	for _, change := range prepare {
		change(r.fake)
	}
	r.Desktop = must(open(t.Context(), r.fake.Native, t.TempDir(), Config{}))
	return r
}

// onFake runs a test on a clock of its own, so that a time-out costs nothing.
func onFake(t *testing.T, test func(r *rig), prepare ...func(*fakemac.Mac)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, prepare...)
		defer time.Sleep(time.Second) // for tickers to see that they have ended
		defer r.Close()
		test(r)
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// fails checks an error's code, and for words in its message, evidence or hint.
func (r *rig) fails(err error, code fault.Code, words ...string) {
	r.Helper()
	if err == nil || fault.CodeOf(err) != code {
		r.Fatalf("got %v, want an error of the kind %s", err, code)
	}
	f := fault.From(err)
	all := strings.Join(append(f.Evidence, f.Message, f.Hint), "\n")
	for _, word := range words {
		if !strings.Contains(all, word) {
			r.Errorf("%q is not in:\n%s", word, all)
		}
	}
}

func (r *rig) equal(got, want any) {
	r.Helper()
	if got != want {
		r.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

// show opens a window of Notes.
func (r *rig) show(children ...*fakemac.Node) *fakemac.Window {
	return r.fake.OpenWindow(r.notes, "Note", box(50, 50, 400, 300), children...)
}

func (r *rig) stack() []platform.Window { return must(r.Windows(r.Context())) }

// seen returns a window as the back end lists it, or the zero Window.
func (r *rig) seen(w *fakemac.Window) platform.Window {
	for _, listed := range r.stack() {
		if listed.ID == platform.WindowID(w.ID) {
			return listed
		}
	}
	return platform.Window{}
}

func (r *rig) tree(w *fakemac.Window) platform.Tree {
	return must(r.Tree(r.Context(), []platform.Window{r.seen(w)}))
}

func (r *rig) named(w *fakemac.Window, name string) platform.Element {
	r.Helper()
	elements := r.tree(w).Elements
	i := slices.IndexFunc(elements, func(e platform.Element) bool { return e.Name == name })
	if i < 0 {
		r.Fatalf("no %q in:\n%s", name, outline(elements))
	}
	return elements[i]
}

// marks returns the names that a model would be offered in a window.
func (r *rig) marks(w *fakemac.Window) string {
	frame := must(som.Observe(r.Context(), r.Desktop, r.stack(), r.seen(w)))
	var names []string
	for _, i := range frame.Marks {
		names = append(names, frame.Elements[i].Name)
	}
	return strings.Join(names, ", ")
}

// outline has a line for each element but the windows, indented by its depth.
func outline(elements []platform.Element) string {
	states := strings.Fields("disabled focused checked selected expanded editable multiline overflows clickable default dialog")
	var lines []string
	for _, e := range elements {
		if e.Parent < 0 {
			continue
		}
		line := strings.TrimSpace(string(e.Role) + " " + e.Name)
		if e.Value != "" {
			line += " = " + e.Value
		}
		for bit, state := range states {
			if e.State.Has(1 << bit) {
				line += " +" + state
			}
		}
		for around := elements[e.Parent]; around.Parent >= 0; around = elements[around.Parent] {
			line = "  " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func text(words string, frame image.Rectangle) *fakemac.Node {
	return el("AXStaticText", frame, attrs{"AXValue": words})
}

func button(title string, frame image.Rectangle) *fakemac.Node {
	return el("AXButton", frame, attrs{"AXTitle": title})
}
