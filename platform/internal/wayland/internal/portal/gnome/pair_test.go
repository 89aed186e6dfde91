package gnome

import (
	"flag"
	"fmt"
	"image"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
)

var (
	monitor   = image.Rect(0, 0, 1280, 800)
	maximised = image.Rect(0, 32, 1280, 800)
	leftHalf  = image.Rect(0, 32, 640, 800)
	rightHalf = image.Rect(640, 32, 1280, 800)
)

// A window is the truth, of which the shell and the app each tell a half.
type window struct {
	name                     string
	at                       image.Rectangle
	isMute, isPinned, hidden bool
}

// A desk has windows from front to back, and someone who looks at them now and then.
type desk struct {
	windows []window
	active  string
	matcher matcher
	now     time.Time
}

func newDesk(windows ...window) *desk {
	d := &desk{matcher: matcher{monitors: []image.Rectangle{monitor}, proven: pairs{}}, now: time.Unix(1, 0)}
	for _, w := range windows {
		d.focus(w)
	}
	return d
}

// focus opens or raises a window, as far as those that are always on top let it.
func (d *desk) focus(w window) {
	w.hidden = false
	d.windows = slices.DeleteFunc(d.windows, func(other window) bool { return other.name == w.name })
	depth := 0
	for !w.isPinned && depth < len(d.windows) && d.windows[depth].isPinned {
		depth++
	}
	d.windows, d.active = slices.Insert(d.windows, depth, w), w.name
}

func (d *desk) look() (sight, pairs) {
	d.now = d.now.Add(2 * atOnce)
	s := sight{at: d.now}
	for pid, w := range d.windows {
		s.Surfaces = append(s.Surfaces, atspi.Surface{Ref: "surface " + w.name, Bounds: w.at, Hidden: w.hidden})
		if size := w.at.Sub(w.at.Min); !w.isMute {
			s.tops = append(s.tops, atspi.TopLevel{Ref: w.name, Title: w.name, PID: 1 + pid, Extents: size, Content: size, Active: w.name == d.active})
		}
	}
	return s, d.matcher.match(s)
}

func TestAWindowNeverGetsAnothersSurface(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, opened := newDesk(), 0
		open := func(t *rapid.T, mayBePinned bool) {
			opened++
			w := window{name: fmt.Sprint(opened), at: rapid.SampledFrom([]image.Rectangle{maximised, leftHalf, rightHalf}).Draw(t, "at"), isMute: rapid.Bool().Draw(t, "mute")}
			w.isPinned = mayBePinned && w.at != maximised && rapid.Bool().Draw(t, "pinned")
			d.focus(w)
		}
		for range rapid.IntRange(1, 5).Draw(t, "windows at the start") {
			open(t, true)
		}
		d.look()
		some := func(t *rapid.T) *window { return &d.windows[rapid.IntRange(0, len(d.windows)-1).Draw(t, "depth")] }
		t.Repeat(map[string]func(*rapid.T){
			"open":  func(t *rapid.T) { open(t, false) },
			"focus": func(t *rapid.T) { d.focus(*some(t)) },
			"minimise": func(t *rapid.T) {
				w := some(t)
				if w.hidden = true; w.name == d.active {
					d.active = ""
				}
			},
			"": func(t *rapid.T) {
				_, paired := d.look()
				for top, surface := range paired {
					if surface != "surface "+top {
						t.Fatalf("window %s has %s, among %+v", top, surface, d.windows)
					}
				}
			},
		})
	})
}

func TestTwinsAreToldApartOnceTheyTakeTheKeyboard(t *testing.T) {
	left, right := window{name: "left", at: leftHalf}, window{name: "right", at: rightHalf, isMute: true}
	d := newDesk(right, left)
	s, paired := d.look()
	windows := arrange(s, paired, 9)
	if len(windows) != 3 || !windows[0].OffLimits || !windows[1].OffLimits || !windows[2].Hidden || windows[2].Title != "left" || windows[2].Active {
		t.Errorf("with nothing to go by: %+v", windows)
	}
	d.focus(right)
	d.look()
	d.focus(left)
	s, paired = d.look()
	windows = arrange(s, paired, 9)
	if len(windows) != 2 || windows[0].Title != "left" || windows[0].Bounds != leftHalf || !windows[0].Active || !windows[1].OffLimits {
		t.Errorf("after a switch there and back: %+v", windows)
	}
	if w := platform.WindowAt(windows, rightHalf.Min); w.PID != 0 {
		t.Errorf("the window of an app without a tree is %+v", w)
	}
}

func TestTheActiveOfSeveralMaximisedWindowsIsInFront(t *testing.T) {
	if _, paired := newDesk(window{name: "back", at: maximised}, window{name: "front", at: maximised}).look(); len(paired) != 2 || paired["front"] != "surface front" {
		t.Errorf("got %v", paired)
	}
}

// The figures are those of mousepad, GNOME Text Editor and FeatherPad on GNOME 43.
func TestEachToolkitIsPlacedOnItsSurface(t *testing.T) {
	top := func(width, height int, margin atspi.Margin) atspi.TopLevel {
		return atspi.TopLevel{Extents: image.Rect(0, 0, width, height), Content: image.Rect(0, 0, width, height), Margin: margin}
	}
	gtk3 := top(692, 569, atspi.NoMargin)
	gtk3.Content = image.Rect(26, 23, 666, 540)
	for _, c := range []struct {
		top           atspi.TopLevel
		surface, want image.Rectangle
	}{
		{gtk3, image.Rect(293, 92, 985, 661), image.Rect(319, 115, 959, 632)},
		{top(700, 520, atspi.Shadow), image.Rect(-61, -23, 761, 619), image.Rect(0, 32, 700, 552)},
		{top(700, 500, atspi.TitleBar), image.Rect(50, 82, 756, 615), image.Rect(53, 112, 753, 612)},
		{gtk3, image.Rect(293, 92, 986, 662), image.Rectangle{}},
		{top(700, 500, atspi.Shadow), image.Rect(50, 82, 756, 615), image.Rectangle{}},
		{top(700, 520, atspi.TitleBar), image.Rect(-61, -23, 761, 619), image.Rectangle{}},
	} {
		if at, fits := fit(c.top, c.surface); at.bounds != c.want || fits == c.want.Empty() {
			t.Errorf("%v on %v: got %v, %t; want %v", c.top.Extents, c.surface, at.bounds, fits, c.want)
		}
	}
}

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
