package album

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// SheetTextSize is the size in pixels of the face that a sheet is laid out for.
const SheetTextSize = 14

// The measures of a sheet, in pixels.
const (
	sheetWidth, tallestSheet = 1000, 30_000
	gutter, padding          = 12, 8
	lineHeight, leastCard    = 19, 110
)

// A sheet is laid out first, since its height is known only then.
type sheet struct {
	face    font.Face
	strokes []func(*image.RGBA)
	bottom  int
}

// Sheet draws a contact sheet: for each page a heading, and each picture at its own size over its id and its name.
func Sheet(pages []Page, face font.Face) (image.Image, error) {
	s := sheet{face: face, bottom: gutter}
	for _, page := range pages {
		s.heading(page)
		for rest := page.Controls; len(rest) > 0; {
			rest = s.row(rest)
		}
		s.bottom += gutter
	}
	if s.bottom > tallestSheet {
		return nil, fault.New(fault.Usage, "there are too many pictures for one sheet").WithHint("draw one app at a time, with --app")
	}
	canvas := image.NewRGBA(image.Rect(0, 0, sheetWidth, s.bottom))
	draw.Draw(canvas, canvas.Rect, grey(0xe8), image.Point{}, draw.Src)
	for _, stroke := range s.strokes {
		stroke(canvas)
	}
	return canvas, nil
}

func grey(level uint8) image.Image { return image.NewUniform(color.Gray{Y: level}) }

func (s *sheet) heading(page Page) {
	bar := image.Rect(gutter, s.bottom, sheetWidth-gutter, s.bottom+lineHeight+padding)
	s.paint(bar, grey(0x30))
	s.write(fmt.Sprintf("%s   %s   %s", page.Label(), excerpt.Line(page.App+" "+page.Site), excerpt.Quote(page.Title, 80)), bar.Min.Add(image.Pt(padding, padding/2)), 0xff)
	s.bottom = bar.Max.Y + gutter
}

// row lays out as many controls as fit, and returns the others.
func (s *sheet) row(controls []Control) (rest []Control) {
	var cards []image.Rectangle
	left, height := gutter, 0
	for _, c := range controls {
		id, name := captions(c)
		width := max(leastCard, sizeOf(c).X, font.MeasureString(s.face, id).Ceil(), font.MeasureString(s.face, name).Ceil()) + 2*padding
		if left+width > sheetWidth-gutter && len(cards) > 0 {
			break
		}
		cards, left, height = append(cards, image.Rect(left, s.bottom, left+width, s.bottom)), left+width+gutter, max(height, sizeOf(c).Y)
	}
	s.bottom += height + 2*lineHeight + 3*padding
	for i, card := range cards {
		c := controls[i]
		card.Max.Y = s.bottom
		s.paint(card, grey(0xff))
		if corner := card.Min.Add(image.Pt(padding, padding+(height-sizeOf(c).Y)/2)); c.Crop != nil {
			place := image.Rectangle{corner, corner.Add(sizeOf(c))}
			s.paint(place.Inset(-1), grey(0xb0))
			s.paint(place, c.Crop.Image())
		}
		id, name := captions(c)
		s.write(id, card.Min.Add(image.Pt(padding, height+2*padding)), 0x68)
		s.write(name, card.Min.Add(image.Pt(padding, height+2*padding+lineHeight)), 0)
	}
	s.bottom += gutter
	return controls[len(cards):]
}

func sizeOf(c Control) image.Point {
	if c.Crop == nil {
		return image.Point{}
	}
	return c.Crop.Size()
}

func captions(c Control) (id, name string) {
	switch id = c.Label(); {
	case c.Crop == nil:
		id += ", corrupt"
	case c.IsGone:
		id += ", gone"
	}
	return id, cmp.Or(excerpt.Line(c.Name), "(no name)")
}

func (s *sheet) paint(r image.Rectangle, with image.Image) {
	s.strokes = append(s.strokes, func(canvas *image.RGBA) { draw.Draw(canvas, r, with, image.Point{}, draw.Src) })
}

func (s *sheet) write(text string, corner image.Point, level uint8) {
	s.strokes = append(s.strokes, func(canvas *image.RGBA) {
		(&font.Drawer{Dst: canvas, Src: grey(level), Face: s.face, Dot: fixed.P(corner.X, corner.Y+SheetTextSize)}).DrawString(text)
	})
}
