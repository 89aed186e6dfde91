package ocr

import (
	"image"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// A view is one way to show a line to tesseract. Its mistakes differ from view to view,
// which is what makes a vote among them worth having.
type view struct {
	height  float64 // of the enlarged line, in pixels
	stretch float64 // widens it, since screen fonts are narrower than print
	blur    float64 // in screen pixels; it rounds the steps of bitmap fonts
	gamma   float64 // above 1, thins the strokes, which keeps small loops open
	// before and after are set beside the line. They give a lone glyph the size and the
	// baseline without which tesseract cannot tell C from c, and often sees nothing.
	before, after string
}

const margin = 12

// page draws a line as the view shows it.
func (v view) page(line ink) ink {
	parts := []ink{v.enlarge(line)}
	if v.before != "" {
		parts = slices.Insert(parts, 0, v.letter(v.before))
	}
	if v.after != "" {
		parts = append(parts, v.letter(v.after))
	}
	return beside(parts)
}

// unframe takes the view's own words off a reading. One that lacks them is void.
func (v view) unframe(words []word) []word {
	if len(words) == 0 {
		return nil
	}
	first, last := &words[0], &words[len(words)-1]
	var begins, ends bool
	first.text, begins = strings.CutPrefix(first.text, v.before)
	last.text, ends = strings.CutSuffix(last.text, v.after)
	if !begins || !ends {
		return nil
	}
	return slices.DeleteFunc(words, func(w word) bool { return w.text == "" })
}

func (v view) letter(text string) ink {
	mask := image.NewAlpha(image.Rect(0, 0, 7*len(text), 13))
	(&font.Drawer{Dst: mask, Src: image.Opaque, Face: basicfont.Face7x13, Dot: fixed.P(0, 11)}).DrawString(text)
	word := ink{mask.Rect.Dx(), mask.Rect.Dy(), mask.Pix}
	return view{height: v.height, stretch: 1.1, blur: 0.55, gamma: 1}.enlarge(word.cut(word.extent(word.bounds(), 0)))
}

func (v view) enlarge(line ink) ink {
	scale := v.height / float64(max(line.h, 6))
	line = line.cut(line.bounds().Inset(-2)) // room for the blur
	large := line.resample(scale*v.stretch, v.blur).resample(scale, v.blur)
	darkest := float64(max(slices.Max(large.pix), 1))
	var tone [256]uint8
	for i := range int(darkest) + 1 {
		tone[i] = uint8(255 * math.Pow(float64(i)/darkest, v.gamma))
	}
	for i, p := range large.pix {
		large.pix[i] = tone[p]
	}
	return large
}

// resample scales the rows through a Gaussian filter and makes them columns, so two calls scale both ways.
func (k ink) resample(scale, blur float64) ink {
	out := blank(k.h, int(math.Ceil(float64(k.w)*scale)))
	blur /= min(scale, 1)
	weights := make([]float64, 2*int(math.Ceil(3*blur))+1)
	for to := range out.h {
		centre := (float64(to)+0.5)/scale - 0.5
		first, total := int(math.Round(centre))-len(weights)/2, 0.0
		for i := range weights {
			d := (float64(first+i) - centre) / blur
			weights[i] = math.Exp(-d * d / 2)
			total += weights[i]
		}
		for y := range k.h {
			sum := 0.0
			for i, weight := range weights {
				sum += weight * float64(k.at(first+i, y))
			}
			out.pix[to*out.w+y] = uint8(sum/total + 0.5)
		}
	}
	return out
}

// beside sets pictures in a row, centred on one line, within a margin.
func beside(parts []ink) ink {
	const gap = 4
	w, h := 2*margin-gap, 0
	for _, part := range parts {
		w, h = w+part.w+gap, max(h, part.h+2*margin)
	}
	page, x := blank(w, h), margin
	for _, part := range parts {
		for y := range part.h {
			copy(page.pix[(y+(h-part.h)/2)*w+x:], part.pix[y*part.w:][:part.w])
		}
		x += part.w + gap
	}
	return page
}
