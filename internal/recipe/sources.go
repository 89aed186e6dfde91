package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// syntax is what a model adds to a text because the app wants it so: an ending, a scheme, a formula's names.
var syntax = regexp.MustCompile(`\.\pL\w{0,4}$|\bhttps?://(www\.)?|\{\{\w+\}\}`)

var formulaName = regexp.MustCompile(`\$?\b[A-Za-z]{1,3}\$?\d+\b|\b[A-Za-z]+\(`)

// strangers returns the words of a template that are neither a value nor in the sentence. A word from within a value pins that.
func (c *compiler) strangers(template string) (words []string) {
	asked := wordsOf(c.wording())
	for _, literal := range literals(abstract(template, c.known())) {
		for _, w := range wordsOf(syntax.ReplaceAllString(literal, " ")) {
			isPart := false
			for name, text := range c.values {
				if !slices.Contains(asked, w) && slices.Contains(wordsOf(text), w) {
					c.pinned[name], isPart = true, true
				}
			}
			if !isPart && !slices.Contains(asked, w) {
				words = append(words, w)
			}
		}
	}
	return words
}

// traceSources works out where each entered text came from: the task, the screen, or the model's head.
func (c *compiler) traceSources() {
	for i := range c.drafts {
		d := &c.drafts[i]
		for _, inner := range d.Steps {
			if len(c.strangers(inner.entered())) > 0 {
				c.pinAll()
			}
		}
		if d.move == nil || d.isFolded || d.Rows != "" || d.Model != "" {
			continue
		}
		if d.Verb == action.Focus && withoutPaths(abstract(d.Window, c.known())) != abstract(d.Window, c.known()) {
			d.Window = escape(d.after.Window.App)
		}
		text, isTraced := c.trace(d.entered(), i)
		switch {
		case !isTraced:
			c.unsaid = append(c.unsaid, slices.Concat(rowsOf(plain(d.entered()))...)...)
			d.Step = d.forModel("its text depends on what the screen showed")
		case d.Spell:
			d.Target.Name = text
		case d.Path != "":
			d.Path = text
		case d.Verb != action.Read:
			d.Text = text
		}
	}
}

// trace returns a text with references to what it took from the screen before a draft, and false if that cannot be said so.
func (c *compiler) trace(template string, at int) (string, bool) {
	isFormula := strings.HasPrefix(template, "=") || strings.Contains(template, "\t=") || strings.Contains(template, "\n=")
	strangers := func() []string {
		if isFormula {
			return c.strangers(formulaName.ReplaceAllString(template, " "))
		}
		return c.strangers(template)
	}
	template = c.withKept(template, at)
	if len(strangers()) > 0 {
		template = c.withLookedAt(template, at, strangers())
	}
	left := strangers()
	if general := abstract(template, c.known()); slices.ContainsFunc(literals(general), func(text string) bool {
		return withoutPaths(text) != text && !strings.Contains(c.Text, strings.TrimSpace(text))
	}) && !strings.HasPrefix(general, "${") {
		return template, false
	}
	if isFormula {
		c.guardUpTo(at, sameRows)
	}
	if len(left) == 0 {
		return template, true
	}
	if c.hasRead(at) || c.wasShown(left, at) {
		return template, false
	}
	// The model made it up, of the values or of what it saw. It is right again only if both are the same.
	c.pinAll()
	c.guardUpTo(at, sameText)
	return template, true
}

func (c *compiler) hasRead(before int) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.readAt)), func(at int) bool { return at < before })
}

// withKept refers to all that was read before a draft, unless the task itself has that text.
func (c *compiler) withKept(template string, before int) string {
	kept := map[string]string{}
	for name, text := range c.kept {
		if c.readAt[name] < before && strings.TrimSpace(text) != "" && spelling.IndexWords(c.Text, text) < 0 {
			kept[name] = text
		}
	}
	template = abstract(template, kept)
	for _, name := range namesIn(template) {
		c.used[name], c.unsaid = true, append(c.unsaid, kept[name])
	}
	return template
}

// frameOf is what showed before a draft, or after the last. It is nil if that is unknown.
func (c *compiler) frameOf(at int) *som.Frame {
	switch {
	case at == len(c.drafts):
		return c.Last
	case c.drafts[at].move == nil || c.drafts[at].isFolded || c.drafts[at].Rows != "":
		return nil
	}
	return c.drafts[at].move.Before
}

// wasShown also goes through the frames of detours, and leaves out what the run had itself entered by then.
func (c *compiler) wasShown(words []string, before int) bool {
	var own []string
	for _, m := range c.Moves {
		if m.Before == nil {
			continue
		}
		for _, w := range wordsOf(strings.Join(textsWhere(m.Before, func(e *som.Element) bool { return m.Before.WindowOf(e).Kind != platform.Popup }), " ")) {
			if slices.Contains(words, w) && !slices.Contains(own, w) && (w != "0" || !m.Before.IsKeypad()) && !isFiller(w) {
				return true
			}
		}
		if before < len(c.drafts) && m.Before == c.drafts[before].move.Before {
			break
		}
		own = append(own, wordsOf(m.Action.Text)...)
	}
	return false
}

// withLookedAt adds a read for each part of a text that one field or label showed, at the last step at which it did.
func (c *compiler) withLookedAt(template string, before int, strangers []string) string {
	for at := before; at >= 0; at-- {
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

// isSource leaves out rows: which of them was meant, and whether all, cannot be told. A cell that the task names is no such row.
func (c *compiler) isSource(f *som.Frame, e *som.Element) bool {
	if isSheetCell(f, e) {
		return mentions(c.Text, e.Name) || c.isEntered(e)
	}
	return (isField(e) || isLabel(e)) && !slices.Contains(rowTexts(f), shown(f, e))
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
		return other != e && isLabel(other) && !f.Inside(other, e) && !f.Inside(e, other)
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
	if !ok {
		return "", false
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
