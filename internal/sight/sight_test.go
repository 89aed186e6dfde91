package sight_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/internal/sight"
)

func TestRolesComeFromShapesInAnyThemeAndScale(t *testing.T) {
	for name, look := range map[string]theme{"light": light, "dark": dark, "edgeless": edgeless} {
		for _, scale := range []float64{1, 1.5, 2} {
			t.Run(fmt.Sprint(name, " at ", scale), func(t *testing.T) {
				d := newDrawing(t, look, scale, 420, 300)
				d.form(0, 0)
				wantItems(t, d.find(t, nil), "text, clickable", "text, clickable", "text, clickable", "text", "textbox", "text", "textbox",
					"checkbox, checked", "checkbox", "radio", "radio, checked", "combobox", "button", "button", "button", "text")
			})
		}
	}
}

func TestWordsBecomeNamesAndValues(t *testing.T) {
	d := newDrawing(t, dark, 1.5, 420, 300)
	d.form(0, 0)
	wantItems(t, d.find(t, tesseract(t)), "text File, clickable", "text Edit, clickable", "text Help, clickable",
		"text Name", "textbox", "text Town", "textbox = Lisbon", "checkbox Gift wrap, checked", "checkbox Express", "radio Card",
		"radio Cash, checked", "combobox = Green", "button", "button Save", "button Cancel", "text Nothing is sent to anyone at all until the form has been saved.")
}

func TestLayouts(t *testing.T) {
	for name, test := range map[string]struct {
		draw func(*drawing)
		want []string
	}{
		"buttons that share borders": {func(d *drawing) {
			d.button("Left", 10, 10, 70)
			d.button("Middle", 79, 10, 70)
			d.button("Right", 148, 10, 70)
		}, []string{"button", "button", "button"}},
		"a steep gradient": {func(d *drawing) {
			d.box(d.face, 10, 10, 100, 24, 0)
			for y := range 22 {
				d.fill(fmt.Sprintf("#%02x%02xff", 255-5*y, 255-3*y), 11, float64(11+y), 98, 1, 0)
			}
			d.text("Save", 45, 27)
		}, []string{"button"}},
		"a list that drops from a narrow button": {func(d *drawing) {
			d.box(d.ground, 10, 10, 120, 22, 0)
			d.text("Basic", 14, 26)
			d.box(d.ground, 129, 10, 14, 22, 0)
			d.triangle(131, 19, 10, 5)
		}, []string{"combobox"}},
		"a frame is no control": {func(d *drawing) {
			d.box(d.ground, 10, 10, 200, 60, 0)
			d.button("Apply", 70, 26, 80)
		}, []string{"button"}},
		"a text area": {func(d *drawing) {
			d.box(d.well, 10, 10, 250, 100, 0)
			d.text("Dear reader", 14, 26)
			d.text("many thanks", 14, 44)
		}, []string{"textbox, multiline"}},
		"a list with a selected row": {func(d *drawing) {
			d.box(d.well, 10, 10, 150, 62, 0)
			d.fill("#a0c0f0", 11, 31, 148, 20, 0)
			for i, fruit := range []string{"Apple", "Banana", "Cherry"} {
				d.text(fruit, 16, 26+20*float64(i))
			}
		}, []string{"text, clickable", "text, clickable", "text, clickable"}},
		"selected text": {func(d *drawing) {
			d.field("", 10, 10)
			d.fill("#a0c0f0", 14, 13, 46, 18, 0)
			d.text("Lisbon", 15, 27)
		}, []string{"textbox"}},
		"a link in a sentence": {func(d *drawing) {
			end := d.text("Before you go on with any of this, you have to read all the ", 5, 20)
			d.ink = "#0000ee"
			d.text("terms", end, 20)
		}, []string{"text", "text, clickable"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDrawing(t, light, 1, 420, 120)
			test.draw(d)
			wantItems(t, d.find(t, nil), test.want...)
		})
	}
}

func TestCaretChangesNothing(t *testing.T) {
	for _, words := range []string{"", "Lisbon", "happy", "Hall", "1"} {
		for name, caret := range map[string]struct{ top, width, height float64 }{"thin": {13, 1, 18}, "from edge to edge": {11, 2, 22}} {
			for _, scale := range []float64{1, 2} {
				d := newDrawing(t, light, scale, 200, 44)
				end := d.field(words, 10, 10)
				without := d.find(t, &checksums{})
				d.fill(d.ink, math.Ceil(end)+1, caret.top, caret.width, caret.height, 0)
				if with := d.find(t, &checksums{}); len(with) != 1 || !slices.Equal(with, without) {
					t.Errorf("%q with a caret %s at scale %v:\ngot  %v\nwant %v", words, name, scale, with, without)
				}
			}
		}
	}
}

func TestFocusRingsChangeNoNameOrRole(t *testing.T) {
	for name, dashes := range map[string][]float64{"dotted": {1, 1}, "dashed": {2, 1}, "solid": nil} {
		t.Run(name, func(t *testing.T) {
			d := newDrawing(t, light, 1, 120, 50)
			d.button("Save", 10, 10, 80)
			without := describe(d.find(t, &checksums{}))
			d.SetDash(dashes...)
			d.SetLineCapButt()
			d.DrawRectangle(13.5, 13.5, 73, 21)
			d.Stroke()
			wantItems(t, d.find(t, &checksums{}), without...)
		})
	}
}

func TestHighlightLeavesAnEntryOfAMenuBarAsItWas(t *testing.T) {
	bar := func(highlight string) []sight.Item {
		d := newDrawing(t, light, 1, 200, 60)
		d.fill(highlight, 42, 4, 42, 24, 0)
		d.text("File", 10, 20)
		d.text("Edit", 50, 20)
		d.text("Help", 92, 20)
		return d.find(t, nil)
	}
	wantItems(t, bar("#a0c0f0"), describe(bar(light.ground))...)
}

// textures are what a screen may show that is not controls.
func textures() map[string]*image.RGBA {
	random := rand.New(rand.NewPCG(1, 2))
	paint := func(shade func(x, y int) int) *image.RGBA {
		pixels := image.NewRGBA(image.Rect(0, 0, 1280, 800))
		for i := range pixels.Pix {
			pixels.Pix[i] = uint8(shade(i/4%1280, i/4/1280))
		}
		return pixels
	}
	hills := func(x, y int) int { return int(128 + 90*math.Sin(float64(x)/37)*math.Cos(float64(y)/23)) }
	return map[string]*image.RGBA{
		"noise":      paint(func(int, int) int { return random.IntN(256) }),
		"photograph": paint(func(x, y int) int { return hills(x, y) + random.IntN(1+x/100) }),
		"halftone":   paint(func(x, y int) int { return 255 * min(1, x%4+y%4) }),
	}
}

func TestTexturesAreNotControls(t *testing.T) {
	for name, pixels := range textures() {
		words := &checksums{}
		if items, err := sight.Find(t.Context(), pixels, pixels.Rect, words); err != nil || len(items) > 20 || words.crops > 20 {
			t.Errorf("%s: %d items from %d crops, %v", name, len(items), words.crops, err)
		}
	}
}

func TestItemsAreBoundedAndReadInOneCall(t *testing.T) {
	d, words := newDrawing(t, light, 1, 1280, 800), &checksums{}
	for i := range 1000 {
		d.text("word", float64(i%25*50), float64(15+i/25*20))
	}
	if items := d.find(t, words); len(items) != 600 || words.crops != 600 || words.calls != 1 {
		t.Errorf("%d items from %d crops in %d calls", len(items), words.crops, words.calls)
	}
}

type failing struct{ err error }

func (f failing) Read(context.Context, []*image.Gray) ([]ocr.Line, error) { return nil, f.err }

func TestFailureToReadIsReturned(t *testing.T) {
	d, broken := newDrawing(t, light, 1, 320, 300), errors.New("broken")
	d.form(0, 0)
	if _, err := sight.Find(t.Context(), d.pixels(), d.pixels().Rect, failing{broken}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	if _, err := sight.Find(t.Context(), d.pixels(), d.pixels().Rect, failing{}); err == nil {
		t.Error("too few lines were taken")
	}
}

// BenchmarkFind times a screen of 1280 by 800, without the reading.
func BenchmarkFind(b *testing.B) {
	d := newDrawing(b, light, 1, 1280, 800)
	for i := range 9 {
		d.form(float64(i%3*420), float64(i/3*285))
	}
	screens := textures()
	screens["forms"] = d.pixels()
	for _, name := range []string{"forms", "photograph", "noise", "halftone"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := sight.Find(b.Context(), screens[name], screens[name].Rect, &checksums{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
