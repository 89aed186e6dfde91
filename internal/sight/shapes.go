package sight

import (
	"image"

	"github.com/runtask/runtask/internal/ocr"
)

// formOf judges a word by its shape alone.
func (p *picture) formOf(f *phrase) form {
	w, h := f.bounds.Dx(), f.bounds.Dy()
	isDash := f.widest == w && h >= minTextHeight && h < minIconSide && w > 2*h && w < smallSide && p.hasBlock(f, h-1)
	isDots := w > 2 && abs(f.tallest-w) <= 1 && h > 3*w && p.isInk(centre(f.bounds).X, centre(f.bounds).Y, f.ground) // of a menu
	switch {
	case isDash || isDots:
		return figure
	case w > 3*h || h > 2*w:
		return text
	}
	outline := p.outlineOf(f)
	if outline.isArrow() {
		return arrow
	}
	if tick := p.tickForm(f, outline); tick != text {
		return tick
	}
	switch {
	case h < minIconSide || !isSquarish(f.bounds):
		return text
	case p.hasBlock(f, max(minTextHeight+1, 2*min(w, h)/5)) && (2*w <= 3*h || h >= minSurfaceWidth):
		return figure
	case 4*w >= 3*h && 2*w <= 3*h && (5*f.widest >= 3*w || h >= minSurfaceWidth && w <= h+2):
		return symbol
	}
	return text
}

// An outline has, for each row of a phrase, how far its ink is from the left and from the right.
type outline struct {
	width  int
	insets [][2]int
}

func (p *picture) outlineOf(f *phrase) outline {
	r := f.bounds
	o := outline{r.Dx(), make([][2]int, r.Dy())}
	for i := range o.insets {
		left, right := 0, 0
		for left < o.width && !p.isInk(r.Min.X+left, r.Min.Y+i, f.ground) {
			left++
		}
		for left+right < o.width && !p.isInk(r.Max.X-1-right, r.Min.Y+i, f.ground) {
			right++
		}
		o.insets[i] = [2]int{left, right}
	}
	return o
}

func (o outline) extent(row int) int { return o.width - o.insets[row][0] - o.insets[row][1] }

// isArrow reports whether o narrows evenly to a point, and is wider than a "v" is.
func (o outline) isArrow() bool {
	h := len(o.insets)
	if h < 3 || 4*o.width < 5*h || o.extent(1) < o.width*2/3 || o.extent(h-1) > max(3, o.width/3) {
		return false
	}
	for row := 2; row < h; row++ {
		if abs(o.insets[row][0]-o.insets[row][1]) > 1 || o.extent(row) > o.extent(row-1) && row > h/3 {
			return false
		}
	}
	return true
}

// hasArrowAfter reports whether a box has a triangle that points down just beyond its right edge, on a button too narrow to be a surface.
func (p *picture) hasArrowAfter(s *surface) bool {
	const narrowest, plainly = 5, 120
	r := image.Rect(s.bounds.Max.X, s.bounds.Min.Y, s.bounds.Max.X+s.bounds.Dy(), s.bounds.Max.Y).Intersect(p.bounds)
	isSolid := func(x, y int) bool { return image.Pt(x, y).In(r) && p.at(x, y).contrast(s.colour) >= plainly }
	runAt := func(x, y int) (x0, x1 int) {
		for x0 = x; isSolid(x0-1, y) && isSolid(x, y); {
			x0--
		}
		for x1 = x; isSolid(x1, y); {
			x1++
		}
		return x0, x1
	}
	for x := r.Min.X; x < r.Max.X; x++ {
		last, rows := 0, 0
		for y := r.Min.Y; y < r.Max.Y; y++ {
			switch x0, x1 := runAt(x, y); {
			case x1 > x0 && abs(x0+x1-1-2*x) <= 1 && (rows == 0 && x1-x0 >= narrowest || rows > 0 && x1-x0 <= last):
				last, rows = x1-x0, rows+1
			case x1 == x0 && rows >= 3 && last <= 3:
				return true
			default:
				rows = 0
			}
		}
	}
	return false
}

// tickForm returns square or round for the box of a checkbox or radio, and otherwise text.
func (p *picture) tickForm(f *phrase, o outline) form {
	h := len(o.insets)
	if !isSquare(f.bounds) || h < minIconSide || h > smallSide || f.widest < o.width-2 {
		return text
	}
	filled, lopsided := 0, 0
	for row, inset := range o.insets {
		filled += o.extent(row)
		if row > 0 && row < h-1 { // the pale side of a bevel may not show
			lopsided += abs(inset[0]-inset[1]) + abs(o.extent(row)-o.extent(h-1-row))/2
		}
	}
	middle := centre(f.bounds)
	isClosed := o.extent(h/2) >= o.width-1 && p.inkIn(glyph{ground: f.ground}, image.Rect(middle.X, f.bounds.Min.Y, middle.X+1, f.bounds.Max.Y)).bounds.Dy() >= h-1
	share := 100 * filled / size(f.bounds)
	switch {
	case !isClosed || lopsided > 3*h/2 || share < 50:
		return text
	case share >= 91 || min(o.extent(1), o.extent(h-2)) >= o.width-1:
		if p.isMostlyPlain(f.bounds.Inset(h/6)) && !p.isRuled(f.bounds.Inset(h/4)) {
			return square
		}
	case 3*o.extent(h/4) > 2*o.width && p.isRinged(f.bounds) && !p.isDisc(f):
		return round
	case abs(2*o.extent(h/4)-o.width) <= lineWidth+1 && o.extent(h/4) > o.extent(1)+1 && o.extent(h/4) < o.extent(h/2-1):
		return round // a diamond
	}
	return text
}

// isMostlyPlain reports whether the colour of one of r's corners fills a third of it, as it does round a tick.
func (p *picture) isMostlyPlain(r image.Rectangle) bool {
	for _, c := range []colour{p.at(r.Min.X, r.Min.Y), p.at(r.Max.X-1, r.Max.Y-1), p.at(centre(r).X, r.Min.Y+1)} {
		alike := 0
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if p.at(x, y).distance(c) <= inkContrast {
					alike++
				}
			}
		}
		if 3*alike >= size(r) {
			return true
		}
	}
	return false
}

// isRuled reports whether r has lines across it, as a document's icon has. A tick has one stroke in each column, and a cross two that meet.
func (p *picture) isRuled(r image.Rectangle) bool {
	const plainly, fewestEdges = 16, 4
	edges := 0
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		along := 0
		for x := r.Min.X; x < r.Max.X; x++ {
			if p.at(x, y).contrast(p.at(x, y-1)) > plainly && p.at(x, y).contrast(p.at(centre(r).X, y)) <= plainly {
				along++
			}
		}
		if 3*along >= 2*r.Dx() {
			edges++
		}
	}
	return edges >= fewestEdges
}

// isRinged reports whether the middle of r is the same to left and right, and above and below.
func (p *picture) isRinged(r image.Rectangle) bool {
	const unlike = 48
	r = r.Inset(r.Dy() / 4)
	differences := 0
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			if p.at(x, y).contrast(p.at(r.Min.X+r.Max.X-1-x, r.Min.Y+r.Max.Y-1-y)) > unlike {
				differences++
			}
		}
	}
	return 2*differences <= size(r)
}

// isDisc reports whether f is filled with one colour, as a bullet or a face in a list is, and no radio.
func (p *picture) isDisc(f *phrase) bool {
	middle, rim := centre(f.bounds), f.bounds.Min.X+f.bounds.Dx()/8
	fill := p.at(middle.X, middle.Y)
	for x := rim; x < middle.X; x++ {
		if p.at(x, middle.Y).distance(fill) > inkContrast {
			return false
		}
	}
	return fill.isVivid() || fill.contrast(f.ground) > caretContrast
}

// isChecked reports whether a tick's box holds a mark, or is filled with colour.
func (p *picture) isChecked(r image.Rectangle, ground colour) bool {
	const marked = 40
	inner := r.Inset(3 * r.Dy() / 10)
	lightest, darkest := 0, 255
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			lightest, darkest = max(lightest, p.at(x, y).lightness()), min(darkest, p.at(x, y).lightness())
		}
	}
	middle := p.at(centre(r).X, centre(r).Y)
	return lightest-darkest > marked || middle.isVivid() || darkest < ground.lightness()-2*marked
}

// hasBlock reports whether a square with some side fits wholly in a phrase's ink.
func (p *picture) hasBlock(f *phrase, side int) bool {
	return ocr.FitsSquare(f.bounds, side, func(x, y int) bool { return p.isInk(x, y, f.ground) })
}
