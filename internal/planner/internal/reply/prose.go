package reply

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The quote after a brace may be the closing one, so the whole key must be there.
var quotedJSONStart = regexp.MustCompile(`^\{\s*["'“][\w ]+["'”]\s*:`)

// skipQuoted passes over JSON whole, lest its quotes seem to end the quotation.
func (w *walker) skipQuoted() {
	if w.peek() == '{' && quotedJSONStart.MatchString(w.rest()) {
		_, _ = w.value() // what is only quoted need not be well formed
		return
	}
	w.skipRune()
}

// skipRune passes one rune of prose, and keeps track of lines and quotations.
func (w *walker) skipRune() {
	before, _ := utf8.DecodeLastRuneInString(w.text[:w.pos])
	switch r := w.next(); {
	case r == '\n':
		w.endLine()
	case r == '\\' && closersOf(w.peek()) != "":
		w.next()
	case unicode.IsSpace(r) || strings.ContainsRune("`;,\uFEFF", r):
	default:
		w.after = prose
		w.trackQuote(before, r, w.peek())
	}
}

func (w *walker) trackQuote(before, r, after rune) {
	innermost := len(w.quotes) - 1
	closes := innermost >= 0 && strings.ContainsRune(closersOf(w.quotes[innermost]), r)
	switch {
	case closes && !inWord(after):
		w.quotes = w.quotes[:innermost]
	case closersOf(r) != "" && r != '”' && !inWord(before):
		w.quotes = append(w.quotes, r)
	}
}

// endLine drops single quotes that are still open: they were apostrophes.
func (w *walker) endLine() {
	for n := len(w.quotes); n > 0 && strings.ContainsRune("'‘", w.quotes[n-1]); n-- {
		w.quotes = w.quotes[:n-1]
	}
	w.callLine = false
	if w.after == prose {
		w.after = lineStart
	}
}

// inWord is ASCII only, since Chinese and Japanese put no space before a quote.
func inWord(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
