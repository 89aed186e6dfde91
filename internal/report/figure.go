package report

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/runtask/runtask/internal/trace"
)

// A figure is a picture in its place on the page, with what is drawn over it. Its units are the screen's pixels.
type figure struct {
	Caption, Window string
	Picture         *picture
	// Missing says why there is no picture.
	Missing       string
	Width, Height int
	Marks         *marks
	Action        drawnAction

	// It shows a screen, or else a file.
	screen   int
	isMarked bool
	aim      trace.Aim
	file     string
}

// marks is all of a screen's marks in three SVG elements, since a long run has a hundred thousand.
type marks struct {
	ID string
	// Boxes and Labels are paths. X and Y place each of the Digits.
	Boxes, Labels, Digits, X, Y string
}

func drawMarks(boxes []trace.Box, area image.Rectangle) *marks {
	const digitWidth, height = 7, 12
	var outlines, labels, digits, x, y strings.Builder
	for i, box := range boxes {
		r := within(box, area)
		if r.Empty() {
			continue
		}
		number := strconv.Itoa(i + 1)
		corner := image.Pt(r.Min.X, max(0, r.Min.Y-height/2)) // astride the edge, where it hides least
		outlines.WriteString(outline(r))
		labels.WriteString(outline(image.Rectangle{corner, corner.Add(image.Pt(len(number)*digitWidth+3, height))}))
		digits.WriteString(number)
		for place := range number {
			fmt.Fprint(&x, corner.X+2+place*digitWidth, " ")
			fmt.Fprint(&y, corner.Y+height-2, " ")
		}
	}
	return &marks{Boxes: outlines.String(), Labels: labels.String(), Digits: digits.String(), X: x.String(), Y: y.String()}
}

// A drawnAction is SVG paths: the target's Box, a Shade over all else, and the Pointer's place and way.
type drawnAction struct{ Box, Shade, Pointer string }

func drawAction(aim trace.Aim, area image.Rectangle) (drawn drawnAction) {
	if box := within(aim.Box, area); !box.Empty() {
		whole := area.Sub(area.Min)
		drawn.Box = outline(box.Inset(-2).Intersect(whole))
		drawn.Shade = outline(whole) + drawn.Box
	}
	if aim.Point != nil {
		radius := max(5, area.Dx()/100) // a large screen is shown smaller
		from := image.Pt(aim.Point.X, aim.Point.Y).Sub(area.Min)
		drawn.Pointer = fmt.Sprintf("M%d %da%[3]d %[3]d 0 1 0 0 -.1z", from.X-radius, from.Y, radius)
		for _, p := range aim.Action.Via.Points() {
			next := p.Sub(area.Min)
			drawn.Pointer += fmt.Sprintf("M%d %dL%d %d", from.X, from.Y, next.X, next.Y)
			from = next
		}
		if aim.To != nil {
			drawn.Pointer += arrow(from, image.Pt(aim.To.X, aim.To.Y).Sub(area.Min), 2.5*float64(radius))
		}
	}
	return drawn
}

func arrow(from, to image.Point, head float64) string {
	const spread = math.Pi / 7
	back := math.Atan2(float64(from.Y-to.Y), float64(from.X-to.X))
	path := fmt.Sprintf("M%d %dL%d %d", from.X, from.Y, to.X, to.Y)
	for _, angle := range []float64{back - spread, back + spread} {
		path += fmt.Sprintf("M%d %dl%.1f %.1f", to.X, to.Y, head*math.Cos(angle), head*math.Sin(angle))
	}
	return path
}

func outline(r image.Rectangle) string {
	return fmt.Sprintf("M%d %dH%dV%dH%dz", r.Min.X, r.Min.Y, r.Max.X, r.Max.Y, r.Min.X)
}

func rectangle(b trace.Box) image.Rectangle { return image.Rect(b[0], b[1], b[2], b[3]) }

// within returns the part of a box that a picture of an area shows, from that picture's corner.
func within(b trace.Box, area image.Rectangle) image.Rectangle {
	return rectangle(b).Intersect(area).Sub(area.Min)
}
