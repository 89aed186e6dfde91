package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// syntax is what a model adds to a text because the app wants it so: an ending, a scheme, a formula's names.
var syntax = regexp.MustCompile(`\.\pL\w{0,4}$|\bhttps?://(www\.)?|\{\{\w+\}\}`)

var formulaName = regexp.MustCompile(`\$?\b[A-Za-z]{1,3}\$?\d+\b|\b[A-Za-z]+\(`)

// unasked returns the words of a template that are neither a value nor in the sentence's own wording.
func (c *compiler) unasked(template string) []string {
	asked := wordsOf(c.wording())
	var words []string
	for _, literal := range literals(abstract(template, c.known())) {
		words = append(words, wordsOf(syntax.ReplaceAllString(literal, " "))...)
	}
	return slices.DeleteFunc(words, func(w string) bool { return slices.Contains(asked, w) })
}

// strangers returns the words of a template that the sentence has nowhere.
func (c *compiler) strangers(template string) []string {
	inValues := wordsOf(strings.Join(mapValues(c.values), " "))
	return slices.DeleteFunc(c.unasked(template), func(w string) bool { return slices.Contains(inValues, w) })
}

// pinPartsOf pins each value of which a template has only a part, or another spelling.
func (c *compiler) pinPartsOf(template string) {
	unasked := c.unasked(template)
	for name, text := range c.values {
		c.pinned[name] = c.pinned[name] || slices.ContainsFunc(wordsOf(text), func(w string) bool { return slices.Contains(unasked, w) })
	}
}

// traceSources works out where each entered text came from: the task, the screen, or the model's head.
func (c *compiler) traceSources() {
	for i := range c.drafts {
		d := &c.drafts[i]
		for _, inner := range d.Steps {
			if len(c.unasked(inner.entered())) > 0 {
				c.pinAll()
			}
		}
		if d.isFolded || d.Rows != "" || d.Model != "" {
			continue
		}
		if d.Verb == action.Focus && d.move != nil && withoutPaths(abstract(d.Window, c.known())) != abstract(d.Window, c.known()) {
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
	template = c.takeFromKept(template, at)
	if !isFormula(template) {
		template = c.takeFromScreen(template, at)
	}
	words := template
	if isFormula(template) {
		words = formulaName.ReplaceAllString(template, " ")
		c.guardUpTo(at, sameRows)
	}
	c.pinPartsOf(words)
	strangers := c.strangers(words)
	isRanked := c.drafts[at].Verb == action.Select && ranks(c.wording()) // the other options do not show
	switch {
	case c.hasStrangePath(template):
		return template, false
	case len(strangers) == 0:
		return template, true
	case isRanked || c.hasRead(at) || c.wasShown(strangers, at):
		return template, false
	}
	c.holdToScreen(at) // the model made it up, of the values or of what it saw
	return template, true
}

func isFormula(text string) bool {
	return strings.HasPrefix(text, "=") || strings.Contains(text, "\t=") || strings.Contains(text, "\n=")
}

// hasStrangePath finds a path of this machine that neither the sentence nor a folder's name stands for.
func (c *compiler) hasStrangePath(template string) bool {
	text := reference.ReplaceAllString(abstract(template, c.known()), "x")
	return slices.ContainsFunc(wholePath.FindAllStringSubmatch(text, -1), func(found []string) bool {
		return !strings.Contains(c.Text, strings.TrimPrefix(found[0], found[1]))
	})
}

func (c *compiler) hasRead(before int) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.readAt)), func(at int) bool { return at < before })
}

// takeFromKept refers to all that was read before a draft, unless the task itself has that text.
func (c *compiler) takeFromKept(template string, before int) string {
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
		if before < len(c.drafts) && m.Before == c.frameOf(before) {
			break
		}
		own = append(own, wordsOf(m.Action.Text)...)
	}
	return false
}
