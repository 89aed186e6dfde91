package vnc

import (
	"image"
	"image/draw"

	"github.com/runtask/runtask/platform/internal/repaint"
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
		differing := repaint.Differing(m.SubImage(area).(*image.RGBA), screen)
		draw.Draw(m.RGBA, differing, screen, differing.Min, draw.Src)
		changed = changed.Union(differing)
	}
	return changed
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
