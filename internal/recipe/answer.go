package recipe

import (
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
)

// traceAnswer returns the answer as it can be read again. Where it cannot, the last word is the model's.
func (c *compiler) traceAnswer() string {
	if strings.TrimSpace(c.Answer) == "" {
		return ""
	}
	end := len(c.drafts)
	template := c.takeFromScreen(c.takeFromKept(escape(c.Answer), end), end)
	strangers := slices.DeleteFunc(c.strangers(template), isFiller)
	// Words of the question, such as "paid", are a finding where it asks which is so.
	own := slices.DeleteFunc(wordsOf(strings.Join(literals(abstract(template, c.known())), " ")), isFiller)
	switch isRead := len(namesIn(template)) > 0; {
	case isRead && len(strangers) == 0 && (len(own) == 0 || !asksForVerdict(c.wording())):
		return template
	case c.isRemark(strangers):
		return ""
	}
	c.drafts = append(c.drafts, draft{Step: Step{Action: action.Action{Verb: action.Done}, Model: "the answer is more than what a field or a label shows"}})
	return ""
}

// isRemark reports whether the model only said something of its work, where nothing was asked.
func (c *compiler) isRemark(strangers []string) bool {
	hasFigure := strings.ContainsFunc(strings.Join(strangers, ""), unicode.IsDigit)
	isQuoted := slices.ContainsFunc(allTexts(c.Last), func(text string) bool {
		return len(strangers) > 0 && mentions(text, strings.TrimRight(c.Answer, ".。"))
	})
	return !asksForAnswer(c.wording()) && !hasFigure && !isQuoted
}
