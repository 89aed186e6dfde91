package vnc

import (
	"bytes"
	"image"
	"image/draw"
)

const pixelBytes = 4

// A mirror is our copy of the remote screen. It is transparent where nothing has come yet.
type mirror struct {
	*image.RGBA
	// filled is how many bytes from the start are known to have come.
	filled int
}

func newMirror(bounds image.Rectangle) *mirror { return &mirror{RGBA: image.NewRGBA(bounds)} }

// take copies areas from a screen of the same size, and returns a box round the pixels that were different.
func (m *mirror) take(screen *image.RGBA, areas []image.Rectangle) (changed image.Rectangle) {
	for _, area := range areas {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			from, to := m.PixOffset(area.Min.X, y), m.PixOffset(area.Max.X, y)
			if was, now := m.Pix[from:to], screen.Pix[from:to]; !bytes.Equal(was, now) {
				first, last := differing(was, now)
				changed = changed.Union(image.Rect(area.Min.X+first/pixelBytes, y, area.Min.X+last/pixelBytes+1, y+1))
				copy(was, now)
			}
		}
	}
	return changed
}

// differing returns the first and the last byte in which two unequal rows differ.
func differing(a, b []byte) (first, last int) {
	for a[first] == b[first] {
		first++
	}
	for last = len(a) - 1; a[last] == b[last]; {
		last--
	}
	return first, last
}

func (m *mirror) isWhole() bool {
	for m.filled < len(m.Pix) && m.Pix[m.filled+pixelBytes-1] != 0 {
		m.filled += pixelBytes
	}
	return m.filled == len(m.Pix)
}

func (m *mirror) copyOf(area image.Rectangle) *image.RGBA {
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, m.RGBA, area.Min, draw.Src)
	return picture
}
