package ocr

import (
	"image"
	"slices"
	"strings"
	"unicode"
)

// mend holds a reading against the ink, for the mistakes that change a number
// and that tesseract makes in every view, so that no vote would catch them.
func mend(reading Line, line ink, pieces []image.Rectangle) Line {
	number := isNumber(reading.Text)
	if number && len(pieces) > 1 && isMinus(pieces[0], line.h) && reading.Text[0] != '-' {
		reading.Text = "-" + reading.Text
	}
	if line.h < 8 && len(reading.Text) > 1 && strings.ContainsAny(reading.Text, "68") {
		reading.Confidence *= 0.6 // so small, 0, 6 and 8 differ by one grey pixel
	}
	runes := []rune(reading.Text)
	if len(runes) > 1 && strings.ContainsRune("cosuvwxz", runes[0]) && startsWithCapital(pieces, line.h) {
		runes[0] = unicode.ToUpper(runes[0])
		reading.Text = string(runes)
	}
	switch glyphs := len(runes) - strings.Count(reading.Text, " "); {
	case number && glyphs < len(pieces): // a point or a digit was passed over
		reading.Confidence /= 2
		return reading
	case glyphs != len(pieces):
		return reading
	}
	for i, r := range runes {
		if r == ' ' {
			continue
		}
		glyph := line.cut(pieces[0])
		pieces = pieces[1:]
		switch {
		case r == ',' && glyph.isPoint():
			runes[i] = '.'
		case (strings.ContainsRune("689", r) || r == '@' && number) && glyph.isRing(): // a dot or a slash in it misleads
			runes[i] = '0'
		}
	}
	return Line{string(runes), reading.Confidence}
}

// startsWithCapital reports whether the first piece is one letter that stands taller than some other. Tesseract goes by shape, in which C is c.
func startsWithCapital(pieces []image.Rectangle, height int) bool {
	return len(pieces) > 1 && pieces[0].Dx() <= pieces[0].Dy()+1 && slices.ContainsFunc(pieces[1:], func(other image.Rectangle) bool {
		return 2*other.Dy() >= height && other.Min.Y >= pieces[0].Min.Y+2 && other.Max.Y >= pieces[0].Max.Y
	})
}

// isNumber allows for a zero that was read as @.
func isNumber(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && strings.Trim(text, "0123456789@.,- ") == ""
}

func isMinus(piece image.Rectangle, height int) bool {
	return piece.Dx() > piece.Dy() && piece.Min.Y >= height/4 && piece.Max.Y <= height-height/5
}

// hasSpace reports whether any two pieces are as far apart as words.
func hasSpace(pieces []image.Rectangle, height int) bool {
	for i := 1; i < len(pieces); i++ {
		if (pieces[i].Min.X-pieces[i-1].Max.X)*7 > height*2 {
			return true
		}
	}
	return false
}

// isPoint tells a full stop from a comma, which is tall or leans.
func (k ink) isPoint() bool {
	for y := range k.h {
		for x := range k.w {
			if (k.at(x, y) > solid) != (k.at(x, k.h-1-y) > solid) {
				return false
			}
		}
	}
	return k.h <= k.w
}

// isRing reports whether neither flank of a glyph has a dent. An 8 has one on each side, and a 6 or a 9 on one.
func (k ink) isRing() bool {
	if k.w < 4 || k.h < 7 {
		return false
	}
	left, right := make([]float64, k.h), make([]float64, k.h)
	for y := range k.h {
		left[y], right[y] = k.clearance(0, y, 1), k.clearance(k.w-1, y, -1)
	}
	return max(dent(left), dent(right)) < 0.2
}

// clearance is how far along a row, in parts of a pixel, the ink begins.
func (k ink) clearance(x, y, step int) (distance float64) {
	var darkest uint8
	for ; x >= 0 && x < k.w && darkest <= solid; x += step {
		darkest = max(darkest, k.at(x, y))
		distance += 1 - float64(darkest)/255
	}
	return distance
}

// dent is the furthest that an outline falls back from what it reaches both above and below.
func dent(outline []float64) (deepest float64) {
	for y := 1; y < len(outline)-1; y++ {
		deepest = max(deepest, outline[y]-max(slices.Min(outline[:y]), slices.Min(outline[y+1:])))
	}
	return deepest
}
