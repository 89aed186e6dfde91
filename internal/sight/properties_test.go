package sight_test

import (
	"cmp"
	"flag"
	"image"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/internal/sight"
)

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// clutter draws a window of any size with controls anywhere, also across each other and its edges.
func clutter(t *testing.T, r *rapid.T) *drawing {
	number := func(least, most int) float64 { return float64(rapid.IntRange(least, most).Draw(r, "number")) }
	d := newDrawing(t, rapid.SampledFrom([]theme{light, dark, edgeless}).Draw(r, "theme"), number(2, 4)/2, number(1, 260), number(1, 160))
	for range int(number(0, 12)) {
		x, y := float64(d.Width())/d.scale*number(0, 99)/90-20, float64(d.Height())/d.scale*number(0, 99)/90-10
		words := rapid.StringMatching(`[A-Za-z0-9 .:|+=-]{0,10}`).Draw(r, "words")
		rapid.SampledFrom([]func(){
			func() { d.text(words, x, y) },
			func() { d.button(words, x, y, number(10, 90)) },
			func() { d.field(words, x, y) },
			func() { d.tick(words, x, y, number(0, 7), len(words)%2 == 0) },
			func() { d.fill(d.ink, x, y, number(1, 40), number(1, 40), 0) },
			func() { d.triangle(x, y, number(1, 20), number(1, 20)) },
		}).Draw(r, "control")()
	}
	return d
}

func TestSamePixelsElsewhereGiveSameItemsShifted(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		d := clutter(t, r)
		by := image.Pt(rapid.IntRange(-999, 999).Draw(r, "x"), rapid.IntRange(-999, 999).Draw(r, "y"))
		want := d.find(t, &checksums{})
		for i := range want {
			if want[i].Bounds = want[i].Bounds.Add(by); !want[i].Ink.Empty() {
				want[i].Ink = want[i].Ink.Add(by)
			}
		}
		got, err := sight.Find(t.Context(), moved(d.pixels(), by), d.pixels().Rect.Add(by), &checksums{})
		if err != nil || !slices.Equal(got, want) {
			r.Fatalf("got  %v, %v\nwant %v", got, err, want)
		}
	})
}

func TestItemsAreInOrderAndInsideAnyArea(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		pixels := clutter(t, r).pixels()
		corner := rapid.IntRange(-20, 400)
		area := image.Rect(corner.Draw(r, "x0")/4, corner.Draw(r, "y0")/4, 400-corner.Draw(r, "x1"), 400-corner.Draw(r, "y1"))
		items, err := sight.Find(t.Context(), pixels, area, &checksums{})
		if err != nil || !slices.IsSortedFunc(items, func(a, b sight.Item) int { return cmp.Compare(a.Bounds.Min.Y, b.Bounds.Min.Y) }) {
			r.Fatalf("%v, %v", items, err)
		}
		for _, item := range items {
			if item.Role == "" || item.Bounds.Empty() || !item.Bounds.In(area.Intersect(pixels.Rect)) || !item.Ink.In(item.Bounds) {
				r.Fatalf("%+v in %v", item, area)
			}
		}
	})
}
