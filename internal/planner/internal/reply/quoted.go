package reply

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

var errQuotes = errors.New("a string has a quote inside it that is not escaped")

// What follows a quote tells whether it ends its string or was left unescaped.
var (
	keyEnd   = regexp.MustCompile(`^`)
	valueEnd = regexp.MustCompile(`^\s*(?:[,}\])]|$|\s/[/*]|\s"\w+"\s*:)`)
)

// closersOf returns the marks that can close a quotation, or "" if r opens none.
func closersOf(r rune) string {
	switch r {
	case '"', '\'':
		return string(r)
	case '“', '”':
		return `”“"`
	case '‘':
		return "’'"
	}
	return ""
}

// quoted reads a string. Once it has passed an unescaped quote, it ends only
// where quotes and braces pair up, so that JSON pasted into it stays inside.
func (s *scanner) quoted(end *regexp.Regexp) (scalar, error) {
	var text strings.Builder
	var strays, braces int
	guessed := false
	closers := closersOf(s.next())
	for s.rest() != "" {
		r := s.next()
		switch {
		case r == '\\':
			decoded, ok := s.escape(closers)
			text.WriteString(decoded)
			guessed = guessed || !ok
			continue
		case r == '{':
			braces++
		case r == '}':
			braces--
		case r == utf8.RuneError:
			guessed = guessed || !strings.HasSuffix(s.text[:s.pos], string(r))
		case strings.ContainsRune(closers, r):
			paired := strays == 0 || strays%2 == 0 && braces == 0
			if paired && end.MatchString(s.rest()) {
				return scalar{text.String(), guessed || strays > 0}, nil
			}
			strays++
		}
		text.WriteRune(r)
	}
	if strays > 0 {
		return scalar{}, errQuotes
	}
	return scalar{}, ErrCutOff
}

var jsonEscape = regexp.MustCompile(`^(?:["\\/bfnrt]|u(?i:d[89ab][\da-f]{2})\\u(?i:d[c-f][\da-f]{2})|u(?i:[\da-ce-f][\da-f]{3}|d[0-7][\da-f]{2}))`)

// escape reads what follows a backslash. It is not ok if that is no escape:
// then the backslash is dropped before Markdown punctuation, and otherwise kept.
func (s *scanner) escape(closers string) (decoded string, ok bool) {
	if groups := s.match(jsonEscape); groups != nil {
		err := json.Unmarshal([]byte(`"\`+groups[0]+`"`), &decoded)
		return decoded, err == nil
	}
	if strings.ContainsRune(closers, s.peek()) {
		return string(s.next()), true
	}
	if strings.ContainsRune("_*[]()#'", s.peek()) {
		return "", false
	}
	return `\`, false
}
