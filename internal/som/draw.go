package som

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"
	"sync"

	"github.com/fogleman/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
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

// digitMasks has each digit as it stands at the left of a label.
var digitMasks = sync.OnceValue(func() (masks [10]*image.Alpha) {
	parsed, _ := opentype.Parse(gobold.TTF) // it is compiled in
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72, Hinting: font.HintingFull})
	for digit := range masks {
		masks[digit] = image.NewAlpha(image.Rect(0, 0, digitWidth+2, labelHeight))
		pen := font.Drawer{Dst: masks[digit], Src: image.Opaque, Face: face, Dot: fixed.P(1, labelHeight-2)}
		pen.DrawString(strconv.Itoa(digit))
	}
	return masks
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

func (b box) colour() color.RGBA { return markColours[b.mark%len(markColours)] }

func drawMarks(canvas *image.RGBA, boxes []box) {
	placeLabels(boxes, canvas)
	for _, b := range boxes {
		paint := image.NewUniform(b.colour())
		for _, side := range subtract(b.bounds, []image.Rectangle{b.bounds.Inset(1)}) {
			draw.Draw(canvas, side, paint, image.Point{}, draw.Src)
		}
		if !b.label.Inset(-1).Overlaps(b.bounds) {
			drawLeader(canvas, b)
		}
	}
	for _, b := range boxes {
		draw.Draw(canvas, b.label, image.NewUniform(b.colour()), image.Point{}, draw.Src)
		for i, digit := range strconv.Itoa(b.mark) {
			mask := digitMasks()[digit-'0']
			draw.DrawMask(canvas, mask.Rect.Add(b.label.Min).Add(image.Pt(i*digitWidth, 0)), image.White, image.Point{}, mask, image.Point{}, draw.Over)
		}
	}
}

// drawLeader joins a label to a box that it does not overlap.
func drawLeader(canvas *image.RGBA, b box) {
	from := b.label.Min.Add(b.label.Max).Div(2)
	pen := gg.NewContextForRGBA(canvas)
	pen.SetColor(b.colour())
	pen.DrawLine(float64(from.X), float64(from.Y),
		float64(min(max(from.X, b.bounds.Min.X), b.bounds.Max.X)), float64(min(max(from.Y, b.bounds.Min.Y), b.bounds.Max.Y)))
	pen.Stroke()
}
