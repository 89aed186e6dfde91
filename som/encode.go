package som

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
)

// encode returns the sharpest file within maxBytes, or nil. With a quality, that is a JPEG. Otherwise, most
// windows have few colours, and as a 256-colour PNG are both smaller and sharper than as a JPEG.
func encode(canvas *image.RGBA, maxBytes, quality int) (_ []byte, usedQuality int) {
	var file bytes.Buffer
	qualities := []int{80, 55, 40}
	// Encoding to memory cannot fail.
	if quality > 0 {
		qualities = append([]int{quality}, slices.DeleteFunc(qualities, func(q int) bool { return q >= quality })...)
	} else if flat := toPalette(canvas); flat != nil {
		_ = (&png.Encoder{CompressionLevel: png.DefaultCompression}).Encode(&file, flat)
		if file.Len() <= maxBytes {
			return file.Bytes(), 0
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

// toPalette keeps the 256 commonest colours. It returns nil for a photograph, which they would spoil.
func toPalette(canvas *image.RGBA) *image.Paletted {
	bins := make([]bin, 1<<12)
	binOf := func(pixel []byte) *bin { return &bins[int(pixel[0]>>4)<<8|int(pixel[1]>>4)<<4|int(pixel[2]>>4)] }
	for pixel := range slices.Chunk(canvas.Pix, 4) {
		b := binOf(pixel)
		b.count, b.r, b.g, b.b = b.count+1, b.r+int(pixel[0]), b.g+int(pixel[1]), b.b+int(pixel[2])
	}
	var used []*bin
	for i := range bins {
		if bins[i].count > 0 {
			used = append(used, &bins[i])
		}
	}
	slices.SortStableFunc(used, func(a, b *bin) int { return cmp.Compare(b.count, a.count) })

	var palette color.Palette
	approximated := 0
	for i, b := range used {
		if i < 256 {
			b.index, palette = uint8(i), append(palette, b.mean())
		} else {
			b.index, approximated = uint8(palette.Index(b.mean())), approximated+b.count
		}
	}
	if approximated*20 > size(canvas.Rect) {
		return nil
	}
	flat := image.NewPaletted(canvas.Rect, palette)
	for i := range flat.Pix {
		flat.Pix[i] = binOf(canvas.Pix[4*i:]).index
	}
	return flat
}
