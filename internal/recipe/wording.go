package recipe

import (
	"slices"
	"strings"
)

// Words that say how a task's steps hang on the screen.
var (
	conditionalWords = strings.Fields("if unless whether whichever depending otherwise or wenn falls oder sinon если или 如果 否则 若 或 还是")
	restrictingWords = strings.Fields("only except whose which that than under over above below nur außer sauf 只 除 低于 高于 超过 大于 小于")
	everyWords       = strings.Fields("all every each alle tous todos все 所有 全部 每")
	rankingWords     = strings.Fields("first last top bottom next most least best worst 最 第一")
	countingWords    = []string{"count", "how many", "number of", "wie viele", "combien", "多少", "几"}
	switchWords      = strings.Fields("on off enable disable activate deactivate show hide 开启 打开 关闭 启用 禁用 显示 隐藏")
	questionWords    = strings.Fields("what which who whose when where why how whether tell say answer welche wie wer wann quel quelle combien qué cuál 什么 多少 哪 几 谁 吗 告诉 是否")
	// These count only at the start of a sentence.
	requestWords = strings.Fields("get give list name show check read report find count look 查")
	yesNoWords   = strings.Fields("is are was were does do did has have can will")
	// fillers say nothing of their own in an answer.
	fillers = strings.Fields("the a an is are was it its of to in and result answer equals shows says 是 为 的 了 结 果 答 案 等 于")
)

func isFiller(w string) bool { return slices.Contains(fillers, w) }

func mentionsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return mentions(text, w) })
}

func beginsWithAny(text string, words []string) bool {
	return slices.Contains(words, append(wordsOf(text), "")[0])
}

func asksForAnswer(wording string) bool {
	return strings.ContainsAny(wording, "?？") || mentionsAny(wording, questionWords)
}

func asksForVerdict(wording string) bool {
	return beginsWithAny(wording, yesNoWords) || mentionsAny(wording, conditionalWords) || mentionsAny(wording, []string{"吗", "是否"})
}

// ranks reports whether a task picks something by its order or size, such as the top or the newest.
func ranks(wording string) bool {
	isSuperlative := func(w string) bool {
		return len(w) > 5 && strings.HasSuffix(w, "est") && w != "request" && w != "interest"
	}
	return mentionsAny(wording, rankingWords) || slices.ContainsFunc(wordsOf(wording), isSuperlative)
}
