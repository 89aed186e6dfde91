package sight

import (
	"encoding/binary"
	"image"
)

// A picture is the area that is looked at. Its corner is 0,0, so nothing found can depend on where it stands.
type picture struct {
	pix    []uint8
	stride int
	bounds image.Rectangle
	// rows has the spans of each row that are parts of surfaces.
	rows [][]stretch
}

func newPicture(pixels *image.RGBA, area image.Rectangle) *picture {
	return &picture{pix: pixels.Pix[pixels.PixOffset(area.Min.X, area.Min.Y):], stride: pixels.Stride, bounds: image.Rectangle{Max: area.Size()}}
}

func (p *picture) row(y int) []uint8 { return p.pix[y*p.stride:][:4*p.bounds.Max.X] }

func (p *picture) at(x, y int) colour { return colourOf(p.pix[y*p.stride+4*x:]) }

// A colour is a pixel's four bytes, with red lowest.
type colour uint32

func colourOf(pixel []uint8) colour { return colour(binary.LittleEndian.Uint32(pixel)) }

func (c colour) rgb() (r, g, b int) { return int(c & 0xff), int(c >> 8 & 0xff), int(c >> 16 & 0xff) }

// distance is the greatest difference in any channel.
func (c colour) distance(other colour) int {
	r, g, b := c.rgb()
	r2, g2, b2 := other.rgb()
	return max(abs(r-r2), abs(g-g2), abs(b-b2))
}

// contrast weighs the channels as the eye does, which evens out the coloured fringes of text.
func (c colour) contrast(other colour) int {
	r, g, b := c.rgb()
	r2, g2, b2 := other.rgb()
	return (5*abs(r-r2) + 9*abs(g-g2) + 2*abs(b-b2)) / 16
}

func (c colour) lightness() int { return c.contrast(0) }

// isVivid reports whether c is a colour of emphasis, rather than a grey or a tint.
func (c colour) isVivid() bool {
	const vivid = 60
	r, g, b := c.rgb()
	return max(r, g, b)-min(r, g, b) >= vivid
}
