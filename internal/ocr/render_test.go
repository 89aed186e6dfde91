package ocr

import (
	"image"
	"image/draw"
	"os"
	"testing"

	"github.com/golang/freetype/truetype"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

const (
	dejaVu    = "dejavu/DejaVuSans.ttf"
	wenQuanYi = "wqy/wqy-microhei.ttc"
)

func face(t *testing.T, file string, pixels float64) font.Face {
	data, err := os.ReadFile("/usr/share/fonts/truetype/" + file)
	must(t, err)
	parsed, err := truetype.Parse(data)
	must(t, err)
	return truetype.NewFace(parsed, &truetype.Options{Size: pixels, SubPixelsX: 1})
}

// render returns tight crops, each with an origin and a stride that are not its own.
func render(f font.Face, texts ...string) (crops []*image.Gray) {
	for _, text := range texts {
		page := image.NewGray(image.Rect(0, 0, 300, 50))
		draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
		(&font.Drawer{Dst: page, Src: image.Black, Face: f, Dot: fixed.P(5, 35)}).DrawString(text)
		crops = append(crops, page.SubImage(inkOf(page).extent(page.Rect, faint)).(*image.Gray))
	}
	return crops
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, languages ...string) *Reader {
	r := New(languages)
	t.Cleanup(r.Close)
	return r
}
