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
	// pattern has a group for each secret, and before them one for the placeholders, which stay as they are.
	pattern *regexp.Regexp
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
	groups := []string{"(" + anyOf(set.Placeholders()...) + ")"}
	for _, s := range set.secrets {
		quoted := strconv.QuoteToGraphic(s.value)
		forms := anyOf(quoted[1:len(quoted)-1], url.QueryEscape(s.value), url.PathEscape(s.value), s.value)
		groups = append(groups, "((?i)"+forms+"|"+respaced(s.value)+")")
	}
	set.pattern = regexp.MustCompile(strings.Join(groups, "|"))
	return set, nil
}

func anyOf(texts ...string) string {
	for i := range texts {
		texts[i] = regexp.QuoteMeta(texts[i])
	}
	return strings.Join(texts, "|")
}

// respaced matches a value however it is grouped, as a card's number is by spaces or hyphens.
func respaced(value string) string {
	characters := strings.Split(strings.Join(strings.Fields(value), ""), "")
	for i := range characters {
		characters[i] = regexp.QuoteMeta(characters[i])
	}
	return strings.Join(characters, `[\s\p{Zs}-]?`)
}

// IsEmpty reports whether there is nothing to hide.
func (s Set) IsEmpty() bool { return len(s.secrets) == 0 }

func (s Set) isSame(other Set) bool { return slices.Equal(s.secrets, other.secrets) }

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

// FillAll returns a copy of words with the values put in.
func (s Set) FillAll(words []string) (filled []string) {
	for _, word := range words {
		filled = append(filled, s.Fill(word))
	}
	return filled
}

var placeholder = regexp.MustCompile(`\{\{[A-Z_][A-Z\d_]*\}\}`)

// PlaceholderIn returns the first {{NAME}} of a text, or "".
func PlaceholderIn(text string) string { return placeholder.FindString(text) }

// CheckPlaceholders catches a slip in a secret's name, which would be typed as it stands.
func (s Set) CheckPlaceholders(text string) error {
	var names []string
	for _, secret := range s.secrets {
		names = append(names, secret.name)
	}
	return CheckNames(text, names)
}

// CheckNames is [Set.CheckPlaceholders] for secrets whose values are not known yet.
func CheckNames(text string, names []string) error {
	for _, written := range placeholder.FindAllString(text, -1) {
		if len(names) > 0 && !slices.Contains(names, strings.Trim(written, "{}")) {
			return fault.New(fault.NotFound, "there is no secret %s, only {{%s}}", written, strings.Join(names, "}}, {{"))
		}
	}
	return nil
}

// Redact puts each secret's placeholder in its place: in any letter case, and also where it is spaced out, quoted or in a URL.
func (s Set) Redact(text string) string {
	if s.IsEmpty() {
		return text
	}
	return s.pattern.ReplaceAllStringFunc(text, func(found string) string {
		for i, part := range s.pattern.FindStringSubmatch(found)[2:] {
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
