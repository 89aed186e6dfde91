package som

import (
	"image"

	"golang.org/x/image/draw"
)

// resize returns a copy of source with the given size, at the origin.
func resize(source *image.RGBA, to image.Point) *image.RGBA {
	resized := image.NewRGBA(image.Rectangle{Max: to})
	switch from := source.Rect.Size(); {
	case from == to:
		draw.Draw(resized, resized.Rect, source, source.Rect.Min, draw.Src)
	case from.X < to.X || from.Y < to.Y:
		draw.ApproxBiLinear.Scale(resized, resized.Rect, source, source.Rect, draw.Src, nil)
	default:
		shrink(resized, source)
	}
	return resized
}

// shrink averages the source under each pixel. The kernels of x/image that keep
// text legible take several times as long as the rest of a step.
func shrink(into, source *image.RGBA) {
	from, to := source.Rect.Size(), into.Rect.Size()
	columns, rows := coverage(from.X, to.X), coverage(from.Y, to.Y)
	line := make([]float32, 4*from.X)
	for y, row := range rows {
		clear(line)
		for _, s := range row {
			for i, value := range source.Pix[s.index*source.Stride:][:len(line)] {
				line[i] += float32(value) * s.weight
			}
		}
		for x, column := range columns {
			var r, g, b float32
			for _, s := range column {
				pixel := line[4*s.index:][:3]
				r, g, b = r+pixel[0]*s.weight, g+pixel[1]*s.weight, b+pixel[2]*s.weight
			}
			pixel := into.Pix[y*into.Stride+4*x:][:4]
			pixel[0], pixel[1], pixel[2], pixel[3] = uint8(r+0.49), uint8(g+0.49), uint8(b+0.49), 0xff
		}
	}
}

// A share is how much one old pixel gives to a new one.
type share struct {
	index  int
	weight float32
}

// coverage says, for each of the new pixels of a line, which old ones lie under it.
func coverage(from, to int) [][]share {
	shares := make([][]share, to)
	for i := range shares {
		start, end := i*from, (i+1)*from // in units of which an old pixel has to
		for old := start / to; old*to < end; old++ {
			shares[i] = append(shares[i], share{old, float32(min(end, (old+1)*to)-max(start, old*to)) / float32(from)})
		}
	}
	return shares
}
