package screens

import (
	"flag"
	"image"
	"image/color"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/fault"
)

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var desk = Layout{{"DISPLAY1", image.Rect(0, 0, 2560, 1440)}, {"DISPLAY2", image.Rect(-1920, -200, 0, 880)}}

func TestEveryPixelOfAnyLayoutIsHit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := func(name string) int { return rapid.IntRange(320, 7680).Draw(t, name) }
		top := rapid.IntRange(-4000, 4000).Draw(t, "top")
		l := Layout{{Bounds: image.Rect(0, 0, side("width"), side("height"))}, {Bounds: image.Rect(-side("left width"), top, 0, top+side("left height"))}}
		whole := l.Whole()
		p := image.Pt(rapid.IntRange(whole.Min.X, whole.Max.X-1).Draw(t, "x"), rapid.IntRange(whole.Min.Y, whole.Max.Y-1).Draw(t, "y"))
		sent := l.Absolute(p)
		if landed := image.Pt(sent.X*whole.Dx()>>16, sent.Y*whole.Dy()>>16).Add(whole.Min); landed != p {
			t.Fatalf("%v was sent as %v, and lands at %v", p, sent, landed)
		}
	})
}

func TestAPointerStopsAtTheEdge(t *testing.T) {
	for pushed, want := range map[image.Point]image.Point{
		{-1930, -207}: {-1920, -200}, {-5, 3}: {-5, 3}, {40, -9}: {40, 0}, {-3, 1400}: {0, 1400}, {9000, 9000}: {2559, 1439},
	} {
		if at, monitor := desk.Confine(pushed); at != want || !at.In(monitor) {
			t.Errorf("pushed to %v, it stops at %v on %v, want %v", pushed, at, monitor, want)
		}
	}
}

func TestAMonitorIsFoundByNumberOrName(t *testing.T) {
	for wanted, want := range map[string]image.Rectangle{"": image.Rect(-1920, -200, 2560, 1440), "2": desk[1].Bounds, "display1": desk[0].Bounds} {
		if got, err := desk.Find(wanted); got != want || err != nil {
			t.Errorf("%q is %v, %v", wanted, got, err)
		}
	}
	if _, err := desk.Find("3"); fault.CodeOf(err) != fault.Usage || !slices.Contains(fault.From(err).Evidence, "2: DISPLAY2, 1920x1080 at -1920,-200") {
		t.Errorf("a monitor that is not there: %+v", fault.From(err))
	}
}

func TestABorderIsFilledFromInside(t *testing.T) {
	monitor := image.Rect(-10, 0, 10, 10)
	painted := func(x, y int) color.RGBA { return color.RGBA{uint8(x + 100), uint8(y + 100), 1, 0xff} }
	erased := func(area image.Rectangle) *image.RGBA {
		picture := image.NewRGBA(area)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				picture.SetRGBA(x, y, painted(x, y))
			}
		}
		EraseBorder(picture, monitor, 3)
		return picture
	}
	picture := erased(monitor.Inset(-2))
	for at, from := range map[image.Point]image.Point{
		{-10, 0}: {-7, 3}, {9, 9}: {6, 6}, {0, 2}: {0, 3}, {-8, 5}: {-7, 5}, {7, 5}: {6, 5}, {0, 5}: {0, 5}, {10, 5}: {10, 5},
	} {
		if got, want := picture.RGBAAt(at.X, at.Y), painted(from.X, from.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
	if got := erased(image.Rect(0, 0, 5, 2)).RGBAAt(1, 1); got != (color.RGBA{A: 0xff}) {
		t.Errorf("a picture of the border alone has %v", got)
	}
}
