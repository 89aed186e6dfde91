// Package spelling reads and compares names, phrases and times as people write them.
package spelling

import (
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Plain drops what cannot be seen in a text: odd spacing, marks of direction, and how accents are encoded.
func Plain(text string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '−': // calculators show a true minus sign, which nobody types
			return '-'
		}
		return r
	}, text)
	return strings.Join(strings.Fields(norm.NFC.String(visible)), " ")
}

// Key is the same for two names that differ only in case, spacing, or a trailing ellipsis or colon.
func Key(name string) string {
	name = cases.Fold().String(Plain(name))
	for _, suffix := range []string{"...", "…", ":", "："} {
		if bare := strings.TrimSpace(strings.TrimSuffix(name, suffix)); bare != "" {
			name = bare
		}
	}
	return name
}

// Nearest returns the known word that word is a slip of, if there is one.
func Nearest(word string, known []string) (meant string, ok bool) {
	least := min(2, utf8.RuneCountInString(word)/2) + 1
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), candidate); distance < least {
			meant, least = candidate, distance
		}
	}
	return meant, meant != ""
}

// Duration reads a time such as 90s or 5m. A bare number is seconds.
func Duration(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, errors.New("want a time, such as 90s or 5m")
	}
	return d, nil
}

// HasWords reports whether phrase stands in text as whole words and whole
// numbers: 437 is not in 14370, 437.5 or -437.
func HasWords(text, phrase string) bool { return IndexWords(Plain(text), Plain(phrase)) >= 0 }

// IndexWords returns where phrase first stands in text as [HasWords] means it, letter for letter, or -1.
func IndexWords(text, phrase string) int {
	for from := 0; phrase != ""; {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(phrase)
		if isBoundary(text[:start], text[start:]) && !isSigned(text[:start], phrase) && isBoundary(text[:end], text[end:]) {
			return start
		}
		from = start + 1
	}
	return -1
}

// isBoundary reports whether no word or number runs from left into right.
func isBoundary(left, right string) bool {
	l1, size := utf8.DecodeLastRuneInString(left)
	l2, _ := utf8.DecodeLastRuneInString(left[:len(left)-size])
	r1, size := utf8.DecodeRuneInString(right)
	r2, _ := utf8.DecodeRuneInString(right[size:])
	inNumber := func(before, mark, after rune) bool {
		return unicode.IsDigit(before) && (mark == '.' || mark == ',') && unicode.IsDigit(after)
	}
	runsOn := inWord(l1) && inWord(r1) || inNumber(l1, r1, r2) || inNumber(l2, l1, r1)
	return !runsOn
}

// isSigned reports whether a minus sign, and not a hyphen, stands before a number.
func isSigned(left, phrase string) bool {
	before, signed := strings.CutSuffix(left, "-")
	last, _ := utf8.DecodeLastRuneInString(before)
	return signed && unicode.IsDigit(rune(phrase[0])) && !inWord(last)
}

// inWord is false for scripts that put no spaces between words.
func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
}
