// Package crop keeps small pictures of controls, and finds them again in a window by normalised cross-correlation.
// Wrap a screenshot with [NewScene], take a picture with [Cut], and look for it in a later scene with [Scene.Find].
package crop

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
)

// The limits of a crop, in pixels.
const (
	minSide   = 8
	maxWidth  = 640
	maxHeight = 160
)

// ErrUnfit says that a picture could not be told from others. It is wrapped with the cause.
var ErrUnfit = errors.New("the picture is unfit to be found again")

// A Crop is a small picture of a control. It never changes, and is safe to share.
type Crop struct {
	pixels *image.RGBA // opaque, with its corner at 0,0
}

// Cut copies r, which must lie inside the scene's area. It refuses what could not be told apart, even in s itself.
func Cut(s *Scene, r image.Rectangle) (*Crop, error) {
	if !r.In(s.area) {
		return nil, fmt.Errorf("%w: %v is not inside %v", ErrUnfit, r, s.area)
	}
	if err := checkSize(r.Size()); err != nil {
		return nil, err
	}
	c := newCrop(s.pixels, r)
	if _, err := s.search(c, s.area); err != nil {
		return nil, fmt.Errorf("%w: too plain, or not unique in its own scene", ErrUnfit)
	}
	return c, nil
}

// Decode reads what [Crop.PNG] wrote.
func Decode(data []byte) (*Crop, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("read the picture: %w", err)
	}
	if err := checkSize(image.Pt(config.Width, config.Height)); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("read the picture: %w", err)
	}
	return newCrop(picture, picture.Bounds()), nil
}

func checkSize(size image.Point) error {
	switch {
	case size.X < minSide || size.Y < minSide:
		return fmt.Errorf("%w: too small: %dx%d, and the least is %dx%d", ErrUnfit, size.X, size.Y, minSide, minSide)
	case size.X > maxWidth || size.Y > maxHeight:
		return fmt.Errorf("%w: too large: %dx%d, and the most is %dx%d", ErrUnfit, size.X, size.Y, maxWidth, maxHeight)
	}
	return nil
}

func newCrop(from image.Image, r image.Rectangle) *Crop {
	pixels := image.NewRGBA(image.Rectangle{Max: r.Size()})
	draw.Draw(pixels, pixels.Rect, from, r.Min, draw.Src)
	for i := 3; i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] = 0xff
	}
	return &Crop{pixels: pixels}
}

// Size is the crop's width and height.
func (c *Crop) Size() image.Point { return c.pixels.Rect.Size() }

// Image returns a copy of the picture, with its corner at 0,0.
func (c *Crop) Image() image.Image { return newCrop(c.pixels, c.pixels.Rect).pixels }

// PNG encodes the picture without loss.
func (c *Crop) PNG() []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, c.pixels) // it fails only on an empty picture or a failing writer
	return b.Bytes()
}

// Same reports whether other is the same picture.
func (c *Crop) Same(other *Crop) bool {
	return c.Size() == other.Size() && bytes.Equal(c.pixels.Pix, other.pixels.Pix)
}
