package check

import (
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// absent is the finding when a search for some words came up empty. That proves nothing where they may have been overlooked.
func absent(frames []*som.Frame, words, got string) finding {
	for _, f := range frames {
		if doubt := doubtIn(f, words); doubt != "" {
			return finding{unknown, got + ", but " + doubt}
		}
	}
	return finding{no, got}
}

// doubtIn says why a frame may show words that were not found in it, or is empty.
func doubtIn(f *som.Frame, words string) string {
	var lines []string
	for _, e := range f.Where(func(e *som.Element) bool { return e.IsDrawn() && e.Visible() && e.Role != platform.RoleWindow }) {
		line := e.Value
		if !e.IsRemembered {
			line = strings.TrimSpace(e.Name + " " + e.Value)
		}
		switch isUnread := e.Name+e.Value == "" || e.IsField() && e.Value == ""; {
		case isUnread && mayHold(e, words):
			return "some words in the picture could not be read"
		case spelling.MayBeMisread(line, words):
			return "the picture was read as " + excerpt.Quote(line, 80)
		case line != "":
			lines = append(lines, line)
		}
	}
	switch {
	case f.Gap != "" && (len(lines) == 0 || words == "" || f.Gap == platform.TooLarge):
		return string(f.Gap)
	case spelling.MayBeMisread(strings.Join(lines, " "), words):
		return "it may be spread over lines of the picture"
	case len(lines) > 0 && isForeign(words) && !slices.ContainsFunc(lines, isForeign):
		return "nothing in its script was read from the picture, which may need another of ocr_languages"
	}
	return ""
}

// mayHold reports whether an element's ink is wide enough for words, or for a line of them. So an icon is not.
func mayHold(e *som.Element, words string) bool {
	const shortestLine = 8 // letters
	letters := 0
	for _, r := range words {
		if letters++; unicode.Is(unicode.Han, r) {
			letters++
		}
	}
	return !e.Ink.Empty() && 5*e.Ink.Dx() >= 2*e.Ink.Dy()*min(letters, shortestLine)
}

func isForeign(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) })
}
