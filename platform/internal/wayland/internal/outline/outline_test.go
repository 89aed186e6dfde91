package outline

import (
	"flag"
	"image"
	"image/color"
	"image/draw"
	"os"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func fill(picture *image.RGBA, box image.Rectangle, grey uint8) {
	draw.Draw(picture, box, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
}

func TestFindsAMenuInsideItsBorderWhereverItIs(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		point := func(least, most int) image.Point {
			return image.Pt(rapid.IntRange(least, most).Draw(r, "x"), rapid.IntRange(least, most).Draw(r, "y"))
		}
		picture := image.NewRGBA(image.Rect(-100, 50, 200, 350))
		fill(picture, picture.Rect, 0xff)
		items, padding := image.Rectangle{Max: point(40, 120)}, point(0, 10)
		if _, ok := Find(picture, items, 12); ok {
			r.Fatal("a menu was found in a blank picture")
		}
		menu := image.Rectangle{Max: items.Max.Add(padding.Mul(2))}.Add(picture.Rect.Min).Add(point(0, 150))
		fill(picture, menu.Inset(-1), 0xc0)
		fill(picture, menu, 0xff)
		if found, _ := Find(picture, items.Add(point(-500, 500)), 12); found != menu {
			r.Fatalf("found %v, and not %v", found, menu)
		}
	})
}

func TestTakesTheNearerOfTwo(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 300, 100))
	left, right := image.Rect(20, 20, 80, 80), image.Rect(200, 20, 260, 80)
	fill(picture, left, 0x30)
	fill(picture, right, 0x30)
	for _, want := range []image.Rectangle{left, right} {
		if found, _ := Find(picture, want.Add(image.Pt(6, 5)), 12); found != want {
			t.Errorf("found %v, and not %v", found, want)
		}
	}
}
