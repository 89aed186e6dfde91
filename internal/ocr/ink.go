package ocr

import (
	"crypto/sha256"
	"fmt"
	"image"
	"slices"
)

// An ink is a picture in which 0 is bare ground and 255 is full ink.
type ink struct {
	w, h int
	pix  []uint8
}

func blank(w, h int) ink { return ink{w, h, make([]uint8, w*h)} }

func inkOf(crop *image.Gray) ink {
	k := blank(crop.Rect.Dx(), crop.Rect.Dy())
	for y := range k.h {
		for x := range k.w {
			k.pix[y*k.w+x] = 255 - crop.GrayAt(crop.Rect.Min.X+x, crop.Rect.Min.Y+y).Y
		}
	}
	return k
}

func (k ink) bounds() image.Rectangle { return image.Rect(0, 0, k.w, k.h) }

// at is 0 outside the picture.
func (k ink) at(x, y int) uint8 {
	if x < 0 || y < 0 || x >= k.w || y >= k.h {
		return 0
	}
	return k.pix[y*k.w+x]
}

// cut copies a rectangle, which may reach outside the picture.
func (k ink) cut(r image.Rectangle) ink {
	part := blank(r.Dx(), r.Dy())
	for y := range part.h {
		for x := range part.w {
			part.pix[y*part.w+x] = k.at(r.Min.X+x, r.Min.Y+y)
		}
	}
	return part
}

// extent is the box around the pixels of r that are darker than a level.
func (k ink) extent(r image.Rectangle, level uint8) (box image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if k.at(x, y) > level {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

// density is the share of the picture that is ink.
func (k ink) density() float64 {
	sum := 0
	for _, v := range k.pix {
		sum += int(v)
	}
	return float64(sum) / float64(255*len(k.pix))
}

// pieces returns the box of each run of inked columns. That is a glyph, unless some touch.
func (k ink) pieces() (boxes []image.Rectangle) {
	for x := range k.w {
		column := k.extent(image.Rect(x, 0, x+1, k.h), solid)
		if last := len(boxes) - 1; last >= 0 && boxes[last].Max.X == x {
			boxes[last] = boxes[last].Union(column)
		} else if !column.Empty() {
			boxes = append(boxes, column)
		}
	}
	return boxes
}

// withoutUnderlines rubs out the line under the letter of an access key, which makes an E of an F.
func (k ink) withoutUnderlines() ink {
	clean, pieces := k.cut(k.bounds()), k.pieces()
	for _, piece := range pieces {
		top := piece.Max.Y
		for !k.extent(image.Rect(piece.Min.X, top-1, piece.Max.X, top), solid).Empty() {
			top--
		}
		line := k.extent(image.Rect(piece.Min.X, top, piece.Max.X, piece.Max.Y), solid)
		letter := k.extent(image.Rect(piece.Min.X, 0, piece.Max.X, top), solid)
		isOnBaseline := slices.ContainsFunc(pieces, func(other image.Rectangle) bool { return other.Max.Y == letter.Max.Y }) // unlike the top of 旦
		if line.Dx() > 3*line.Dy() && letter.Dy() > 6*line.Dy() && isOnBaseline {
			for y := top - 1; y < min(line.Max.Y+1, k.h); y++ {
				clear(clean.pix[y*k.w+max(line.Min.X-1, 0) : y*k.w+min(line.Max.X+1, k.w)])
			}
		}
	}
	return clean
}

// pgm encodes the picture as black on white.
func (k ink) pgm() []byte {
	file := fmt.Appendf(make([]byte, 0, len(k.pix)+20), "P5\n%d %d\n255\n", k.w, k.h)
	for _, v := range k.pix {
		file = append(file, 255-v)
	}
	return file
}

type digest [sha256.Size]byte

func (k ink) digest() digest { return sha256.Sum256(k.pgm()) }
