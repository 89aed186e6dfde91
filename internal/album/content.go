package album

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

var (
	// A digit that is part of a word, as in MP3 or 2D, is no figure.
	figure   = regexp.MustCompile(`\b\d+([smhd]|[aApP][mM])?\b`)
	day      = regexp.MustCompile(`(?i)\b(today|yesterday|tomorrow|just now|ago|(mon|tues|wednes|thurs|fri|satur|sun)day)\b|[今昨前]天|刚刚|(星期|周)[一二三四五六日天]`)
	fullStop = regexp.MustCompile(`\S \S.*[^.][.!?]$|[。！？]$`)
)

// contentOf says what kind of changing content an element is, or "" if it may be a control.
func contentOf(e *som.Element) string {
	const mostWords, mostLetters, mostIdeographs = 4, 32, 10
	ideographs := len(slices.DeleteFunc([]rune(e.Name), func(r rune) bool { return !unicode.Is(unicode.Han, r) }))
	isKey := e.IsButton() && utf8.RuneCountInString(e.Name) == 1
	switch {
	case e.IsField() || e.Role == platform.RoleCombobox:
		return "a field, whose text changes"
	case hasSecret(e.Name):
		return "it shows a secret"
	case figure.MatchString(e.Name) && !isKey, day.MatchString(e.Name) && !e.IsButton():
		return "a time, a date or a count"
	case len(strings.Fields(e.Name)) > mostWords || utf8.RuneCountInString(e.Name) > mostLetters || ideographs > mostIdeographs || fullStop.MatchString(e.Name):
		return "a sentence"
	}
	return ""
}

// isRow reports whether e is one of three or more lines that begin one under another. So are the entries of a side bar, which only a model tells from a list.
func isRow(f *som.Frame, e *som.Element) bool {
	const slack, pitch = 2, 6 // pixels, and heights of a line
	isLine := func(e *som.Element) bool { return e.Role == platform.RoleText || e.IsButton() && e.Name != "" }
	reach := pitch * e.Ink.Dy()
	inLine := f.Where(func(other *som.Element) bool {
		apart := other.Ink.Min.Sub(e.Ink.Min)
		return other.IsDrawn() && other.Window == e.Window && isLine(other) && max(apart.X, -apart.X) <= slack && max(apart.Y, -apart.Y) <= 2*reach
	})
	return isLine(e) && len(inLine) >= 3
}

// isInRow is also true of an icon beside a row, which acts on that row alone.
func isInRow(f *som.Frame, e *som.Element) bool {
	isRowBeside := func(line *som.Element) bool {
		return line.Role == platform.RoleText && som.SameRow(e, line) && isRow(f, line)
	}
	return isRow(f, e) || e.Name == "" && len(f.Where(isRowBeside)) > 0
}
