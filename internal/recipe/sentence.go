package recipe

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Sentence is a task, with what is known of its parts.
type Sentence struct {
	// Text is as the model is told it.
	Text string
	// Name, if set, is how a goal has written it, and Variables has the value of each ${name} there.
	Name      string
	Variables map[string]string
	// Folders are those of this machine and this run, by name.
	Folders map[string]string
	// Kept is what earlier steps have read, by name.
	Kept map[string]string
}

// MayFit is a quick first test of whether the recipe for a task could fit.
func (s Sentence) MayFit(task string) bool {
	if s.Name != "" {
		return task == s.Name
	}
	return !slices.ContainsFunc(literals(task), func(part string) bool { return !strings.Contains(s.Text, part) })
}

// Choose returns the first of the recipes that fit with the fewest values, or nil.
func (s Sentence) Choose(recipes []*Recipe) (best *Recipe) {
	for _, r := range recipes {
		if _, fits := r.valuesIn(s); fits && (best == nil || len(r.Values) < len(best.Values)) {
			best = r
		}
	}
	return best
}

// valuesIn reports whether a sentence is the recipe's own, apart from the values that it returns.
func (r *Recipe) valuesIn(s Sentence) (values map[string]string, fits bool) {
	if s.Name == "" {
		return r.parseValues(strings.TrimSpace(s.Text))
	}
	for name, text := range s.Variables {
		shape, isFree := r.Values[name]
		if isFree && shape != anything && !shape.fits(text) || !isFree && r.Only[name] != s.fixed(text) {
			return nil, false
		}
	}
	return maps.Clone(s.Variables), r.Task == s.Name
}

// fixed is how a recipe remembers a value that must stay the same.
func (s Sentence) fixed(text string) string {
	template := abstract(escape(text), s.Folders)
	if withoutPaths(template) != template {
		return digestOf(template)
	}
	return template
}

// parseValues takes a sentence apart from both ends. Where the two differ, it is a guess where a value ends.
func (r *Recipe) parseValues(text string) (map[string]string, bool) {
	names := namesIn(r.Task)
	source := reference.ReplaceAllStringFunc(inLiterals(r.Task, regexp.QuoteMeta), func(written string) string {
		if written == dollar {
			return `\$`
		}
		return "(" + r.Values[written[2:len(written)-1]].pattern() + ")"
	})
	greedy, err := regexp.Compile("^" + source + "$")
	if err != nil || len(r.Only) > 0 {
		return nil, false
	}
	found := greedy.FindStringSubmatch(text)
	if len(found) != len(names)+1 || !slices.Equal(found, regexp.MustCompile("(?U)"+greedy.String()).FindStringSubmatch(text)) {
		return nil, false
	}
	values := map[string]string{}
	for i, name := range names {
		shape := r.Values[name]
		if earlier, isRepeated := values[name]; shape == "" || !shape.fits(found[i+1]) || isRepeated && earlier != found[i+1] || shape == anything && !r.isQuoted(name) {
			return nil, false
		}
		values[name] = found[i+1]
	}
	return values, true
}

// isQuoted keeps the recipe of a goal, whose variables can be anything, from fitting a sentence that says more.
func (r *Recipe) isQuoted(name string) bool { return slices.Contains(quotedIn(r.Task), ref(name)) }

var quoted = regexp.MustCompile(`"([^"]+)"|“([^”]+)”|‘([^’]+)’|「([^」]+)」|『([^』]+)』|«([^»]+)»|` + "`([^`]+)`" + `|(?:^|[^\p{Latin}\pN])'(.+?)'(?:$|[^\p{Latin}\pN])`)

func quotedIn(text string) (phrases []string) {
	for _, found := range quoted.FindAllStringSubmatch(text, -1) {
		phrases = append(phrases, strings.Join(found[1:], ""))
	}
	return phrases
}
