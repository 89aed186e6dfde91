package rfb

import (
	"image"
	"image/draw"
	"io"
)

// The kinds of message that a server sends.
const (
	gotUpdate    = 0
	gotColourMap = 1
	gotBell      = 2
	gotCutText   = 3
)

const (
	pixelBytes = 4
	opaque     = 0xff
	// screensPerUpdate bounds the work of one update, in the largest screens: 16 bytes can ask for a copy of a whole one.
	screensPerUpdate = 4
)

// A Decoder paints a server's messages on a screen. After an error, it is of no more use.
type Decoder struct {
	// Screen is transparent where nothing has been painted yet. A resize replaces it.
	Screen *image.RGBA

	r         io.Reader
	maxPixels int64
	zrle      zrle
}

// An Update is the answer to all the requests that the server has had.
type Update struct {
	// Painted lies within the screen. Its pixels may be as they were.
	Painted   []image.Rectangle
	IsResized bool
}

// NewDecoder reads what follows a [Handshake]. It makes many small reads.
func NewDecoder(r io.Reader, size image.Point) *Decoder {
	return &Decoder{Screen: image.NewRGBA(image.Rectangle{Max: size}), r: r, maxPixels: maxPixels}
}

// Next reads one message. It returns nil for any but an update.
func (d *Decoder) Next() (*Update, error) {
	var kind uint8
	if err := read(d.r, &kind); err != nil {
		return nil, err
	}
	switch kind {
	case gotUpdate:
		return d.update()
	case gotColourMap:
		return nil, d.skipColourMap()
	case gotBell:
		return nil, nil
	case gotCutText:
		return nil, d.skipCutText()
	}
	return nil, malformed("the unknown type %d", kind)
}

func (d *Decoder) update() (*Update, error) {
	var head struct {
		_          byte
		Rectangles uint16
	}
	if err := read(d.r, &head); err != nil {
		return nil, err
	}
	u, budget := &Update{}, screensPerUpdate*d.maxPixels
	for range head.Rectangles {
		var r struct {
			X, Y, Width, Height uint16
			Encoding            int32
		}
		if err := read(d.r, &r); err != nil {
			return nil, err
		}
		area := image.Rect(0, 0, int(r.Width), int(r.Height)).Add(image.Pt(int(r.X), int(r.Y)))
		if budget -= pixelsIn(area.Size()); budget < 0 {
			return nil, malformed("an update of over %d pixels", screensPerUpdate*d.maxPixels)
		}
		if err := d.rectangle(u, area, r.Encoding); err != nil {
			return nil, err
		}
	}
	return u, nil
}

func (d *Decoder) rectangle(u *Update, area image.Rectangle, encoding int32) error {
	var paint func(image.Rectangle) error
	switch encoding {
	case encodingCursor:
		return d.skipCursor(area.Size())
	case encodingDesktopSize:
		*u = Update{IsResized: true}
		return d.resize(area.Size())
	case encodingRaw:
		paint = d.paintRaw
	case encodingCopyRect:
		paint = d.paintCopy
	case encodingZRLE:
		paint = d.paintZRLE
	default:
		return malformed("the encoding %d, which was not asked for", encoding)
	}
	if !area.In(d.Screen.Rect) {
		return malformed("the rectangle %v, outside the screen %v", area, d.Screen.Rect)
	}
	if !area.Empty() {
		u.Painted = append(u.Painted, area)
	}
	return paint(area)
}

func (d *Decoder) resize(size image.Point) error {
	err := checkScreen(size, d.maxPixels)
	if err == nil {
		d.Screen = image.NewRGBA(image.Rectangle{Max: size})
	}
	return err
}

func (d *Decoder) paintRaw(area image.Rectangle) error {
	for y := area.Min.Y; y < area.Max.Y && !area.Empty(); y++ {
		row := d.Screen.Pix[d.Screen.PixOffset(area.Min.X, y):][:pixelBytes*area.Dx()]
		if _, err := io.ReadFull(d.r, row); err != nil {
			return err
		}
		for alpha := pixelBytes - 1; alpha < len(row); alpha += pixelBytes {
			row[alpha] = opaque
		}
	}
	return nil
}

func (d *Decoder) paintCopy(area image.Rectangle) error {
	var source struct{ X, Y uint16 }
	if err := read(d.r, &source); err != nil {
		return err
	}
	from := image.Rectangle{Max: area.Size()}.Add(image.Pt(int(source.X), int(source.Y)))
	if !from.In(d.Screen.Rect) {
		return malformed("a copy from %v, outside the screen %v", from, d.Screen.Rect)
	}
	draw.Draw(d.Screen, area, d.Screen, from.Min, draw.Src) //nolint:gocritic // it minds an overlap
	return nil
}

func (d *Decoder) skipCursor(size image.Point) error {
	if pixelsIn(size) > d.maxPixels {
		return malformed("a pointer of %dx%d", size.X, size.Y)
	}
	mask := image.Pt((size.X+7)/8, size.Y)
	return d.skip(pixelBytes*pixelsIn(size) + pixelsIn(mask))
}

// skipColourMap is for a server that sends one before it has heard that we want none.
func (d *Decoder) skipColourMap() error {
	const colourBytes = 6
	var head struct {
		_       [3]byte
		Colours uint16
	}
	if err := read(d.r, &head); err != nil {
		return err
	}
	return d.skip(colourBytes * int64(head.Colours))
}

func (d *Decoder) skipCutText() error {
	var head struct {
		_      [3]byte
		Length uint32
	}
	if err := read(d.r, &head); err != nil {
		return err
	}
	if head.Length > maxCutText {
		return malformed("a clipboard of %d bytes, over the limit of %d", head.Length, maxCutText)
	}
	return d.skip(int64(head.Length))
}

func (d *Decoder) skip(count int64) error {
	_, err := io.CopyN(io.Discard, d.r, count)
	return err
}
