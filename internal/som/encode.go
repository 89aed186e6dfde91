package som

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"slices"
	"sync"
)

// pngEncoders has the quickest first.
var pngEncoders = []png.Encoder{
	{CompressionLevel: png.BestSpeed, BufferPool: &pngBuffers{}},
	{CompressionLevel: png.DefaultCompression},
}

// pngBuffers saves making a compressor's megabyte of tables for each picture.
type pngBuffers struct{ pool sync.Pool }

func (p *pngBuffers) Get() *png.EncoderBuffer {
	buffer, _ := p.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func (p *pngBuffers) Put(buffer *png.EncoderBuffer) { p.pool.Put(buffer) }

// encode returns the sharpest file within maxBytes, or nil. With a quality, that is a JPEG. Otherwise, most
// windows have few colours, and as a 256-colour PNG are both smaller and sharper than as a JPEG.
func encode(canvas *image.RGBA, maxBytes, quality int) (_ []byte, usedQuality int) {
	var file bytes.Buffer
	qualities := []int{80, 55, 40}
	// Encoding to memory cannot fail.
	if quality > 0 {
		qualities = append([]int{quality}, slices.DeleteFunc(qualities, func(q int) bool { return q >= quality })...)
	} else if flat := toPalette(canvas); flat != nil {
		for _, encoder := range pngEncoders {
			file.Reset()
			_ = encoder.Encode(&file, flat)
			if file.Len() <= maxBytes {
				return file.Bytes(), 0
			}
		}
	}
	for _, quality := range qualities {
		file.Reset()
		_ = jpeg.Encode(&file, canvas, &jpeg.Options{Quality: quality})
		if file.Len() <= maxBytes {
			return file.Bytes(), quality
		}
		if file.Len() > 3*maxBytes {
			break
		}
	}
	return nil, 0
}

// A bin collects the pixels that agree in the top four bits of each channel.
type bin struct {
	count, r, g, b int
	index          uint8
}

func (b *bin) mean() color.RGBA {
	return color.RGBA{uint8(b.r / b.count), uint8(b.g / b.count), uint8(b.b / b.count), 0xff}
}

func binOf(pixel uint32) uint32 { return pixel&0xf0<<4 | pixel>>8&0xf0 | pixel>>20&0xf }

// runAt returns the first of some pixels, and how many in a row are the same. Most of a window is long runs.
func runAt(pixels []byte) (pixel uint32, length int) {
	pixel, end := binary.LittleEndian.Uint32(pixels), 4
	for pair := uint64(pixel)<<32 | uint64(pixel); end+8 <= len(pixels) && binary.LittleEndian.Uint64(pixels[end:]) == pair; {
		end += 8
	}
	return pixel, end / 4
}

// toPalette keeps the 256 commonest colours. It returns nil for a photograph, which they would spoil.
func toPalette(canvas *image.RGBA) *image.Paletted {
	bins := new([1 << 12]bin)
	for rest := canvas.Pix; len(rest) > 0; {
		pixel, n := runAt(rest)
		b := &bins[binOf(pixel)]
		b.count, b.r, b.g, b.b = b.count+n, b.r+n*int(pixel&0xff), b.g+n*int(pixel>>8&0xff), b.b+n*int(pixel>>16&0xff)
		rest = rest[4*n:]
	}
	palette := choosePalette(bins[:], size(canvas.Rect))
	if palette == nil {
		return nil
	}
	flat := image.NewPaletted(canvas.Rect, palette)
	for at := 0; at < len(flat.Pix); {
		pixel, n := runAt(canvas.Pix[4*at:])
		if index := bins[binOf(pixel)].index; index != 0 { // the commonest colour is there already
			for i := range flat.Pix[at : at+n] {
				flat.Pix[at+i] = index
			}
		}
		at += n
	}
	return flat
}

// choosePalette also gives each bin its index.
func choosePalette(bins []bin, pixels int) (palette color.Palette) {
	var used []*bin
	for i := range bins {
		if bins[i].count > 0 {
			used = append(used, &bins[i])
		}
	}
	slices.SortStableFunc(used, func(a, b *bin) int { return cmp.Compare(b.count, a.count) })
	var kept []color.RGBA
	approximated := 0
	for i, b := range used {
		if i < 256 {
			b.index, kept, palette = uint8(i), append(kept, b.mean()), append(palette, b.mean())
			continue
		}
		if approximated += b.count; approximated*20 > pixels {
			return nil
		}
		b.index = nearest(kept, b.mean())
	}
	return palette
}

// nearest is [color.Palette.Index] without a call through an interface for each colour.
func nearest(colours []color.RGBA, to color.RGBA) (index uint8) {
	least := math.MaxInt
	for i, c := range colours {
		r, g, b := int(c.R)-int(to.R), int(c.G)-int(to.G), int(c.B)-int(to.B)
		if distance := r*r + g*g + b*b; distance < least {
			index, least = uint8(i), distance
		}
	}
	return index
}
