package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// finish puts references in place of all that another run will have otherwise.
func (c *compiler) finish(answer string) *Recipe {
	r := &Recipe{App: c.First.Window.App, Answer: answer}
	known := c.settleValues(r)
	read := map[string]string{}
	pattern := func(template string) string {
		return withoutPaths(c.withoutUnsaid(abstract(abstract(abstract(template, known), withCapitals(known)), read)))
	}
	for i, d := range c.drafts {
		for _, s := range d.reads {
			r.Steps = append(r.Steps, c.general(s, known, pattern))
		}
		for name, text := range c.kept {
			if c.readAt[name] < i && c.used[name] {
				read[name] = text
			}
		}
		if !d.isFolded {
			r.Steps = append(r.Steps, c.general(d.Step, known, pattern))
		}
	}
	r.End, r.Answer = generalFacts(c.endFacts(), pattern), abstract(r.Answer, known)
	return r
}

func (c *compiler) general(s Step, known map[string]string, pattern func(string) string) Step {
	input := func(template string) string { return abstract(template, known) }
	general := s.rewritten(input, func(template string) string { return template })
	general.Follows = withoutPaths(input(s.Follows))
	general.Place.Title = withoutNumbers(pattern(s.Place.Title))
	general.Before, general.After = generalFacts(s.Before, pattern), generalFacts(s.After, pattern)
	general.After = only(general.After, func(fact Fact) bool { return fact.Kind != label || !c.hasPartOf(fact.Text, known) })
	general.Target, general.To = c.generalTarget(s.Target, s.Spell, known), c.generalTarget(s.To, false, known)
	for _, facts := range [][]Fact{general.Before, general.After} {
		for i := range facts {
			facts[i].Target = c.generalTarget(facts[i].Target, false, known)
		}
	}
	if len(literals(general.Target.Name)) > 1 { // it shows this run's value
		general.Picture = nil
	}
	general.Steps = nil
	for _, inner := range s.Steps {
		general.Steps = append(general.Steps, c.general(inner, known, pattern))
	}
	return general
}

// hasPartOf reports whether a pattern has a word that only a value of the sentence has, as where the window cuts that short.
func (c *compiler) hasPartOf(template string, known map[string]string) bool {
	const shortest = 4
	var inValues []string
	for name, text := range c.values {
		if known[name] == text {
			inValues = append(inValues, wordsOf(text)...)
		}
	}
	return slices.ContainsFunc(c.unasked(template), func(w string) bool { return len(w) >= shortest && slices.Contains(inValues, w) })
}

// generalFacts leaves figures open, since they count, total or tell the time. It leaves targets as they are.
func generalFacts(facts []Fact, pattern func(string) string) []Fact {
	facts = slices.Clone(facts)
	for i, fact := range facts {
		switch {
		case fact.Kind.isFixed():
		case fact.Kind == value, hasLetters(fact.Text) && len(wordsOf(strings.Join(literals(pattern(fact.Text)), " "))) == 0: // a value alone
			facts[i].Text = pattern(fact.Text)
		default:
			facts[i].Text = withoutNumbers(pattern(withoutSmallNumbers(fact.Text)))
		}
	}
	return only(facts, func(fact Fact) bool { return fact.Text != anyText || fact.Kind != label && fact.Kind != row }) // that would always hold
}

func (c *compiler) withoutUnsaid(template string) string {
	for _, text := range slices.SortedFunc(slices.Values(c.unsaid), func(a, b string) int { return len(b) - len(a) }) {
		template = replaceWords(template, text, anyText)
	}
	return template
}

// known returns all that has a name, whether or not it stays a value.
func (c *compiler) known() map[string]string {
	all := maps.Clone(c.values)
	maps.Copy(all, c.Folders)
	return all
}

// withCapitals has the values as a window may show them, where the task said "large" for the option Large.
func withCapitals(values map[string]string) map[string]string {
	capitalised := map[string]string{}
	for name, text := range values {
		first, size := utf8.DecodeRuneInString(text)
		capitalised[name] = string(unicode.ToUpper(first)) + text[size:]
	}
	return capitalised
}

// generalTarget lets a row be any that the task names. A fixed control is a value only if that is its whole name, and was not typed:
// to type Save is not to mean the button.
func (c *compiler) generalTarget(t action.Target, isSpelled bool, values map[string]string) action.Target {
	inRow := func(template string) string {
		if general := abstract(template, values); len(namesIn(general)) > 0 && !isSpelled {
			return withoutPaths(withoutNumbers(general))
		}
		return withoutPaths(abstract(template, values))
	}
	t.Near, t.In = inRow(t.Near), inRow(t.In)
	isContent := isRowItself(t.Role) && !cellAddress.MatchString(t.Name) || slices.Contains([]platform.Role{platform.RoleLink, platform.RoleText, platform.RoleTab}, platform.Role(t.Role))
	if isSpelled || isContent || isCard(t) {
		t.Name = inRow(t.Name)
		return t
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		isTyped := slices.ContainsFunc(c.drafts, func(d draft) bool {
			return d.Verb != action.Select && spelling.IndexWords(d.entered(), values[name]) >= 0
		})
		if c.Name != "" && !isTyped && t.Name != "" && spelling.Key(values[name]) == spelling.Key(t.Name) {
			t.Name = ref(name)
		}
	}
	t.Name = withoutPaths(t.Name)
	return t
}

var cellAddress = regexp.MustCompile(`^[A-Z]{1,3}\d+$`)
