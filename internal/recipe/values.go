package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/spelling"
)

var (
	capitalised = regexp.MustCompile(`\s(` + nameShape + `(?: ` + nameShape + `)*)`)
	figure      = regexp.MustCompile(`\d+(?:\.\d+)?`)
	word        = regexp.MustCompile(`[` + unspaced + `]|[^\s\pP\pS\pZ` + unspaced + `]+`)
)

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func wordsOf(text string) []string { return word.FindAllString(spelling.Key(text), -1) }

func namesInSentence(text string) (names []string) {
	for _, found := range capitalised.FindAllStringSubmatch(text, -1) {
		names = append(names, found[1])
	}
	return names
}

func mapValues(m map[string]string) []string { return slices.Sorted(maps.Values(m)) }

// entered returns the text that a step puts into the app, by keys or by a keypad.
func (s Step) entered() string {
	switch {
	case s.Spell:
		return s.Target.Name
	case s.Verb == action.Read:
		return ""
	}
	return s.Text + s.Path
}

// findValues takes a goal's variables, or else the phrases of the sentence that a step has entered or picked.
func (c *compiler) findValues() {
	c.values = map[string]string{}
	if c.Name != "" {
		maps.Copy(c.values, c.Variables)
		return
	}
	phrases := c.documents()
	for _, d := range c.drafts {
		phrases = append(phrases, c.phrasesIn(plain(d.entered()))...)
		phrases = append(phrases, c.phrasesIn(c.contentPicked(d))...)
		phrases = append(phrases, c.phrasesIn(plain(d.Target.Near))...)
	}
	c.addValues(phrases)
}

// addValues names each phrase that stands once in a task, and is no part of another value.
func (c *compiler) addValues(phrases []string) {
	slices.SortStableFunc(phrases, func(a, b string) int { return len(b) - len(a) })
	task := abstract(escape(c.Text), c.values)
	var found []string
	for _, phrase := range phrases {
		marked := replaceWords(task, phrase, anyText)
		if strings.Count(marked, anyText) == strings.Count(task, anyText)+1 && c.shapeOf(phrase) != "" && !placeholder.MatchString(phrase) {
			task, found = marked, append(found, phrase)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return spelling.IndexWords(c.Text, a) - spelling.IndexWords(c.Text, b) })
	for _, phrase := range found {
		c.values[c.freeName(cmp.Or(map[Shape]string{numeric: "number", givenName: "name"}[c.shapeOf(phrase)], "text"))] = phrase
	}
}

// phrasesIn returns each cell of a text that the sentence has whole, and of the others, the parts that plainly are values.
func (c *compiler) phrasesIn(text string) (phrases []string) {
	for _, cell := range cellsIn(text) {
		if cell = strings.TrimSpace(cell); len(wordsOf(cell)) > 0 && spelling.IndexWords(c.Text, cell) >= 0 && c.shapeOf(cell) != "" {
			phrases = append(phrases, cell)
			continue
		}
		tokens := strings.FieldsFunc(c.Text, func(r rune) bool { return unicode.IsSpace(r) || isUnspaced(r) || strings.ContainsRune(",;，。", r) })
		tokens = slices.DeleteFunc(tokens, func(t string) bool { return !strings.ContainsAny(strings.TrimRight(t, "."), "./@") })
		for _, part := range slices.Concat(quotedIn(c.Text), tokens, namesInSentence(c.Text), figure.FindAllString(c.Text, -1)) {
			if part = strings.TrimRight(part, "."); spelling.IndexWords(cell, part) >= 0 {
				phrases = append(phrases, part)
			}
		}
	}
	return phrases
}

func (c *compiler) shapeOf(phrase string) Shape {
	if slices.Contains(quotedIn(c.Text), phrase) && anything.fits(phrase) {
		return anything
	}
	return shapeOf(phrase)
}

func (c *compiler) freeName(stem string) string {
	isTaken := func(name string) bool {
		return slices.ContainsFunc([]map[string]string{c.values, c.kept, c.Kept, c.Folders}, func(m map[string]string) bool { _, has := m[name]; return has })
	}
	name := stem
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

// wording is the sentence without its values.
func (c *compiler) wording() string {
	return strings.Join(literals(cmp.Or(c.Name, abstract(escape(c.Text), c.values))), "\n")
}

func (c *compiler) pinAll() {
	for name := range c.values {
		c.pinned[name] = true
	}
}

// settleValues fills in the recipe's task, and returns all that its steps may refer to.
func (c *compiler) settleValues(r *Recipe) map[string]string {
	free := maps.Clone(c.values)
	maps.DeleteFunc(free, func(name, text string) bool {
		hasTwin := slices.ContainsFunc(slices.Collect(maps.Keys(c.values)), func(other string) bool { return other != name && c.values[other] == text })
		return c.pinned[name] || hasTwin || c.mayBeReckoned(text) || strings.TrimSpace(text) == "" || mentions(c.wording(), text) && c.Name != ""
	})
	used, spelled := c.usesOf(free)
	maps.DeleteFunc(free, func(name, _ string) bool { return !used[name] })
	r.Task, r.Values, r.Only = cmp.Or(c.Name, abstract(escape(strings.TrimSpace(c.Text)), free)), map[string]Shape{}, map[string]string{}
	for name, text := range c.values {
		switch _, isFree := free[name]; {
		case isFree && spelled[name] && numeric.fits(text):
			r.Values[name] = numeric
		case isFree && c.Name == "":
			r.Values[name] = c.shapeOf(text)
		case isFree:
			r.Values[name] = anything
		case c.Name != "":
			r.Only[name] = c.fixed(text)
		}
	}
	if values, fits := r.valuesIn(c.Sentence); c.Name == "" && (!fits || !maps.Equal(values, free)) {
		r.Task, r.Values, free = escape(strings.TrimSpace(c.Text)), nil, map[string]string{}
	}
	for name, folder := range c.Folders {
		if !slices.Contains(mapValues(free), folder) {
			free[name] = folder
		}
	}
	return free
}

// mayBeReckoned is true of a number that a sum has twice, so that one may be a constant, or that was chosen over another of the sentence.
func (c *compiler) mayBeReckoned(text string) bool {
	var all, sums string
	for _, d := range c.drafts {
		all += "\n" + d.entered() + "\n" + d.Target.Name + "\n" + d.Target.Near
		for _, read := range d.reads {
			all += "\n" + read.Target.Near
		}
		if d.move != nil && d.move.Before.IsKeypad() || isFormula(d.Text) {
			sums += "\n" + d.entered()
		}
	}
	isPassedOver := func(other string) bool {
		return spelling.IndexWords(c.Text, other) >= 0 && spelling.IndexWords(all, other) < 0
	}
	inOwnWords := abstract(escape(c.Text), c.Folders)
	return numeric.fits(text) && (strings.Count(replaceWords(sums, text, anyText), anyText) > 1 || slices.ContainsFunc(figure.FindAllString(inOwnWords, -1), isPassedOver))
}

// asSpelledIn returns a name in the letter case that a sentence has it in, if it has it.
func asSpelledIn(sentence, name string) string {
	lower := strings.ToLower(sentence)
	if at := spelling.IndexWords(lower, strings.ToLower(name)); at >= 0 && len(lower) == len(sentence) && spelling.IndexWords(sentence, name) < 0 {
		return sentence[at : at+len(strings.ToLower(name))]
	}
	return name
}

// usesOf finds the values that a step enters or picks. Any other may have decided which steps there are.
func (c *compiler) usesOf(values map[string]string) (used, spelled map[string]bool) {
	used, spelled = map[string]bool{}, map[string]bool{}
	var visit func(s Step)
	visit = func(s Step) {
		target, to := c.generalTarget(s.Target, s.Spell, values), c.generalTarget(s.To, false, values)
		for _, name := range namesIn(abstract(s.Text+"\n"+s.Path+"\n"+s.App+"\n"+s.Window+"\n"+s.titles(), values) + target.Name + target.Near + to.Name + to.Near) {
			used[name], spelled[name] = true, spelled[name] || s.Spell
		}
		for _, inner := range s.Steps {
			visit(inner)
		}
	}
	for _, d := range c.drafts {
		for _, read := range d.reads {
			visit(read)
		}
		if !d.isFolded {
			visit(d.Step)
		}
	}
	return used, spelled
}
