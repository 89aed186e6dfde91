package action

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
)

// A Check is something that must be true. It has exactly one of Text, Element,
// Gone, Window, File, Command, Looks and Not.
type Check struct {
	// Text shows in the run's windows, as whole words.
	Text string `json:"text,omitempty"`

	// Element is there, and as the next four say.
	Element Target  `json:"element,omitzero"`
	Value   *string `json:"value,omitempty"`
	Checked *bool   `json:"checked,omitempty"`
	Enabled *bool   `json:"enabled,omitempty"`
	Count   *int    `json:"count,omitempty"`

	Gone Target `json:"gone,omitzero"`
	// Window is whole words of an open window's title.
	Window string `json:"window,omitempty"`

	// File exists, and is as the next three say.
	File     string  `json:"file,omitempty"`
	Equals   *string `json:"equals,omitempty"`
	Contains string  `json:"contains,omitempty"`
	Matches  string  `json:"matches,omitempty"`

	// Command exits 0, and prints Contains.
	Command []string `json:"command,omitempty"`
	// Looks is a sentence for the model to judge.
	Looks string `json:"looks,omitempty"`
	Not   *Check `json:"not,omitempty"`

	// Timeout is how long to poll. Zero means 5 seconds.
	Timeout time.Duration `json:"timeout_ns,omitempty"`
	Origin  Origin        `json:"origin,omitempty"`
}

// A clause is one key of a check, written out.
type clause struct{ key, value string }

// clauses returns the keys that are set, with the check's kind first.
func (c Check) clauses() (set []clause) {
	text := func(key, value string) {
		if value != "" {
			set = append(set, clause{key, strconv.QuoteToGraphic(value)})
		}
	}
	add := func(key string, isSet bool, value func() any) {
		if isSet {
			set = append(set, clause{key, fmt.Sprint(value())})
		}
	}
	text("text", c.Text)
	add("element", !c.Element.IsZero(), func() any { return c.Element })
	add("gone", !c.Gone.IsZero(), func() any { return c.Gone })
	text("window", c.Window)
	text("file", c.File)
	add("command", len(c.Command) > 0, func() any { return quoteList(c.Command) })
	text("looks", c.Looks)
	add("not", c.Not != nil, func() any { return *c.Not })
	add("value", c.Value != nil, func() any { return strconv.QuoteToGraphic(*c.Value) })
	add("checked", c.Checked != nil, func() any { return *c.Checked })
	add("enabled", c.Enabled != nil, func() any { return *c.Enabled })
	add("count", c.Count != nil, func() any { return *c.Count })
	add("equals", c.Equals != nil, func() any { return strconv.QuoteToGraphic(*c.Equals) })
	text("contains", c.Contains)
	text("matches", c.Matches)
	return set
}

func quoteList(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.QuoteToGraphic(word)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// String is the check as it is written after --expect, without its timeout.
func (c Check) String() string {
	var parts []string
	for _, clause := range c.clauses() {
		parts = append(parts, clause.key+": "+clause.value)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// NeedsModel reports whether the check costs a call to a model.
func (c Check) NeedsModel() bool { return c.Looks != "" || c.Not != nil && c.Not.NeedsModel() }

// companions lists, for each kind of check, the keys that may go with it.
var companions = map[string]string{
	"text": "", "gone": "", "window": "", "looks": "", "not": "",
	"element": "value checked enabled count", "file": "equals contains matches", "command": "contains",
}

// Validate reports whether c is exactly one kind of check.
func (c Check) Validate() error {
	clauses := append(c.clauses(), clause{})
	kind := clauses[0].key
	allowed, isKind := companions[kind]
	if !isKind {
		return fault.New(fault.Usage, "a check needs one of text, element, gone, window, file, command, looks and not")
	}
	for _, other := range clauses[1:] {
		if !strings.Contains(allowed, other.key) {
			return fault.New(fault.Usage, "%q does not go with %q in one check", other.key, kind)
		}
	}
	if _, err := regexp.Compile(c.Matches); err != nil {
		return fault.New(fault.Usage, "matches: %w", err)
	}
	if c.Not != nil {
		return c.Not.Validate()
	}
	return nil
}
