//go:build linux

package wlr

import (
	"encoding/binary"
	"flag"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestTapsCoverEachLogicalPixelAndNoMore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		logical, physical := rapid.IntRange(1, 3000).Draw(r, "logical"), rapid.IntRange(1, 6000).Draw(r, "physical")
		for i, under := range taps(0, logical, logical, physical, 1) {
			sum := 0
			for _, tap := range under {
				if sum += tap.weight; tap.weight < 0 || tap.offset*logical >= (i+1)*physical || (tap.offset+1)*logical <= i*physical {
					r.Fatalf("pixel %d has the taps %v", i, under)
				}
			}
			if sum != wholeWeight {
				r.Fatalf("the weights of pixel %d come to %d", i, sum)
			}
		}
	})
}

func TestEachFormatGivesItsColour(t *testing.T) {
	want := color.RGBA{0xff, 0x80, 0x00, 0xff}
	for format, pixel := range map[string]string{
		"\x01\x00\x00\x00": "\x00\x80\xff\x00", "XB24": "\xff\x80\x00\x00", "RG24": "\x00\x80\xff", "BG24": "\xff\x80\x00",
		"XR30": "\x00\x00\xf8\x3f", "XB30": "\xff\x03\x08\x00",
	} {
		l := layout{binary.LittleEndian.Uint32([]byte(format)), image.Pt(1, 2), len(pixel)}
		p, err := l.packing()
		if err != nil {
			t.Fatal(err)
		}
		picture := image.NewRGBA(image.Rect(5, 5, 6, 7))
		newView([]byte(strings.Repeat("\x00", len(pixel))+pixel+"\x00"), l, p, 0, true).paint(picture, picture.Rect)
		if got := picture.RGBAAt(5, 5); got != want {
			t.Errorf("%q gives %v", format, got)
		}
	}
	for _, l := range []layout{{7, image.Pt(1, 1), 4}, {1, image.Pt(2, 1), 4}, {1, image.Pt(1, 1<<20), 4}, {1, image.Pt(-1, 1), 4}} {
		if _, err := l.packing(); err == nil {
			t.Errorf("%v was taken", l)
		}
	}
}
