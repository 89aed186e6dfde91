package crop

import (
	"bytes"
	"errors"
	"image"
	"math"
	"slices"
	"sync"
)

// reach is how far from its old place [Scene.Near] looks for a crop, in pixels.
const reach = 32

// smear is how far apart two matches may be and yet be one, as soft edges fit at more than one offset.
const smear = 2

// The two ways in which a search fails.
var (
	ErrMissing   = errors.New("the picture is not there")
	ErrAmbiguous = errors.New("the picture is there more than once")
)

// A Scene is the part of a screenshot in which crops are looked for. It is safe to share.
type Scene struct {
	pixels *image.RGBA
	area   image.Rectangle
	// These have the area's corner at 0,0.
	grey    func() plane
	pyramid [levels]func() plane // blurred, and each half the size of the last
}

// A Match is where a crop was found.
type Match struct {
	Bounds image.Rectangle // on the screen
	Score  float64         // the correlation, 1 at best
	Scale  float64         // its size there, over its size when it was cut
}

// NewScene wraps the area of pixels, which has screen coordinates and must not change afterwards.
// It does no work until a search needs it.
func NewScene(pixels *image.RGBA, area image.Rectangle) *Scene {
	s := &Scene{pixels: pixels, area: area.Intersect(pixels.Rect)}
	s.grey = sync.OnceValue(func() plane { return greyOf(pixels, s.area) })
	for level := range s.pyramid {
		s.pyramid[level] = sync.OnceValue(func() plane { return s.grey().shrunk(float64(int(1)<<level), coarseBlur) })
	}
	return s
}

// Near looks for c at one scale, from 0.5 to 2, with its top left corner within 32 pixels of at.
// Even when c is exactly there, a twin within that reach makes it [ErrAmbiguous].
func (s *Scene) Near(c *Crop, at image.Point, scale float64) (Match, error) {
	if !(scale >= minScale && scale <= maxScale) {
		return Match{}, ErrMissing
	}
	size := image.Pt(round(scale*float64(c.Size().X)), round(scale*float64(c.Size().Y)))
	around := NewScene(s.pixels, image.Rectangle{at, at.Add(size)}.Inset(-reach).Intersect(s.area))
	return around.search(c, scale)
}

// Find looks for c near at, then anywhere, and then at the other sizes that a change of display scale could give it.
// The first of those searches to see it decides.
func (s *Scene) Find(c *Crop, at image.Point) (Match, error) {
	m, err := s.Near(c, at, 1)
	if errors.Is(err, ErrMissing) {
		m, err = s.search(c, 1)
	}
	if errors.Is(err, ErrMissing) {
		m, err = s.searchRedrawn(c, otherScales())
	}
	return m, err
}

// search returns the one place in the whole scene that shows c at this scale.
func (s *Scene) search(c *Crop, scale float64) (Match, error) {
	if scale != 1 {
		return s.searchRedrawn(c, []float64{scale})
	}
	var best Match
	var corners image.Rectangle
	for corner := range s.grey().passing(c.probes, c.Size()) {
		m, ok := s.try(c, corner)
		if !ok {
			continue
		}
		corners = corners.Union(image.Rect(0, 0, 1, 1).Add(corner))
		if max(corners.Dx(), corners.Dy())-1 > smear {
			return Match{}, ErrAmbiguous
		}
		if m.Score > best.Score {
			best = m
		}
	}
	if corners.Empty() {
		return Match{}, ErrMissing
	}
	return best, nil
}

// try judges the place with this corner in the grey plane.
func (s *Scene) try(c *Crop, corner image.Point) (m Match, ok bool) {
	place := c.pixels.Rect.Add(corner)
	m = Match{Bounds: place.Add(s.area.Min), Score: 1, Scale: 1}
	if s.showsExactly(c, m.Bounds.Min) {
		return m, true
	}
	m.Score, ok = c.verify(s.grey().part(place), s.pixels, m.Bounds.Min)
	return m, ok
}

func (s *Scene) showsExactly(c *Crop, at image.Point) bool {
	y := at.Y
	for row := range slices.Chunk(c.pixels.Pix, c.pixels.Stride) {
		if !bytes.HasPrefix(s.pixels.Pix[s.pixels.PixOffset(at.X, y):], row) {
			return false
		}
		y++
	}
	return true
}

func round(v float64) int { return int(math.Round(v)) }
