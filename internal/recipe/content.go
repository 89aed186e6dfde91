package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// contentPicked returns the name of a step's target, if that is something that the app holds and no control of its own:
// a row, a card, or a file or a link that the task spells out.
func (c *compiler) contentPicked(d draft) string {
	name := plain(d.Target.Name)
	isSpelledOut := slices.Contains(quotedIn(c.Text), name) || isFileName(name)
	switch role := platform.Role(d.Target.Role); {
	case isRowItself(d.Target.Role) && (d.move == nil || !isSheetCell(d.move.Before, d.move.At)),
		isSpelledOut && (role == platform.RoleText || role == platform.RoleLink):
		return name
	case isCard(d.Target):
		return plain(strings.Join(literals(d.Target.Name), "\t"))
	}
	return ""
}

// cardPattern returns the name of a card, such as a message, with wildcards for its texts that the task does not name. It is "" if there is no such mix.
func cardPattern(f *som.Frame, card *som.Element, sentence string) string {
	var parts []string
	for _, text := range textsWhere(f, func(e *som.Element) bool { return e.Role == platform.RoleText && !e.Control && f.Inside(e, card) }) {
		if mentions(sentence, text) {
			parts = append(parts, escape(text))
		} else {
			parts = append(parts, anyText)
		}
	}
	if parts = slices.Compact(parts); card.Role != platform.RoleGroup || len(parts) < 2 || !slices.Contains(parts, anyText) {
		return ""
	}
	return strings.Join(parts, " ")
}

func isCard(t action.Target) bool { return t.Role == string(platform.RoleGroup) && hasWildcard(t.Name) }

func isFileName(text string) bool { return strings.HasSuffix(string(shapeOf(text)), " file") }

// documents returns the files that the task names, and that were open before its first step.
func (c *compiler) documents() (names []string) {
	for word := range strings.FieldsSeq(c.Text) {
		if word = strings.Trim(word, `.,;:!?"“”'`); c.Name == "" && isFileName(word) && spelling.IndexWords(c.First.Window.Title, word) >= 0 {
			names = append(names, word)
		}
	}
	return names
}

// inDocuments holds a step to the file that the task names, whichever that is.
func (c *compiler) inDocuments() (facts []Fact) {
	for _, name := range c.documents() {
		facts = append(facts, Fact{Kind: window, Text: anyText + escape(name) + anyText})
	}
	return facts
}

// titles returns what a step wants of the window's title beforehand.
func (s Step) titles() (text string) {
	for _, fact := range only(s.Before, func(fact Fact) bool { return fact.Kind == window }) {
		text += fact.Text + "\n"
	}
	return text
}
