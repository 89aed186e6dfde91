package som

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestShrinkingAveragesWhatIsUnderEachPixel(t *testing.T) {
	screen := image.NewRGBA(image.Rect(0, 0, 60, 420))
	random := rand.New(rand.NewPCG(1, 2))
	for row := range slices.Chunk(screen.Pix, screen.Stride) {
		if random.IntN(2) == 0 { // the others are black, and repeat
			for i := range row {
				row[i] = uint8(random.IntN(256))
			}
		}
	}
	source, to := screen.SubImage(image.Rect(5, 9, 52, 410)).(*image.RGBA), image.Pt(33, 280)
	got, from := resize(source, to), source.Rect.Size()
	weight := func(old, at, from, to int) float64 {
		return float64(max(0, min((old+1)*to, (at+1)*from)-max(old*to, at*from))) / float64(from)
	}
	for i, value := range got.Pix {
		x, y, want := i/4%to.X, i/4/to.X, 0.0
		for oldY := y * from.Y / to.Y; oldY*to.Y < (y+1)*from.Y; oldY++ {
			for oldX := range from.X {
				want += weight(oldX, x, from.X, to.X) * weight(oldY, y, from.Y, to.Y) * float64(source.Pix[oldY*source.Stride+4*oldX+i%4])
			}
		}
		if math.Abs(float64(value)-want) > 3 {
			t.Fatalf("channel %d of %d,%d is %d, want %.1f", i%4, x, y, value, want)
		}
	}
}
