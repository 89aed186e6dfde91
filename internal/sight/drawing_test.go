package sight_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"image"
	"image/draw"
	"slices"
	"testing"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"

	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/internal/sight"
	"github.com/runtask/runtask/platform"
)

// A theme is the colours of a drawing, and how round its corners are.
type theme struct {
	ground, face, well, edge, ink string
	radius                        float64
}

var (
	light    = theme{"#efefef", "#dcdcdc", "#ffffff", "#909090", "#101010", 0}
	dark     = theme{"#353535", "#484848", "#262626", "#141414", "#eeeeee", 4}
	edgeless = theme{"#eef0f4", "#7fb0ff", "#ffffff", "", "#101010", 6}
)

// A drawing is a window that a test paints, in units of its scale.
type drawing struct {
	*gg.Context
	theme
	scale float64
}

func newDrawing(t testing.TB, look theme, scale, width, height float64) *drawing {
	t.Helper()
	font, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(font, &opentype.FaceOptions{Size: 14 * scale, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	d := &drawing{gg.NewContext(int(width*scale), int(height*scale)), look, scale}
	d.SetFontFace(face)
	d.SetHexColor(look.ground)
	d.Clear()
	return d
}

func (d *drawing) pixels() *image.RGBA { return d.Image().(*image.RGBA) }

func (d *drawing) px(units float64) float64 { return float64(int(units * d.scale)) }

func (d *drawing) fill(colour string, x, y, w, h, radius float64) {
	d.SetHexColor(colour)
	d.DrawRoundedRectangle(d.px(x), d.px(y), d.px(x+w)-d.px(x), d.px(y+h)-d.px(y), radius*d.scale)
	d.Fill()
}

func (d *drawing) box(colour string, x, y, w, h, radius float64) {
	if d.edge != "" {
		d.fill(d.edge, x, y, w, h, radius)
	}
	d.fill(colour, x+1, y+1, w-2, h-2, max(0, radius-1))
}

// text writes on a baseline, and returns where the words end.
func (d *drawing) text(words string, x, y float64) float64 {
	d.SetHexColor(d.ink)
	d.DrawString(words, d.px(x), d.px(y))
	width, _ := d.MeasureString(words)
	return x + width/d.scale
}

func (d *drawing) button(words string, x, y, w float64) {
	d.box(d.face, x, y, w, 28, d.radius)
	width, _ := d.MeasureString(words)
	d.text(words, x+(w-width/d.scale)/2, y+19)
}

func (d *drawing) field(words string, x, y float64) (end float64) {
	d.box(d.well, x, y, 180, 24, d.radius)
	return d.text(words, x+5, y+17)
}

func (d *drawing) tick(words string, x, y, radius float64, checked bool) {
	d.fill("#808080", x, y, 14, 14, radius)
	d.fill(d.well, x+1, y+1, 12, 12, max(0, radius-1))
	if checked {
		d.fill(d.ink, x+4, y+4, 6, 6, 3)
	}
	d.text(words, x+20, y+12)
}

func (d *drawing) triangle(x, y, w, h float64) {
	d.SetHexColor(d.ink)
	d.MoveTo(d.px(x), d.px(y))
	d.LineTo(d.px(x+w), d.px(y))
	d.LineTo((d.px(x)+d.px(x+w))/2, d.px(y+h))
	d.Fill()
}

// form draws one of everything, with its corner at x, y.
func (d *drawing) form(x, y float64) {
	d.text("Help", d.text("Edit", d.text("File", x+10, y+20)+16, y+20)+16, y+20)
	d.text("Name", x+10, y+67)
	d.field("", x+70, y+50)
	d.text("Town", x+10, y+102)
	d.field("Lisbon", x+70, y+85)
	d.tick("Gift wrap", x+10, y+125, 0, true)
	d.tick("Express", x+140, y+125, 0, false)
	d.tick("Card", x+10, y+155, 7, false)
	d.tick("Cash", x+140, y+155, 7, true)
	d.box(d.face, x+10, y+185, 120, 28, d.radius)
	d.text("Green", x+18, y+204)
	d.triangle(x+112, y+197, 10, 5)
	d.fill(d.ink, x+160, y+190, 18, 18, 9)
	d.button("Save", x+10, y+225, 80)
	d.button("Cancel", x+100, y+225, 80)
	d.text("Nothing is sent to anyone at all until the form has been saved.", x+10, y+280)
}

// find looks at a whole drawing.
func (d *drawing) find(t testing.TB, words sight.Words) []sight.Item {
	t.Helper()
	items, err := sight.Find(t.Context(), d.pixels(), d.pixels().Rect, words)
	if err != nil {
		t.Fatal(err)
	}
	return items
}

// moved returns a picture that has pixels at another place, amid black.
func moved(pixels *image.RGBA, by image.Point) *image.RGBA {
	larger := image.NewRGBA(pixels.Rect.Add(by).Inset(-5))
	draw.Draw(larger, pixels.Rect.Add(by), pixels, pixels.Rect.Min, draw.Src)
	return larger
}

// checksums reads a crop as its checksum, so that two readings agree only if every byte does.
type checksums struct{ calls, crops int }

func (c *checksums) Read(_ context.Context, crops []*image.Gray) (lines []ocr.Line, _ error) {
	c.calls, c.crops = c.calls+1, c.crops+len(crops)
	for _, crop := range crops {
		lines = append(lines, ocr.Line{Text: fmt.Sprintf("%v%08x", crop.Rect.Size(), crc32.ChecksumIEEE(crop.Pix)), Confidence: 1})
	}
	return lines, nil
}

func tesseract(t testing.TB) *ocr.Reader {
	reader := ocr.New(nil)
	t.Cleanup(reader.Close)
	return reader
}

// describe gives each item's role, words and states, in sorted order.
func describe(items []sight.Item) (lines []string) {
	states := []struct {
		state platform.State
		word  string
	}{{platform.Checked, "checked"}, {platform.Clickable, "clickable"}, {platform.Multiline, "multiline"}}
	for _, item := range items {
		line := string(item.Role)
		if item.Name != "" {
			line += " " + item.Name
		}
		if item.Value != "" {
			line += " = " + item.Value
		}
		for _, s := range states {
			if item.State.Has(s.state) {
				line += ", " + s.word
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func wantItems(t testing.TB, items []sight.Item, want ...string) {
	t.Helper()
	if got, want := describe(items), slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
