package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// picksContent reports whether a step's target is something that the app holds, and no control of its own:
// a row, the text that stands for a card, or a file or a link that the task spells out.
func (c *compiler) picksContent(d draft) bool {
	if isRowItself(d.Target.Role) {
		return d.move == nil || !isSheetCell(d.move.Before, d.move.At)
	}
	if d.move == nil || d.Target.Role != string(platform.RoleText) && d.Target.Role != string(platform.RoleLink) {
		return false
	}
	name := plain(d.Target.Name)
	isCard := func(e *som.Element) bool { return e.Control && e.Role == platform.RoleGroup && e.Name != name }
	return slices.ContainsFunc(slices.Collect(d.move.Before.Outwards(d.move.At)), isCard) || slices.Contains(quotedIn(c.Text), name) || isFileName(name)
}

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
