package ocr

import (
	"image"
	"image/draw"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

func TestReadsLines(t *testing.T) {
	r := New(nil)
	defer r.Close()
	for _, text := range []string{"Save the file", "437"} {
		crop := image.NewGray(image.Rect(0, 0, 7*len(text), 11))
		draw.Draw(crop, crop.Rect, image.White, image.Point{}, draw.Src)
		(&font.Drawer{Dst: crop, Src: image.Black, Face: basicfont.Face7x13, Dot: fixed.P(0, 10)}).DrawString(text)
		if lines, err := r.Read(t.Context(), []*image.Gray{crop}); err != nil || lines[0].Text != text {
			t.Errorf("got %v, %v, want %q", lines, err, text)
		}
	}
}
