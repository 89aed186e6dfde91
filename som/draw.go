package som

import (
	"image"
	"image/color"
	"strconv"
	"sync"

	"github.com/fogleman/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
)

// The size of a number, in pixels.
const (
	fontSize    = 12
	digitWidth  = 7
	labelHeight = 12
)

// markColours are dark enough for white digits, and tie each number to its box.
var markColours = []color.RGBA{
	{0xd0, 0x10, 0x20, 0xff}, {0x10, 0x50, 0xd0, 0xff}, {0x00, 0x78, 0x30, 0xff}, {0x90, 0x20, 0xb0, 0xff},
	{0xb0, 0x50, 0x00, 0xff}, {0x00, 0x70, 0x80, 0xff}, {0xc0, 0x10, 0x80, 0xff},
}

var labelFont = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(gobold.TTF) // it is compiled in
	return parsed
})

// A box is one mark, in the picture's pixels.
type box struct {
	mark            int
	bounds          image.Rectangle
	isArea, hasTick bool
	label           image.Rectangle
}

// tick is where a box to tick is drawn, which must stay in sight however faint it is.
func (b box) tick() image.Rectangle {
	if !b.hasTick {
		return image.Rectangle{}
	}
	return image.Rect(b.bounds.Min.X, b.bounds.Min.Y, b.bounds.Min.X+b.bounds.Dy(), b.bounds.Max.Y).Intersect(b.bounds)
}

func drawMarks(canvas *image.RGBA, boxes []box) {
	placeLabels(boxes, measureInk(canvas))
	face, _ := opentype.NewFace(labelFont(), &opentype.FaceOptions{Size: fontSize, DPI: 72, Hinting: font.HintingFull})
	pen := gg.NewContextForRGBA(canvas)
	pen.SetFontFace(face)
	pen.SetLineWidth(1)
	pen.SetLineJoin(gg.LineJoinBevel)
	for _, b := range boxes {
		pen.SetColor(markColours[b.mark%len(markColours)])
		// Half a pixel in, a line covers whole pixels.
		pen.DrawRectangle(float64(b.bounds.Min.X)+0.5, float64(b.bounds.Min.Y)+0.5, float64(b.bounds.Dx()-1), float64(b.bounds.Dy()-1))
		if !b.label.Inset(-1).Overlaps(b.bounds) {
			from := b.label.Min.Add(b.label.Max).Div(2)
			pen.DrawLine(float64(from.X), float64(from.Y),
				float64(min(max(from.X, b.bounds.Min.X), b.bounds.Max.X)), float64(min(max(from.Y, b.bounds.Min.Y), b.bounds.Max.Y)))
		}
		pen.Stroke()
	}
	for _, b := range boxes {
		pen.SetColor(markColours[b.mark%len(markColours)])
		pen.DrawRectangle(float64(b.label.Min.X), float64(b.label.Min.Y), float64(b.label.Dx()), float64(b.label.Dy()))
		pen.Fill()
		pen.SetColor(color.White)
		pen.DrawString(strconv.Itoa(b.mark), float64(b.label.Min.X+1), float64(b.label.Max.Y-2))
	}
}
