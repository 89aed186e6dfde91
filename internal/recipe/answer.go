package recipe

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
)

// traceAnswer returns the answer as it can be read again. Where it cannot, the last word is the model's.
func (c *compiler) traceAnswer() string {
	const longestLeadIn = 2 // words of the model's own, as in "The product is 437"
	if strings.TrimSpace(c.Answer) == "" {
		return ""
	}
	end, withoutReads := len(c.drafts), slices.Clone(c.drafts)
	template := c.takeFromScreen(c.takeFromKept(escape(c.Answer), end), end)
	strangers, read := slices.DeleteFunc(c.strangers(template), isFiller), namesIn(template)
	// Words of the question, such as "paid", are a finding where it asks which is so.
	own := slices.DeleteFunc(wordsOf(strings.Join(literals(abstract(template, c.known())), " ")), isFiller)
	switch isVerdict := len(own) > 0 && asksForVerdict(c.wording()); {
	case len(read) == 0 || isVerdict:
	case len(strangers) == 0:
		return template
	case len(read) == 1 && len(strangers) <= longestLeadIn && !hasFigure(strangers) && strings.HasSuffix(strings.TrimRight(template, ".。!"), ref(read[0])):
		return ref(read[0])
	}
	c.drafts = withoutReads
	maps.DeleteFunc(c.kept, func(name, _ string) bool { return slices.Contains(read, name) && !c.isRead(name) })
	if !c.isRemark(strangers) {
		c.drafts = append(c.drafts, draft{Step: Step{Action: action.Action{Verb: action.Done}, Model: "the answer is more than what a field or a label shows"}})
	}
	return ""
}

// isRead reports whether a step, or one before the sentence, keeps a text under a name.
func (c *compiler) isRead(name string) bool {
	_, isGiven := c.Kept[name]
	keeps := func(s Step) bool { return s.As == name }
	return isGiven || slices.ContainsFunc(c.drafts, func(d draft) bool { return keeps(d.Step) || slices.ContainsFunc(d.reads, keeps) })
}

func hasFigure(words []string) bool {
	return strings.ContainsFunc(strings.Join(words, ""), unicode.IsDigit)
}

// isRemark reports whether the model only said something of its work, where nothing was asked.
func (c *compiler) isRemark(strangers []string) bool {
	isRequested := beginsWithAny(c.wording(), requestWords) && !c.IsChecked
	isQuoted := slices.ContainsFunc(allTexts(c.Last), func(text string) bool {
		return len(strangers) > 0 && mentions(text, strings.TrimRight(c.Answer, ".。"))
	})
	return !asksForAnswer(c.wording()) && !isRequested && !hasFigure(strangers) && !isQuoted
}
