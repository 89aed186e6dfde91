package rfb

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/rand/v2"
	"testing"
)

// FuzzDecoder takes a stream as each thing that a server can send: a handshake, messages, and the tiles inside ZRLE,
// which mutations would seldom reach through zlib.
func FuzzDecoder(f *testing.F) {
	f.Add(sound(), uint8(0), uint8(0))
	for _, stream := range unsound() {
		f.Add(stream, uint8(0), uint8(0))
	}
	for _, h := range handshakes {
		f.Add([]byte(h.server+serverInit(8, 8, "name")), uint8(0), uint8(0))
	}
	random, area := rand.New(rand.NewPCG(1, 2)), image.Rect(0, 0, 67, 2)
	for range 12 {
		f.Add(randomTiles(random, image.NewRGBA(area), area), uint8(area.Dx()), uint8(area.Dy()))
	}
	f.Fuzz(func(t *testing.T, stream []byte, width, height uint8) {
		desktop, err := Handshake(&script{Reader: bytes.NewReader(stream)}, "secret")
		if err == nil && checkScreen(desktop.Size, maxPixels) != nil {
			t.Fatalf("the screen is %v", desktop.Size)
		}
		_ = decodeAll(t, smallDecoder(bytes.NewReader(stream)))

		deflated := stored(stream)
		tiles := update(rectangle(0, 0, int(width), int(height), encodingZRLE, uint32(len(deflated)), deflated))
		_ = decodeAll(t, smallDecoder(bytes.NewReader(tiles)))
	})
}

// stored begins a zlib stream with one block that is not compressed, and flushes it. A real deflater takes most of a run's time to set up.
func stored(data []byte) []byte {
	length := uint16(len(data))
	stream, _ := binary.Append([]byte{0x78, 0x01, 0}, binary.LittleEndian, [2]uint16{length, ^length})
	return append(append(stream, data[:length]...), 0, 0, 0, 0xff, 0xff)
}
