package rfb

import (
	"bytes"
	"errors"
	"image"
	"io"
	"slices"
	"testing"
)

func update(rectangles ...[]byte) []byte {
	return append(encode(uint8(gotUpdate), byte(0), uint16(len(rectangles))), slices.Concat(rectangles...)...)
}

func rectangle(x, y, width, height int, encoding int32, body ...any) []byte {
	return append(encode(uint16(x), uint16(y), uint16(width), uint16(height), encoding), encode(body...)...)
}

// zrleOf is the first ZRLE rectangle of a connection, one pixel high.
func zrleOf(width int, tiles ...byte) []byte {
	return newDeflater().rectangle(image.Rect(0, 0, width, 1), tiles)
}

// smallDecoder has a limit that a test can afford to reach.
func smallDecoder(r io.Reader) *Decoder {
	d := NewDecoder(r, image.Pt(100, 70))
	d.maxPixels = 200 * 200
	return d
}

// sound has a message of each kind, and leaves a screen of 3 by 1 with the greys 1, 1 and 2.
func sound() []byte {
	return slices.Concat(
		encode(uint8(gotBell)),
		encode(uint8(gotCutText), [3]byte{}, uint32(2), []byte("hi")),
		encode(uint8(gotColourMap), [3]byte{}, uint16(1), [6]byte{}),
		update(zrleOf(100, tileSolid, 9, 9, 9, tileRuns, 8, 8, 8, 35), rectangle(0, 0, 3, 1, encodingDesktopSize)),
		update(
			rectangle(5, 5, 9, 2, encodingCursor, [9*2*pixelBytes + 2*2]byte{}),
			rectangle(0, 0, 3, 1, encodingRaw, []byte{1, 1, 1, 0, 2, 2, 2, 0, 3, 3, 3, 0}),
			rectangle(900, 900, 0, 5, encodingRaw),
			rectangle(1, 0, 2, 1, encodingCopyRect, [2]uint16{0, 0}),
		),
	)
}

func unsound() map[string][]byte {
	whole := rectangle(0, 0, 100, 70, encodingCopyRect, [2]uint16{})
	return map[string][]byte{
		"an unknown type":        {200},
		"an unknown encoding":    update(rectangle(0, 0, 1, 1, 7)),
		"a huge clipboard":       encode(uint8(gotCutText), [3]byte{}, uint32(maxCutText+1)),
		"a huge screen":          update(rectangle(0, 0, 201, 200, encodingDesktopSize)),
		"an empty screen":        update(rectangle(0, 0, 0, 200, encodingDesktopSize)),
		"a huge pointer":         update(rectangle(0, 0, 201, 200, encodingCursor)),
		"endless copies":         update(slices.Repeat([][]byte{whole}, 30)...),
		"painting outside":       update(rectangle(100, 0, 1, 1, encodingRaw)),
		"copying from outside":   update(rectangle(0, 0, 2, 2, encodingCopyRect, [2]uint16{99, 0})),
		"a huge length":          update(rectangle(0, 0, 1, 1, encodingZRLE, uint32(1<<31))),
		"no zlib":                update(rectangle(0, 0, 1, 1, encodingZRLE, uint32(2), []byte("no"))),
		"a zlib bomb":            update(zrleOf(1, make([]byte, 1<<20)...)),
		"too few pixels":         update(zrleOf(2, tileRaw, 1, 2, 3)),
		"an unknown tile":        update(zrleOf(1, 129)),
		"a long run":             update(zrleOf(2, tileRuns, 1, 2, 3, 2)),
		"a packed stray colour":  update(zrleOf(1, 3, 0, 0, 0, 1, 1, 1, 2, 2, 2, 0xc0)),
		"a stray colour for run": update(zrleOf(1, tileLeastRuns, 0, 0, 0, 1, 1, 1, 2)),
	}
}

// decodeAll returns the error that ends a stream, and checks what callers rely on.
func decodeAll(t *testing.T, d *Decoder) error {
	for {
		u, err := d.Next()
		if err != nil {
			return err
		}
		if pixels := pixelsIn(d.Screen.Rect.Size()); pixels == 0 || pixels > d.maxPixels {
			t.Fatalf("the screen is %v", d.Screen.Rect)
		}
		if u != nil && slices.ContainsFunc(u.Painted, func(area image.Rectangle) bool { return area.Empty() || !area.In(d.Screen.Rect) }) {
			t.Fatalf("painted %v of %v", u.Painted, d.Screen.Rect)
		}
	}
}

func TestDecoder(t *testing.T) {
	d := smallDecoder(bytes.NewReader(sound()))
	if err := decodeAll(t, d); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	if want := []byte{1, 1, 1, opaque, 1, 1, 1, opaque, 2, 2, 2, opaque}; !bytes.Equal(d.Screen.Pix, want) {
		t.Errorf("got %v", d.Screen.Pix)
	}
	for what, stream := range unsound() {
		if err := decodeAll(t, smallDecoder(bytes.NewReader(stream))); !errors.Is(err, ErrProtocol) {
			t.Errorf("%s: got %v", what, err)
		}
	}
}
