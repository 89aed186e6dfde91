package rfb

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"io"
	"math/bits"
)

const tileSide = 64

// The ways of encoding a tile. The others have a palette, whose size is in the low bits.
const (
	tileRaw       = 0
	tileSolid     = 1
	tileMostPack  = 16
	tileRuns      = 128
	tileLeastRuns = 130
)

type pixel = [pixelBytes]byte

// A zrle is the one zlib stream that runs through all the ZRLE rectangles of a connection.
// It is inflated only as far as their tiles reach, so no input can swell beyond its rectangle.
type zrle struct {
	deflated bytes.Buffer
	inflated *bufio.Reader // nil until the first tile
	// err is the first error in a tile. From then on, reads give zeros.
	err     error
	palette [tileRuns]pixel
	tile    [tileSide * tileSide]pixel
}

func (d *Decoder) paintZRLE(area image.Rectangle) error {
	const mostPerPixel, slack = 5, 64 << 10 // the worst tile takes 4 bytes a pixel
	var length uint32
	if err := read(d.r, &length); err != nil {
		return err
	}
	if int64(d.zrle.deflated.Len())+int64(length) > mostPerPixel*pixelsIn(area.Size())+slack {
		return malformed("%d bytes of ZRLE for %dx%d pixels", length, area.Dx(), area.Dy())
	}
	if _, err := io.CopyN(&d.zrle.deflated, d.r, int64(length)); err != nil || area.Empty() {
		return err
	}
	if err := d.zrle.paint(d.Screen, area); err != nil {
		return malformed("ZRLE: %v", err)
	}
	return nil
}

func (z *zrle) paint(screen *image.RGBA, area image.Rectangle) error {
	if z.inflated == nil {
		stream, err := zlib.NewReader(&z.deflated)
		if err != nil {
			return err
		}
		z.inflated = bufio.NewReader(stream)
	}
	for y := area.Min.Y; y < area.Max.Y; y += tileSide {
		for x := area.Min.X; x < area.Max.X; x += tileSide {
			place := image.Rect(x, y, x+tileSide, y+tileSide).Intersect(area)
			tile := z.tile[:place.Dx()*place.Dy()]
			if z.readTile(tile, place.Dx()); z.err != nil {
				return z.err
			}
			put(screen, place, tile)
		}
	}
	if z.inflated.Buffered() > 0 {
		return errors.New("more than the rectangle holds")
	}
	return nil
}

func put(screen *image.RGBA, place image.Rectangle, tile []pixel) {
	for y := range place.Dy() {
		row := screen.Pix[screen.PixOffset(place.Min.X, place.Min.Y+y):]
		for x, p := range tile[y*place.Dx():][:place.Dx()] {
			*(*pixel)(row[pixelBytes*x:]) = p
		}
	}
}

func (z *zrle) readTile(tile []pixel, width int) {
	switch kind := int(z.readByte()); {
	case kind == tileRaw:
		z.readPixels(tile)
	case kind == tileSolid:
		fill(tile, z.readPixel())
	case kind <= tileMostPack:
		z.readPacked(tile, width, z.readPixels(z.palette[:kind]))
	case kind == tileRuns:
		for len(tile) > 0 && z.err == nil {
			tile = z.readRun(tile, z.readPixel())
		}
	case kind >= tileLeastRuns:
		z.readPaletteRuns(tile, z.readPixels(z.palette[:kind-tileRuns]))
	default:
		z.fail("the unknown kind of tile %d", kind)
	}
}

// readPacked reads indexes of 1, 2 or 4 bits. Each row begins a new byte.
func (z *zrle) readPacked(tile []pixel, width int, palette []pixel) {
	size := bits.Len(uint(len(palette) - 1))
	if size == 3 {
		size = 4
	}
	for ; len(tile) > 0; tile = tile[width:] {
		var packed byte
		for x := range width {
			if x*size%8 == 0 {
				packed = z.readByte()
			}
			tile[x] = z.lookUp(palette, packed>>(8-size))
			packed <<= size
		}
	}
}

func (z *zrle) readPaletteRuns(tile, palette []pixel) {
	const isRun = 0x80
	for len(tile) > 0 && z.err == nil {
		index := z.readByte()
		if colour := z.lookUp(palette, index&^isRun); index&isRun != 0 {
			tile = z.readRun(tile, colour)
		} else {
			tile[0], tile = colour, tile[1:]
		}
	}
}

// readRun reads a length, fills so much of tile, and returns the rest.
func (z *zrle) readRun(tile []pixel, colour pixel) []pixel {
	const goesOn = 255
	length := 1
	for part := goesOn; part == goesOn; {
		part = int(z.readByte())
		if length += part; length > len(tile) {
			z.fail("a run past the end of its tile")
			return nil
		}
	}
	fill(tile[:length], colour)
	return tile[length:]
}

func fill(run []pixel, colour pixel) {
	for i := range run {
		run[i] = colour
	}
}

func (z *zrle) lookUp(palette []pixel, index byte) pixel {
	if int(index) >= len(palette) {
		z.fail("colour %d of a palette of %d", index, len(palette))
		return pixel{}
	}
	return palette[index]
}

func (z *zrle) readPixels(into []pixel) []pixel {
	for i := range into {
		into[i] = z.readPixel()
	}
	return into
}

func (z *zrle) readPixel() pixel { return pixel{z.readByte(), z.readByte(), z.readByte(), opaque} }

func (z *zrle) readByte() (b byte) {
	if z.err == nil {
		b, z.err = z.inflated.ReadByte()
	}
	return b
}

func (z *zrle) fail(format string, args ...any) {
	if z.err == nil {
		z.err = fmt.Errorf(format, args...)
	}
}
