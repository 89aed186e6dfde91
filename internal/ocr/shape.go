package ocr

import (
	"image"
	"math"
	"strings"
	"unicode"
)

// Levels of ink.
const (
	faint = 48
	solid = 110
)

// signOf names a lone sign by its shape. Cut tight, these have too little in them for tesseract.
func signOf(k ink) string {
	small := k.w <= 3 && k.h <= 3 || k.w <= 5 && k.h <= 5 && k.density() > 0.6
	k = k.cut(k.extent(k.bounds(), solid))
	bars := k.bars()
	switch {
	case k.w == 0:
		return ""
	case len(bars) == 1 && bars[0].Dy() == k.h && k.w >= 3 && k.w*2 >= k.h*3 && k.w <= 24 && k.h <= 5:
		return "-"
	case small && abs(k.w-k.h) <= 1:
		return "."
	case len(bars) == 2 && bars[0].Min.Y == 0 && bars[1].Max.Y == k.h && k.w >= k.h && k.w <= 4*k.h &&
		k.extent(image.Rect(0, bars[0].Max.Y, k.w, bars[1].Min.Y), solid).Empty():
		return "="
	case len(bars) == 1 && k.isCross(bars[0]):
		return "+"
	case k.isSlash():
		return "/"
	}
	return ""
}

// bars returns the runs of rows that are inked from side to side.
func (k ink) bars() (bars []image.Rectangle) {
	for y := range k.h {
		full := true
		for x := range k.w {
			full = full && (k.at(x, y) > solid || k.w > 3 && (x == 0 || x == k.w-1) && k.at(x, y) > faint)
		}
		if last := len(bars) - 1; full && last >= 0 && bars[last].Max.Y == y {
			bars[last].Max.Y++
		} else if full {
			bars = append(bars, image.Rect(0, y, k.w, y+1))
		}
	}
	return bars
}

// isCross reports whether all but a bar is one thin stem through its middle.
func (k ink) isCross(bar image.Rectangle) bool {
	above := k.extent(image.Rect(0, 0, k.w, bar.Min.Y), solid)
	below := k.extent(image.Rect(0, bar.Max.Y, k.w, k.h), solid)
	stem := above.Union(below)
	return !above.Empty() && !below.Empty() && abs(above.Dy()-below.Dy()) <= 1+k.h/12 && abs(k.w-k.h) <= 1+k.h/4 &&
		stem.Dx()*5 <= k.w*2 && abs(stem.Min.X-(k.w-stem.Max.X)) <= 1+k.w/12
}

// isSlash reports whether the picture is one thin, steep stroke from its bottom left to its top right.
func (k ink) isSlash() bool {
	if k.h < 6 || k.w < 2 || k.w*4 < k.h-1 || k.w*4 > k.h*3 {
		return false
	}
	for y := range k.h {
		row := k.extent(image.Rect(0, y, k.w, y+1), solid)
		want := float64(k.w-row.Dx()) * float64(k.h-1-y) / float64(k.h-1)
		if row.Empty() || row.Dx() > 1+k.h/6 || row.Dx() == k.w || math.Abs(float64(row.Min.X)-want) > 0.7+float64(k.h)/60 {
			return false
		}
	}
	return true
}

// isIcon reports whether a picture is unlike the text that was read in it. Tesseract has no
// answer for "not text": it is sure that a smiling face is ©, and a cog 0.
func isIcon(k ink, text string) bool {
	runes := []rune(text)
	if k.w > 2*k.h || len(runes) > 1 && unspaced(runes[0]) {
		return false
	}
	if k.h >= 12 && FitsSquare(k.bounds(), k.h/3+1, func(x, y int) bool { return k.at(x, y) > solid }) {
		return true
	}
	if len(runes) != 1 {
		return false
	}
	switch r := runes[0]; {
	case unspaced(r):
		return k.w*4 < k.h*3 || strings.ContainsRune("口回国图田目日曰画圆园四罗", r) // frames, which many icons are
	case unicode.IsUpper(r) || r == '%':
		return false
	case unicode.IsDigit(r) || unicode.IsLetter(r) || strings.ContainsRune("()[]/?!$#", r):
		return k.h >= 12 && k.w*8 > k.h*7 // too wide for one
	default:
		return k.h >= 12 || !strings.ContainsRune("*+<>&@", r)
	}
}

// FitsSquare reports whether a square of some side fits wholly in the ink within r. That tells a drawing from letters, whose strokes are thin.
func FitsSquare(r image.Rectangle, side int, isInk func(x, y int) bool) bool {
	tall := make([]int, r.Dx()) // the ink's run upwards, in each column
	for y := r.Min.Y; y < r.Max.Y; y++ {
		wide := 0
		for i := range tall {
			if tall[i]++; !isInk(r.Min.X+i, y) {
				tall[i] = 0
			}
			if wide++; tall[i] < side {
				wide = 0
			}
			if wide >= side {
				return true
			}
		}
	}
	return false
}

func abs(n int) int { return max(n, -n) }
