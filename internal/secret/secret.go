// Package secret keeps values that are typed out of all that is shown, told and stored.
//
// A [Set] fills in and redacts text. A [Veil] is a desktop on which no secret can be seen.
package secret

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// Limits of a value, in characters. A shorter one could not be told from other text.
const (
	shortest = 3
	longest  = 4096
)

var validName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// A Set is one run's secrets. The zero Set has none.
type Set struct {
	secrets []secret
	// anyOf has a group for each secret, and before them one for the placeholders, which stay as they are.
	anyOf *regexp.Regexp
}

type secret struct{ name, value string }

func (s secret) placeholder() string { return "{{" + s.name + "}}" }

// NewSet takes values by name. Its errors never quote a value.
func NewSet(values map[string]string) (Set, error) {
	var set Set
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := strings.TrimRight(values[name], "\r\n") // as read from a file, where it would press Enter
		switch length := utf8.RuneCountInString(strings.TrimSpace(value)); {
		case !validName.MatchString(name):
			name, _, _ = strings.Cut(name, "=")
			return set, fault.New(fault.Usage, "secret %s: a name has only letters, digits and _", excerpt.Quote(name, 40))
		case length < shortest || length > longest:
			return set, fault.New(fault.Usage, "secret %s must have from %d to %d characters", name, shortest, longest)
		case !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
			return set, fault.New(fault.Usage, "secret %s must be one line of text", name)
		}
		set.secrets = append(set.secrets, secret{name, value})
	}
	if set.IsEmpty() {
		return set, nil
	}
	// One secret may be the start of another.
	slices.SortStableFunc(set.secrets, func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) })
	groups := []string{group(set.Placeholders()...)}
	for _, s := range set.secrets {
		quoted := strconv.QuoteToGraphic(s.value)
		groups = append(groups, "(?i:"+group(quoted[1:len(quoted)-1], url.QueryEscape(s.value), url.PathEscape(s.value), s.value, strings.TrimSpace(s.value))+")")
	}
	set.anyOf = regexp.MustCompile(strings.Join(groups, "|"))
	return set, nil
}

func group(texts ...string) string {
	for i := range texts {
		texts[i] = regexp.QuoteMeta(texts[i])
	}
	return "(" + strings.Join(texts, "|") + ")"
}

// IsEmpty reports whether there is nothing to hide.
func (s Set) IsEmpty() bool { return len(s.secrets) == 0 }

// Placeholders returns each secret as it is written: {{NAME}}.
func (s Set) Placeholders() (written []string) {
	for _, secret := range s.secrets {
		written = append(written, secret.placeholder())
	}
	return written
}

// Fill puts in the values, and makes other replacements in the same pass, so
// that what one puts in is never taken for another.
func (s Set) Fill(text string, otherPairs ...string) string {
	for _, secret := range s.secrets {
		otherPairs = append(otherPairs, secret.placeholder(), secret.value)
	}
	return strings.NewReplacer(otherPairs...).Replace(text)
}

// Redact puts each secret's placeholder in its place: in any letter case, and also where it is quoted or in a URL.
func (s Set) Redact(text string) string {
	if s.IsEmpty() {
		return text
	}
	return s.anyOf.ReplaceAllStringFunc(text, func(found string) string {
		for i, part := range s.anyOf.FindStringSubmatch(found)[2:] {
			if part != "" {
				return s.secrets[i].placeholder()
			}
		}
		return found
	})
}

// RedactError returns err as a [fault.Error] that holds no secret.
func (s Set) RedactError(err error) *fault.Error {
	failure := fault.From(err)
	failure.Message, failure.Hint, failure.Evidence = s.Redact(failure.Message), s.Redact(failure.Hint), s.RedactAll(failure.Evidence)
	return failure
}

// RedactAll returns a redacted copy of lines.
func (s Set) RedactAll(lines []string) (redacted []string) {
	for _, line := range lines {
		redacted = append(redacted, s.Redact(line))
	}
	return redacted
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// RedactJSON redacts the strings of compact JSON, and leaves its keys and numbers alone.
func (s Set) RedactJSON(data []byte) []byte {
	if s.IsEmpty() {
		return data
	}
	return jsonString.ReplaceAllFunc(data, func(literal []byte) []byte {
		var text string
		if json.Unmarshal(literal, &text) == nil && s.Redact(text) != text { // a key's colon fails to parse
			literal, _ = json.Marshal(s.Redact(text))
		}
		return literal
	})
}

// redactParts also hides what is left of a secret in a field that has cut it
// short, spaced it out or been edited: every three characters that are in one.
func (s Set) redactParts(text string) string {
	var known []string
	for _, secret := range s.secrets {
		known = append(known, strings.ToLower(secret.value))
	}
	text = s.Redact(text)
	placeholders := s.anyOf.FindAllStringIndex(text, -1)
	var told strings.Builder
	from := 0
	for _, span := range append(placeholders, []int{len(text), len(text)}) {
		told.WriteString(blot(text[from:span[0]], strings.Join(known, "\n")) + text[span[0]:span[1]])
		from = span[1]
	}
	return told.String()
}

func blot(text, known string) string {
	runes := []rune(text)
	blotted := slices.Clone(runes)
	for i := 0; i+shortest <= len(runes); i++ {
		if strings.Contains(known, strings.ToLower(string(runes[i:i+shortest]))) {
			copy(blotted[i:], []rune(strings.Repeat("•", shortest)))
		}
	}
	return string(blotted)
}
