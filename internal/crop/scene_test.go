package crop

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestFindsThroughHoverAndNoise(t *testing.T) {
	for i, words := range lookAlikes() {
		for _, ground := range []uint8{200, 235, 255} {
			c := newCanvas(t, 1, ground)
			want := c.write(words, 131, 77)
			c.write(lookAlikes()[i^1], 20, 30)
			var b bytes.Buffer
			if err := jpeg.Encode(&b, c.Image(), &jpeg.Options{Quality: 80}); err != nil {
				t.Fatal(err)
			}
			noisy, err := jpeg.Decode(&b)
			if err != nil {
				t.Fatal(err)
			}
			if m, err := sceneOf(noisy).Find(cropOf(t, words, 1), corner()); m.Bounds != want {
				t.Errorf("%q on %d: got %v, %v, want %v", words, ground, m, err, want)
			}
		}
	}
}

func TestNear(t *testing.T) {
	save, c := cropOf(t, "Save", 1), newCanvas(t, 1, 235)
	box := c.write("Save", 20, 30)
	if m, err := c.scene().Near(save, box.Min.Add(image.Pt(9, -7)), 1); m.Bounds != box {
		t.Errorf("got %v, %v, want %v", m, err, box)
	}
	for _, scale := range []float64{0, 1, 1.5} {
		for _, away := range []int{reach + 1, 190, 9999} {
			if _, err := c.scene().Near(save, box.Min.Add(image.Pt(away, 0)), scale); !errors.Is(err, ErrMissing) {
				t.Errorf("%d away at scale %v: %v", away, scale, err)
			}
		}
	}
	c.write("Save", 20, 55)
	if _, err := c.scene().Near(save, box.Min, 1); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("with a twin: %v", err)
	}
	if _, err := c.scene().Find(cropOf(t, "Save", 2), box.Min); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("with a twin at another scale: %v", err)
	}
}

func TestHueMatters(t *testing.T) {
	dot := func(scale float64, hue string) *Scene {
		c := newCanvas(t, scale, 235)
		c.SetHexColor(hue)
		c.DrawCircle(30*scale, 30*scale, 5*scale)
		c.Fill()
		return c.scene()
	}
	const red, green = "e02020", "109010" // equally bright
	c := cut(t, dot(1, red), image.Rect(20, 20, 40, 40).Add(corner()))
	for _, scale := range []float64{1, 1.5} {
		if _, err := dot(scale, red).Find(c, corner()); err != nil {
			t.Errorf("red at %v: %v", scale, err)
		}
		if _, err := dot(scale, green).Find(c, corner()); !errors.Is(err, ErrMissing) {
			t.Errorf("green at %v: %v", scale, err)
		}
	}
}

func TestRedrawnAtOtherScales(t *testing.T) {
	scales, hits, tries := []float64{1, 1.25, 2}, 0, 0
	for i, words := range lookAlikes() {
		for _, from := range scales {
			crop := cropOf(t, words, from)
			for _, to := range scales {
				c := newCanvas(t, to, 235)
				c.write(lookAlikes()[i^1], 20, 30)
				if m, err := c.scene().Find(crop, corner()); err == nil {
					t.Errorf("%q from %v to %v: its look-alike matched: %+v", words, from, to, m)
				}
				if from == to {
					continue
				}
				want := c.write(words, 131, 77)
				tries++
				if m, err := c.scene().Find(crop, corner()); err == nil && m.Bounds.In(want.Inset(-5)) {
					hits++
				} else if err == nil {
					t.Errorf("%q from %v to %v: got %v, want %v", words, from, to, m, want)
				}
			}
		}
	}
	t.Logf("found %d of %d", hits, tries)
	if hits < tries*8/10 {
		t.Error("too few were found")
	}
}

// The probes must turn away no place that the correlation of every place, and its verification, would accept.
func TestProbesLoseNothing(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		gain, noise := rapid.Float64Range(0.55, 1.2).Draw(t, "gain"), rapid.Float64Range(0, 40).Draw(t, "noise")
		size := image.Pt(rapid.IntRange(8, 24).Draw(t, "width"), rapid.IntRange(8, 16).Draw(t, "height"))
		picture := image.NewGray(image.Rect(0, 0, 64, 40))
		for i := range picture.Pix {
			picture.Pix[i] = []uint8{60, 130, 190, 190, 190}[random.IntN(5)]
		}
		c, err := newCrop(opaque(picture, image.Rectangle{Max: size}.Add(image.Pt(random.IntN(41), random.IntN(25)))))
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range picture.Pix {
			picture.Pix[i] = uint8(128 + gain*(float64(v)-128+noise*(2*random.Float64()-1)))
		}
		s := sceneOf(picture)
		var want Match
		for y := 0; y+size.Y <= s.area.Dy(); y++ {
			for x := 0; x+size.X <= s.area.Dx(); x++ {
				if m, ok := s.try(c, image.Pt(x, y)); ok {
					want = m
				}
			}
		}
		if got, err := s.search(c, 1); got != want {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}
