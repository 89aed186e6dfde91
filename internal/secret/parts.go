package secret

import (
	"slices"
	"strings"
	"unicode"
)

const blot = '•'

// How many characters in a row give a secret away: in a field that it has been seen to go into, and in any other.
const (
	shortRun = 4
	longRun  = 8
)

// redactParts is Redact, and also blots what is left of a secret that has been cut short or edited.
func (s Set) redactParts(text string, run int) string {
	text = s.Redact(text)
	var told strings.Builder
	from := 0
	for _, span := range append(s.pattern.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		between := []rune(text[from:span[0]])
		for _, secret := range s.secrets {
			blotRuns(between, secret.value, run)
		}
		told.WriteString(string(between) + text[span[0]:span[1]])
		from = span[1]
	}
	return told.String()
}

func blotRuns(text []rune, value string, run int) {
	known, read := strings.ToLower(value), slices.Clone(text)
	run = max(shortest, min(run, (3*len([]rune(value))+3)/4))
	for i := 0; i+run <= len(read); i++ {
		if strings.Contains(known, strings.ToLower(string(read[i:i+run]))) {
			copy(text[i:], slices.Repeat([]rune{blot}, run))
		}
	}
}

// isRemnant reports whether text is a secret with characters left out, as in one box of a code, or after a dropped key.
func (s Set) isRemnant(text string) bool {
	text = strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '-' }), ""))
	return text != "" && slices.ContainsFunc(s.secrets, func(secret secret) bool {
		rest, found := strings.ToLower(secret.value), true
		for _, r := range text {
			if _, rest, found = strings.Cut(rest, string(r)); !found {
				break
			}
		}
		return found
	})
}

// redactSuspect is for the text of an element that a secret is known to have changed.
func (s Set) redactSuspect(text string, run int) string {
	if s.Redact(text) == text && s.isRemnant(text) {
		return strings.Repeat(string(blot), len([]rune(text)))
	}
	return s.redactParts(text, run)
}
