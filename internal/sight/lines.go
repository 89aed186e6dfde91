package sight

import (
	"slices"
	"strings"
)

// linesOf arranges phrases as they are read.
func linesOf(phrases []*phrase) [][]*phrase {
	sets := forest{}.grown(len(phrases))
	sortByTop(phrases)
	for i := 1; i < len(phrases); i++ {
		if inLine(phrases[i-1].bounds, phrases[i].bounds) {
			sets.join(i-1, i)
		}
	}
	return groups(phrases, sets)
}

func textOf(lines [][]*phrase, separator string) string {
	var texts []string
	for _, line := range lines {
		var words []string
		for _, f := range line {
			// Beside words, a drawing is an icon whatever it reads as.
			if f.words() != "" && (f.form == text || !slices.ContainsFunc(line, func(f *phrase) bool { return !f.mayBeIcon() })) {
				words = append(words, f.words())
			}
		}
		if len(words) > 0 {
			texts = append(texts, strings.Join(words, " "))
		}
	}
	return strings.Join(texts, separator)
}

// hasColumns reports whether most lines have several texts, as a menu bar or a table does. In a field, it takes more than two spaces.
func (p *picture) hasColumns(s *surface, lines [][]*phrase) bool {
	spread := 0
	for _, line := range lines {
		texts := slices.DeleteFunc(slices.Clone(line), (*phrase).mayBeIcon)
		if len(texts) > 1 && (!s.isPaper() || p.isBar(s) && len(lines) == 1 || gapAcross(texts[0].bounds, texts[1].bounds) > 3*texts[0].tallest/2) {
			spread++
		}
	}
	return 2*spread >= len(lines) && spread > 0
}

// endsInArrow reports whether a line is a choice and the arrow that drops the others down. A button's own arrow stands closer.
func endsInArrow(line []*phrase) bool {
	last := len(line) - 1
	return last > 0 && line[last].form == arrow && line[last-1].form == text && gapAcross(line[last-1].bounds, line[last].bounds) > lineWidth+1
}

// isCompact reports whether phrases can be the caption of one button, which has at most one icon beside its words.
func isCompact(phrases []*phrase) bool {
	if len(phrases) != 2 {
		return len(phrases) == 1 || len(phrases) == 3 && len(linesOf(phrases)) > 1
	}
	a, b := phrases[0], phrases[1]
	return !a.mayBeIcon() || !b.mayBeIcon() || gapAcross(a.bounds, b.bounds) <= min(a.bounds.Dy(), b.bounds.Dy())/2
}

// isProse reports whether lines start in the top left corner and have no icons, as typed text does.
func isProse(s *surface, lines [][]*phrase) bool {
	first := lines[0][0].bounds
	corner := first.Min.Sub(s.bounds.Min)
	return max(corner.X, corner.Y) <= max(first.Dy(), minSurfaceWidth) && !slices.ContainsFunc(lines, func(line []*phrase) bool {
		return line[0].form != text && (len(line) > 1 || line[0].form != symbol)
	})
}

// mayBeList reports whether the lines of a text area could as well be rows to choose from.
func mayBeList(lines [][]*phrase) bool {
	const fewestRows = 3
	return len(lines) >= fewestRows && !slices.ContainsFunc(lines, func(line []*phrase) bool { return line[0].isSentence() })
}
