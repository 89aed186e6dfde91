package sight

import (
	"cmp"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/ocr"
)

const (
	// minTextHeight is that of the smallest letters. Anything lower is punctuation or a fleck.
	minTextHeight = 5
	minIconSide   = 9
	// maxSpace is the widest space in small print. In larger print it is as wide as the letters are tall.
	maxSpace = 9
)

// A phrase is what is read, or clicked, as one: words with ordinary spaces between them, or an icon.
type phrase struct {
	bounds image.Rectangle
	ground colour
	form   form
	// tallest is the height of its tallest glyph, and widest the width of its widest.
	tallest, widest int
	// carets are those on its surface, which are no part of it.
	carets []image.Rectangle
	// links are the parts of it that are blue, unless all is.
	links []*phrase
	ocr.Line
}

func (f *phrase) box() image.Rectangle { return f.bounds }

// A form is what a phrase looks like, before it is read.
type form int

const (
	text   form = iota
	symbol      // a line drawing, which may be a lone character
	figure      // filled, as no character is
	arrow       // pointing down
	square      // the box of a checkbox
	round       // the button of a radio
)

// phrases groups the glyphs on a surface into words, and those into phrases.
func (p *picture) phrases(s *surface) (phrases []*phrase) {
	glyphs, carets := p.withoutCarets(s.glyphs)
	var words []*phrase
	for _, group := range wordsOf(glyphs) {
		word := &phrase{bounds: union(group), ground: group[0].ground, carets: carets}
		for _, g := range group {
			word.tallest, word.widest = max(word.tallest, g.bounds.Dy()), max(word.widest, g.bounds.Dx())
		}
		words = append(words, word)
	}
	var wholes []*phrase
	for _, pieces := range cluster(words, 2, arePieces) {
		whole := joined(pieces)
		whole.form = p.formOf(whole)
		wholes = append(wholes, whole)
	}
	for _, line := range cluster(wholes, 0, areNeighbours) {
		phrases = append(phrases, p.split(line)...)
	}
	return phrases
}

// wordsOf groups glyphs that all but touch. A dot, an accent or a stroke also goes with the nearest glyph
// above or below it, and with no other, so that it cannot tie two lines together.
func wordsOf(glyphs []glyph) [][]glyph {
	const reach = 6
	type partner struct{ index, gap int }
	partners := map[int]partner{}
	sets := forest{}.grown(len(glyphs))
	offer := func(to, other int) {
		a, b := glyphs[to].bounds, glyphs[other].bounds
		gap := gapDown(a, b)
		isSlight := a.Dy() < minTextHeight || 3*a.Dy() <= b.Dy() && a.Dy() <= reach
		if best, has := partners[to]; isSlight && gap <= max(3, min(a.Dx(), b.Dx())/2, 2*a.Dy()) && (!has || gap <= best.gap) {
			partners[to] = partner{other, gap}
		}
	}
	eachPair(glyphs, reach, func(i, j int) {
		a, b := glyphs[i].bounds, glyphs[j].bounds
		switch across := gapAcross(a, b); {
		case inLine(a, b) && across <= letterGap(glyphs[i], glyphs[j]):
			sets.join(i, j)
		case across < 0:
			offer(i, j)
			offer(j, i)
		}
	})
	for i, partner := range partners {
		sets.join(i, partner.index)
	}
	return groups(glyphs, sets)
}

// letterGap is the widest gap at which two glyphs are still of one word.
func letterGap(a, b glyph) int {
	isTile := func(g glyph) bool {
		return min(g.bounds.Dx(), g.bounds.Dy()) >= minSurfaceHeight && isSquare(g.bounds) && 4*g.area >= 3*size(g.bounds)
	}
	isNarrow := func(g glyph) bool { return 3*g.bounds.Dx() < 2*g.bounds.Dy() }
	short, tall := min(a.bounds.Dy(), b.bounds.Dy()), max(a.bounds.Dy(), b.bounds.Dy())
	switch {
	case isTile(a) && isTile(b):
		return -1
	case abs(a.bounds.Max.Y-b.bounds.Max.Y) <= 1 && short > minIconSide+1 && (tall > short+2 || isNarrow(a) || isNarrow(b)):
		return tall / 3 // large letters on one baseline
	}
	return max(2, short/4)
}

// arePieces reports whether two words overlap, or are the upper and lower parts of an icon or a Chinese character.
func arePieces(a, b *phrase) bool {
	both := a.bounds.Union(b.bounds)
	if a.bounds.Overlaps(b.bounds) && inLine(a.bounds, b.bounds) {
		return true
	}
	return gapAcross(a.bounds, b.bounds) < 0 && isSquarish(both) && both.Dy() <= 3*smallSide/5 && min(a.bounds.Dy(), b.bounds.Dy()) < minIconSide
}

// areNeighbours reports whether only a space parts two words. A picture beside two lines is no part of either.
func areNeighbours(a, b *phrase) bool {
	short, tall := min(a.bounds.Dy(), b.bounds.Dy()), max(a.bounds.Dy(), b.bounds.Dy())
	gap := gapAcross(a.bounds, b.bounds)
	if a.form == figure || b.form == figure || tall > 2*short+lineWidth && short > minTextHeight+1 && gap > tall/4 {
		return false
	}
	return inLine(a.bounds, b.bounds) && gap <= max(maxSpace, min(a.tallest, b.tallest), 3*max(a.tallest, b.tallest)/4)
}

// split parts the icons in a line from its words.
func (p *picture) split(line []*phrase) (phrases []*phrase) {
	letters := 0
	for _, word := range line {
		if word.form == text && 2*word.bounds.Dx() > 3*word.bounds.Dy() {
			letters = max(letters, word.tallest)
		}
	}
	start := 0
	for i, word := range line {
		if !standsApart(line, i) && (word.form == text || p.isLetter(line, i, letters)) {
			continue
		}
		if start < i {
			phrases = append(phrases, p.sentence(line[start:i]))
		}
		phrases, start = append(phrases, word), i+1
	}
	if start < len(line) {
		phrases = append(phrases, p.sentence(line[start:]))
	}
	return phrases
}

// standsApart reports whether a word is one wide drawing with room round it, in a line of no long words, as in a toolbar.
func standsApart(line []*phrase, i int) bool {
	const room = 7
	word := line[i]
	return word.widest > minSurfaceHeight && 5*word.widest >= 4*word.bounds.Dx() && !slices.ContainsFunc(line, func(other *phrase) bool {
		return other.bounds.Dx() > max(smallSide-room, 2*other.bounds.Dy()) || other != word && gapAcross(other.bounds, word.bounds) < room
	})
}

// isLetter reports whether a word that could be an icon fits in with the text of its line, whose letters have some height.
func (p *picture) isLetter(line []*phrase, i, letters int) bool {
	word := line[i].bounds
	switch line[i].form {
	case arrow:
		return i+1 < len(line) && letters > 0
	case square, round:
		return word.Dy() <= letters && p.at(centre(word).X, centre(word).Y) == line[i].ground && p.strongest(line[i]).contrast(line[i].ground) > 2*caretContrast
	}
	return line[i].tallest <= letters+1 || slices.ContainsFunc(line, func(other *phrase) bool {
		return other.form == text && abs(other.bounds.Dy()-word.Dy()) <= 1 && 5*gapAcross(other.bounds, word) < 2*word.Dy()
	})
}

// sentence joins words, and notes the links among them.
func (p *picture) sentence(words []*phrase) *phrase {
	whole := joined(words)
	for start, end := 0, 0; start < len(words); start = end + 1 {
		for end = start; end < len(words) && !words[end].isFleck() && p.isBlue(words[end]); {
			end++
		}
		if end > start && end-start < len(words) {
			whole.links = append(whole.links, joined(words[start:end]))
		}
	}
	return whole
}

// joined makes one phrase of text from words.
func joined(words []*phrase) *phrase {
	whole := &phrase{bounds: union(words), ground: words[0].ground, carets: words[0].carets}
	for _, word := range words {
		whole.tallest, whole.widest = max(whole.tallest, word.tallest), max(whole.widest, word.widest)
	}
	return whole
}

// isFleck reports whether f is too slight to mean anything, unless it is all that a control shows.
func (f *phrase) isFleck() bool {
	return f.form == text && (f.bounds.Dy() < minTextHeight || f.bounds.Dx() <= lineWidth || max(f.bounds.Dx(), f.bounds.Dy()) < minTextHeight+2)
}

// limitPhrases keeps the widest phrases, if there are more than can be items.
func limitPhrases(surfaces []*surface) {
	var all []*phrase
	for _, s := range surfaces {
		if slices.ContainsFunc(s.phrases, func(f *phrase) bool { return !f.isFleck() }) || len(s.phrases) > 3 {
			s.phrases = slices.DeleteFunc(s.phrases, (*phrase).isFleck)
		}
		all = append(all, s.phrases...)
	}
	if len(all) <= maxItems {
		return
	}
	slices.SortStableFunc(all, func(a, b *phrase) int { return cmp.Compare(b.bounds.Dx(), a.bounds.Dx()) })
	kept := map[*phrase]bool{}
	for _, f := range all[:maxItems] {
		kept[f] = true
	}
	for _, s := range surfaces {
		s.phrases = slices.DeleteFunc(s.phrases, func(f *phrase) bool { return !kept[f] })
	}
}
