package som

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
	"sync"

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
	const bandHeight = 128
	from, to := source.Rect.Size(), into.Rect.Size()
	columns, rows := coverage(from.X, to.X), coverage(from.Y, to.Y)
	var bands sync.WaitGroup
	for top := 0; top < to.Y; top += bandHeight {
		bands.Go(func() { shrinkBand(into.Pix[top*into.Stride:], source, columns, rows[top:min(to.Y, top+bandHeight)]) })
	}
	bands.Wait()
}

// shrinkBand narrows each row of the source first, so that one which repeats the row above costs only a comparison.
func shrinkBand(into []byte, source *image.RGBA, columns, rows [][]share) {
	narrowed, sums := make([]lanes, len(columns)), make([]lanes, len(columns))
	var last []byte
	for y, row := range rows {
		clear(sums)
		for _, s := range row {
			if pixels := source.Pix[s.index*source.Stride:][:4*source.Rect.Dx()]; !bytes.Equal(pixels, last) {
				narrow(narrowed, pixels, columns)
				last = pixels
			}
			for x, pixel := range narrowed {
				sums[x] += pixel * s.weight
			}
		}
		line := into[4*y*len(sums):]
		for x, sum := range sums {
			binary.LittleEndian.PutUint32(line[4*x:], sum.mean().pack())
		}
	}
}

func narrow(into []lanes, pixels []byte, columns [][]share) {
	for x, column := range columns {
		var sum lanes
		for _, s := range column {
			sum += unpack(binary.LittleEndian.Uint32(pixels[4*s.index:])) * s.weight
		}
		into[x] = sum.mean()
	}
}

// lanes holds a pixel's four channels in 16 bits each, so that one multiplication weighs them all.
type lanes uint64

const lowBytes, halves lanes = 0x00ff00ff00ff00ff, 0x0080008000800080

func unpack(pixel uint32) lanes { return (lanes(pixel) | lanes(pixel)<<24) & lowBytes }

func (l lanes) pack() uint32 { return uint32(l | l>>24) }

// mean rounds a sum whose weights add up to 256.
func (l lanes) mean() lanes { return (l + halves) >> 8 & lowBytes }

// A share is how much one old pixel gives to a new one, out of 256.
type share struct {
	index  int
	weight lanes
}

// coverage says, for each of the new pixels of a line, which old ones lie under it.
func coverage(from, to int) [][]share {
	shares, all := make([][]share, to), make([]share, 0, from+to)
	for i := range shares {
		start, end := i*from, (i+1)*from // in units of which an old pixel has to
		upTo := func(at int) lanes { return lanes((min(max(at, start), end) - start) * 256 / from) }
		first := len(all)
		for old := start / to; old*to < end; old++ {
			all = append(all, share{old, upTo((old+1)*to) - upTo(old*to)})
		}
		shares[i] = slices.Clip(all[first:])
	}
	return shares
}
