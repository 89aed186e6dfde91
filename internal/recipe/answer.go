package recipe

import (
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
)

var (
	// fillers say nothing of their own in an answer.
	fillers       = strings.Fields("the a an is are was it its of to in and result answer equals shows says 是 为 的 了 结 果 答 案 等 于")
	questionWords = strings.Fields(`what which who whose when where why how whether tell read report say answer find count look
		welche wie wer wann quel quelle combien qué cuál 什么 多少 哪 几 谁 吗 告诉 是否 查`)
)

func isFiller(w string) bool { return slices.Contains(fillers, w) }

// traceAnswer returns the answer as it can be read again. Where it cannot, the last word is the model's.
func (c *compiler) traceAnswer() string {
	if strings.TrimSpace(c.Answer) == "" {
		return ""
	}
	end := len(c.drafts)
	pinned := c.pinned
	c.pinned = map[string]bool{} // what the answer quotes of a value decides no step
	template := c.withKept(escape(c.Answer), end)
	template = c.withLookedAt(template, end, c.strangers(template))
	left := slices.DeleteFunc(c.strangers(template), isFiller)
	c.pinned = pinned
	isRead := len(namesIn(template)) > 0
	asks := strings.ContainsAny(c.Text, "?？") || slices.ContainsFunc(questionWords, func(w string) bool { return mentions(c.wording(), w) })
	hasFigure := slices.ContainsFunc(left, func(w string) bool { return strings.ContainsFunc(w, unicode.IsDigit) })
	switch {
	case isRead && len(left) == 0:
		return template
	case !asks && !hasFigure: // the model only remarked on its work
		return ""
	}
	c.drafts = append(c.drafts, draft{Step: Step{Action: action.Action{Verb: action.Done}, Model: "the answer is more than what a field or a label shows"}})
	return ""
}
