package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
)

// takeFromScreen adds a read for each part of a text that one field or label showed, at the last step at which it did.
func (c *compiler) takeFromScreen(template string, before int) string {
	strangers := c.strangers(template)
	for at := before; at >= 0 && len(strangers) > 0; at-- {
		f := c.frameOf(at)
		if f == nil {
			continue
		}
		for _, e := range f.Where(func(e *som.Element) bool { return shown(f, e) != "" && c.isSource(f, e) }) {
			part := partIn(shown(f, e), e, template)
			if !slices.ContainsFunc(wordsOf(part), func(w string) bool { return slices.Contains(strangers, w) }) || c.showsTwice(f, e, part) {
				continue
			}
			if name, ok := c.addRead(at, f, e, part); ok {
				template = replaceWords(template, part, ref(name))
			}
		}
	}
	return template
}

// isSource takes a row only if the task names it. Otherwise there is no telling which was meant, or whether all.
func (c *compiler) isSource(f *som.Frame, e *som.Element) bool {
	if isSheetCell(f, e) {
		return mentions(c.Text, e.Name) || c.isEntered(e)
	}
	isNamed := func(text string) bool { return mentions(c.Text, text) }
	return (isField(e) || isLabel(e)) && (!inRows(f)(e) || slices.ContainsFunc(rowOf(f, e), isNamed))
}

// isEntered reports whether a step has put text into a cell, such as a formula.
func (c *compiler) isEntered(cell *som.Element) bool {
	return slices.ContainsFunc(c.drafts, func(d draft) bool {
		return d.move != nil && d.Text != "" && d.move.aimedAt() != nil && d.move.aimedAt().Name == cell.Name
	})
}

// showsTwice is true where it would be a guess which of two labels was meant.
func (c *compiler) showsTwice(f *som.Frame, e *som.Element, part string) bool {
	return slices.ContainsFunc(f.Where(func(other *som.Element) bool {
		return other != e && isLabel(other) && !inRows(f)(other) && !f.Inside(other, e) && !f.Inside(e, other)
	}),
		func(other *som.Element) bool { return isLabel(e) && spelling.IndexWords(shown(f, other), part) >= 0 })
}

// partIn returns what a text has taken from an element: all that it shows, or of a label, what follows its colon or its one figure.
func partIn(shows string, e *som.Element, template string) string {
	parts := []string{shows}
	if _, rest, hasColon := strings.Cut(strings.ReplaceAll(shows, "：", ": "), ": "); isLabel(e) {
		if hasColon {
			parts = []string{strings.TrimSpace(rest)}
		}
		parts = append(parts, number.FindAllString(shows, -1)...)
	}
	for _, part := range parts {
		if replaceWords(template, part, anyText) != template {
			return part
		}
	}
	return ""
}

func (c *compiler) addRead(at int, f *som.Frame, e *som.Element, part string) (name string, ok bool) {
	read := Step{Action: action.Action{Verb: action.Read, As: c.freeName("seen")}, Place: placeOf(f), Part: isLabel(e) && part != shown(f, e)}
	switch wildcard := wildcardFor(part); {
	case !isLabel(e):
		read.Target, read.Follows, ok = anchor(f, e, c.Text)
	case strings.Count(replaceWords(escape(shown(f, e)), part, anyText), anyText) == 1:
		read.Target, read.Follows, ok = anchorAs(f, e, replaceWords(escape(shown(f, e)), part, wildcard), c.Text)
	}
	if !ok || inRows(f)(e) && !isSheetCell(f, e) && !mentions(c.Text, plain(read.Target.Near)) {
		return "", false
	}
	if c.Name == "" && inRows(f)(e) {
		c.addValues(c.phrasesIn(plain(read.Target.Near)))
	}
	for earlier, text := range c.kept { // the model's own read of that label has been put to use
		c.used[earlier] = c.used[earlier] || spelling.Plain(text) == shown(f, e)
	}
	c.kept[read.As], c.readAt[read.As], c.used[read.As], c.unsaid = part, at-1, true, append(c.unsaid, part)
	if at == len(c.drafts) {
		c.drafts = append(c.drafts, draft{isFolded: true})
	}
	c.drafts[at].reads = append(c.drafts[at].reads, read)
	return read.As, true
}

func wildcardFor(text string) string {
	if number.FindString(text) == text {
		return anyNumber
	}
	return anyText
}

// contentOf is the pattern of a label that is read whole.
func contentOf(name string) string {
	if caption, _, hasColon := strings.Cut(name, ": "); hasColon {
		return escape(caption) + ": " + anyText
	}
	if pattern := withoutNumbers(escape(name)); hasWildcard(pattern) {
		return pattern
	}
	return anyText
}
