// Package crop keeps small pictures of controls, and finds them again in a window by normalised cross-correlation.
// Wrap a screenshot with [NewScene], take a picture with [Cut], and look for it in a later scene with [Scene.Find].
//
// A wrong match is a wrong click, so correlation only proposes. A place must also agree with the crop in every small
// block and in colour, and be the only one that does.
package crop

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
)

// The limits of a crop.
const (
	minSide     = 8
	maxWidth    = 640
	maxHeight   = 160
	minContrast = 40 // grey levels from its darkest pixel to its lightest
	maxFileSize = 1 << 20
)

// framing is by how many pixels an edge may differ between two crops of the same picture.
const framing = 2

// ErrUnfit says that a picture could not be told from others. It is wrapped with the cause.
var ErrUnfit = errors.New("the picture is unfit to be found again")

// A Crop is a small picture of a control. It never changes, and is safe to share.
type Crop struct {
	pixels   *image.RGBA // opaque, with its corner at 0,0
	grey     plane
	contrast float32
	probes   []probe
}

// Cut copies r, which must lie inside the scene's area. It refuses what could not be told apart, even in s itself.
func Cut(s *Scene, r image.Rectangle) (*Crop, error) {
	if err := checkSize(r.Size()); err != nil {
		return nil, err
	}
	if !r.In(s.area) {
		return nil, fmt.Errorf("%w: %v is not inside %v", ErrUnfit, r, s.area)
	}
	c, err := newCrop(opaque(s.pixels, r))
	if err != nil {
		return nil, err
	}
	if _, err := s.search(c, 1); err != nil {
		return nil, fmt.Errorf("%w: not unique in its own scene", ErrUnfit)
	}
	return c, nil
}

// Decode reads a PNG of at most 1 MiB, from 8x8 to 640x160 pixels, with nothing transparent.
func Decode(data []byte) (*Crop, error) {
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%w: too large: %d bytes, and the most is %d", ErrUnfit, len(data), maxFileSize)
	}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the picture is not a PNG: %w", err)
	}
	if err := checkSize(image.Pt(config.Width, config.Height)); err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	if p, ok := picture.(interface{ Opaque() bool }); ok && !p.Opaque() {
		return nil, fmt.Errorf("%w: partly transparent, as no screenshot is", ErrUnfit)
	}
	return newCrop(opaque(picture, picture.Bounds()))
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

func newCrop(pixels *image.RGBA) (*Crop, error) {
	c := &Crop{pixels: pixels, grey: greyOf(pixels, pixels.Rect)}
	if c.contrast = c.grey.contrast(); c.contrast < minContrast {
		return nil, fmt.Errorf("%w: too plain: it spans %.0f grey levels, and the least is %d", ErrUnfit, c.contrast, minContrast)
	}
	c.probes = probesOf(c.grey, c.leastStep)
	return c, nil
}

// opaque copies r to 0,0. A capture's fourth byte is padding, and may hold anything.
func opaque(from image.Image, r image.Rectangle) *image.RGBA {
	pixels := image.NewRGBA(image.Rectangle{Max: r.Size()})
	draw.Draw(pixels, pixels.Rect, from, r.Min, draw.Src)
	for i := 3; i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] = 0xff
	}
	return pixels
}

// Size is the crop's width and height.
func (c *Crop) Size() image.Point { return c.pixels.Rect.Size() }

// Image returns a copy of the picture, with its corner at 0,0.
func (c *Crop) Image() image.Image { return opaque(c.pixels, c.pixels.Rect) }

// PNG encodes the picture without loss.
func (c *Crop) PNG() []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, c.pixels) // it fails only on an empty picture or a failing writer
	return b.Bytes()
}

// Same reports whether other is the same picture, give or take two pixels at each edge.
func (c *Crop) Same(other *Crop) bool {
	spare := c.Size().Sub(other.Size())
	for y := max(0, spare.Y) - framing; y <= min(0, spare.Y)+framing; y++ {
		for x := max(0, spare.X) - framing; x <= min(0, spare.X)+framing; x++ {
			if shift := image.Pt(x, y); c.overlaps(other, shift) || other.overlaps(c, shift.Mul(-1)) {
				return true
			}
		}
	}
	return false
}

// overlaps reports whether other, with its corner at shift, matches the part of c that it covers.
func (c *Crop) overlaps(other *Crop, shift image.Point) bool {
	shared := c.pixels.Rect.Intersect(other.pixels.Rect.Add(shift))
	part := Crop{pixels: c.pixels.SubImage(shared).(*image.RGBA), grey: c.grey.part(shared)}
	part.contrast = part.grey.contrast()
	_, ok := part.verify(other.grey.part(shared.Sub(shift)), other.pixels, shared.Min.Sub(shift))
	return ok
}
