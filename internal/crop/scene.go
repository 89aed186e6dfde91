package crop

import (
	"bytes"
	"errors"
	"image"
)

// reach is how far from its old place [Scene.Near] looks for a crop, in pixels.
const reach = 32

// The two ways in which a search fails.
var (
	ErrMissing   = errors.New("the picture is not there")
	ErrAmbiguous = errors.New("the picture is there more than once")
)

// A Scene is the part of a screenshot in which crops are looked for. It is safe to share.
type Scene struct {
	pixels *image.RGBA
	area   image.Rectangle
}

// A Match is where a crop was found.
type Match struct {
	Bounds image.Rectangle // on the screen
	Score  float64         // the correlation, 1 at best
	Scale  float64         // its size there, over its size when it was cut
}

// NewScene wraps the area of pixels, which has screen coordinates and must not change afterwards.
func NewScene(pixels *image.RGBA, area image.Rectangle) *Scene {
	return &Scene{pixels: pixels, area: area.Intersect(pixels.Rect)}
}

// Near looks for c, at one scale, with its top left corner close to at.
func (s *Scene) Near(c *Crop, at image.Point, scale float64) (Match, error) {
	if scale != 1 {
		return Match{}, ErrMissing
	}
	return s.search(c, c.pixels.Rect.Add(at).Inset(-reach).Intersect(s.area))
}

// Find looks for c near at, and then anywhere.
func (s *Scene) Find(c *Crop, at image.Point) (Match, error) {
	if m, err := s.Near(c, at, 1); !errors.Is(err, ErrMissing) {
		return m, err
	}
	return s.search(c, s.area)
}

func (s *Scene) search(c *Crop, in image.Rectangle) (Match, error) {
	var found Match
	for y := in.Min.Y; y+c.Size().Y <= in.Max.Y; y++ {
		for x := in.Min.X; x+c.Size().X <= in.Max.X; x++ {
			if !s.shows(c, x, y) {
				continue
			}
			if found.Score > 0 {
				return Match{}, ErrAmbiguous
			}
			found = Match{Bounds: c.pixels.Rect.Add(image.Pt(x, y)), Score: 1, Scale: 1}
		}
	}
	if found.Score == 0 {
		return Match{}, ErrMissing
	}
	return found, nil
}

// shows starts at the middle row, where the control is.
func (s *Scene) shows(c *Crop, x, y int) bool {
	height, n := c.Size().Y, c.pixels.Stride
	for i := range height {
		row := (i + height/2) % height
		if !bytes.Equal(c.pixels.Pix[row*n:][:n], s.pixels.Pix[s.pixels.PixOffset(x, y+row):][:n]) {
			return false
		}
	}
	return true
}
