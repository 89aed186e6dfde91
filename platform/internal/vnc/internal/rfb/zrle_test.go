package rfb

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"
)

// A deflater is a server's end of the zlib stream.
type deflater struct {
	*zlib.Writer
	out *bytes.Buffer
}

func newDeflater() deflater {
	out := new(bytes.Buffer)
	w, _ := zlib.NewWriterLevel(out, zlib.BestSpeed)
	return deflater{w, out}
}

func (d deflater) rectangle(area image.Rectangle, tiles []byte) []byte {
	defer d.out.Reset()
	_, _ = d.Write(tiles)
	_ = d.Flush()
	return rectangle(area.Min.X, area.Min.Y, area.Dx(), area.Dy(), encodingZRLE, uint32(d.out.Len()), d.out.Bytes())
}

// randomTile makes up a tile of any kind, and returns its encoding and its pixels.
func randomTile(random *rand.Rand, size image.Point) (encoded []byte, pixels []color.RGBA) {
	kind := []int{0, 1, 2 + random.IntN(15), 128, 130 + random.IntN(126)}[random.IntN(5)]
	encoded = []byte{byte(kind)}
	newColour := func() color.RGBA {
		c := color.RGBA{byte(random.Int()), byte(random.Int()), byte(random.Int()), opaque}
		encoded = append(encoded, c.R, c.G, c.B)
		return c
	}
	var palette []color.RGBA
	for range kind % 128 {
		palette = append(palette, newColour())
	}
	for left := size.X * size.Y; left > 0; left = size.X*size.Y - len(pixels) {
		run, index := min(left, 1+random.IntN(1<<random.IntN(11))), random.IntN(max(1, len(palette)))
		length := append(bytes.Repeat([]byte{255}, (run-1)/255), byte((run-1)%255))
		var colour color.RGBA
		switch {
		case kind == 0:
			colour, run = newColour(), 1
		case kind == 1:
			colour = palette[0]
		case kind <= 16:
			colour, run = palette[index], 1
			width := map[int]int{2: 1, 3: 2, 4: 2}[kind]
			if width == 0 {
				width = 4
			}
			bit := len(pixels) % size.X * width % 8
			if bit == 0 {
				encoded = append(encoded, 0)
			}
			encoded[len(encoded)-1] |= byte(index << (8 - width - bit))
		case kind == 128:
			colour = newColour()
			encoded = append(encoded, length...)
		case run == 1:
			colour, encoded = palette[index], append(encoded, byte(index))
		default:
			colour, encoded = palette[index], append(append(encoded, byte(index+128)), length...)
		}
		pixels = append(pixels, slices.Repeat([]color.RGBA{colour}, run)...)
	}
	return encoded, pixels
}

// randomTiles paints an area of screen, and returns its encoding.
func randomTiles(random *rand.Rand, screen *image.RGBA, area image.Rectangle) (tiles []byte) {
	for y := area.Min.Y; y < area.Max.Y; y += 64 {
		for x := area.Min.X; x < area.Max.X; x += 64 {
			size := image.Pt(min(64, area.Max.X-x), min(64, area.Max.Y-y))
			encoded, pixels := randomTile(random, size)
			for i, p := range pixels {
				screen.SetRGBA(x+i%size.X, y+i/size.X, p)
			}
			tiles = append(tiles, encoded...)
		}
	}
	return tiles
}

func TestZRLERoundTrip(t *testing.T) {
	random, size := rand.New(rand.NewPCG(6143, 16)), image.Pt(200, 150)
	wire, server, want := new(bytes.Buffer), newDeflater(), image.NewRGBA(image.Rectangle{Max: size})
	d := NewDecoder(wire, size)
	for round := range 500 {
		area := image.Rect(random.IntN(size.X+1), random.IntN(size.Y+1), random.IntN(size.X+1), random.IntN(size.Y+1))
		wire.Write(update(server.rectangle(area, randomTiles(random, want, area))))
		if _, err := d.Next(); err != nil || !bytes.Equal(d.Screen.Pix, want.Pix) {
			t.Fatalf("round %d, %v: the pixels differ, or %v", round, area, err)
		}
	}
}
