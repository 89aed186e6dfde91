package som

import (
	"context"
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runtask/runtask/platform"
)

// scribble paints small crosses, as letters would look to a search for blanks.
func scribble(f *Frame, area image.Rectangle) {
	for x := area.Min.X; x+8 <= area.Max.X; x += 9 {
		draw.Draw(f.Pixels, at(x, area.Min.Y+3, 7, 1), image.Black, image.Point{}, draw.Src)
		draw.Draw(f.Pixels, at(x+3, area.Min.Y, 1, 7), image.Black, image.Point{}, draw.Src)
	}
}

// blanksIn returns what a sight is asked for. It sees a button wherever one of those given has its middle.
func blanksIn(t *testing.T, f *Frame, buttons ...image.Rectangle) (asked []image.Rectangle) {
	err := f.fillBlanks(t.Context(), func(_ context.Context, _ *image.RGBA, blank Blank) (found []Element, _ error) {
		asked = append(asked, blank.Area)
		for _, bounds := range buttons {
			if e := (Element{Element: platform.Element{Role: platform.RoleButton, Bounds: bounds}}); e.Centre().In(blank.Area) {
				found = append(found, e)
			}
		}
		return found, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return asked
}

func TestPixelsAreReadOnlyWhereTheTreeIsBlank(t *testing.T) {
	whole, bar, words := at(0, 0, 640, 400), at(0, 0, 640, 40), at(200, 200, 200, 8)
	treed := func() *Frame {
		f := frameOf(whole, platform.Element{Role: platform.RoleWindow, Bounds: whole}, platform.Element{Role: platform.RoleTextbox, Bounds: bar, Parent: 1})
		scribble(f, bar)
		draw.Draw(f.Pixels, at(0, 100, 640, 1), image.Black, image.Point{}, draw.Src)
		return f
	}
	if asked := blanksIn(t, treed()); len(asked) != 0 {
		t.Errorf("a line is no content, yet %v was read", asked)
	}
	painted, lagging, bare, hung := treed(), treed(), frameOf(whole), frameOf(whole)
	scribble(painted, words)
	scribble(lagging, words)
	lagging.Lags, bare.Gap, hung.Gap = true, platform.NoTree, platform.Hung
	for f, want := range map[*Frame][]image.Rectangle{painted: {at(0, 40, 640, 360)}, lagging: nil, bare: {whole}, hung: nil} {
		if asked := blanksIn(t, f); !slices.Equal(asked, want) {
			t.Errorf("gap %q, lags %v: read %v, want %v", f.Gap, f.Lags, asked, want)
		}
	}
}

func TestTheTreeHasTheLastWordOnACanvas(t *testing.T) {
	whole, canvas, overlay, painted := at(0, 0, 640, 400), at(20, 60, 400, 300), at(40, 80, 80, 30), at(200, 200, 80, 30)
	f := frameOf(whole,
		platform.Element{Role: platform.RoleText, Bounds: at(0, 50, 640, 320)},
		platform.Element{Role: platform.RoleGroup, State: platform.Canvas, Bounds: canvas, Parent: 1},
		platform.Element{Role: platform.RoleButton, Name: "Zoom", Bounds: overlay},
	)
	f.Lags = true
	asked := blanksIn(t, f, overlay.Inset(1), painted)
	drawn := f.Where((*Element).IsDrawn)
	if !slices.Equal(asked, []image.Rectangle{canvas}) || len(drawn) != 1 || drawn[0].Bounds != painted || f.Parent(drawn[0]).Bounds != canvas {
		t.Errorf("read %v, and added %v", asked, drawn)
	}
}

func TestLargestFreeRectangleIsTheLargest(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for range 60 {
		g := newGrid(at(-40, 16, 24*cell, 14*cell))
		var taken []image.Rectangle
		for range random.IntN(5) {
			taken = append(taken, at(random.IntN(220)-50, random.IntN(130), 1+random.IntN(30), 1+random.IntN(30)))
			g.take(taken[len(taken)-1])
		}
		most := 0
		for corners := range 24 * 24 * 14 * 14 {
			r := image.Rectangle{image.Pt(corners%24, corners/576%14).Mul(cell), image.Pt(corners/24%24+1, corners/576/14+1).Mul(cell)}.Add(g.origin)
			if r.Dx() >= 12*cell && r.Dy() >= 10*cell && !slices.ContainsFunc(taken, r.Overlaps) {
				most = max(most, size(r))
			}
		}
		if got := g.largest(); size(got) != most || slices.ContainsFunc(taken, got.Overlaps) {
			t.Fatalf("outside %v: got %v, want an area of %d", taken, got, most)
		}
	}
}
