package recipe

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/spelling"
)

// A template is text in which ${name} stands for a value. Where it is compared with the screen, it may have wildcards.
const (
	anyText   = "${*}"
	anyNumber = "${#}"
	dollar    = "${$}"
)

const numberPattern = `-?\d+(?:[.,:/ '-]\d+)*`

var (
	reference   = regexp.MustCompile(`\$\{([^{}\n]*)\}`)
	looseDollar = regexp.MustCompile(`\$(\{|$)`)
	number      = regexp.MustCompile(numberPattern)
	wholePath   = regexp.MustCompile(`(^|[\s"'(=]|file://)(?:~|[A-Z]:)?[/\\][^\s"'/\\]+[/\\][^\s"')]*`)
)

// escape makes a template that means text as it stands.
func escape(text string) string {
	return looseDollar.ReplaceAllStringFunc(text, func(found string) string { return dollar + found[1:] })
}

// plain undoes escape.
func plain(template string) string { return strings.ReplaceAll(template, dollar, "$") }

func ref(name string) string { return "${" + name + "}" }

// bind puts values in. What it puts in is never taken for a reference.
func bind(template string, values map[string]string) string {
	return reference.ReplaceAllStringFunc(template, func(written string) string {
		if value, known := values[written[2:len(written)-1]]; known {
			return escape(value)
		}
		return written
	})
}

// namesIn returns the values that a template refers to.
func namesIn(template string) (names []string) {
	for _, found := range reference.FindAllStringSubmatch(template, -1) {
		if !slices.Contains([]string{anyText, anyNumber, dollar}, found[0]) {
			names = append(names, found[1])
		}
	}
	return names
}

// literals returns the text between a template's references.
func literals(template string) []string { return reference.Split(template, -1) }

// inLiterals rewrites that text, and leaves the references alone.
func inLiterals(template string, rewrite func(string) string) string {
	var b strings.Builder
	references := append(reference.FindAllString(template, -1), "")
	for i, literal := range literals(template) {
		b.WriteString(rewrite(literal) + references[i])
	}
	return b.String()
}

// abstract puts a reference wherever a value stands as whole words, the longest first.
func abstract(template string, values map[string]string) string {
	for _, name := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(len(values[b])-len(values[a]), cmp.Compare(a, b)) }) {
		template = replaceWords(template, values[name], ref(name))
	}
	return template
}

func replaceWords(template, phrase, with string) string {
	return inLiterals(template, func(rest string) (done string) {
		for at := spelling.IndexWords(rest, phrase); at >= 0; at = spelling.IndexWords(rest, phrase) {
			done, rest = done+rest[:at]+with, rest[at+len(phrase):]
		}
		return done + rest
	})
}

func withoutNumbers(template string) string {
	return inLiterals(template, func(text string) string { return number.ReplaceAllLiteralString(text, anyNumber) })
}

func withoutPaths(template string) string {
	return inLiterals(template, func(text string) string { return wholePath.ReplaceAllString(text, "${1}$"+anyText) })
}

// expression has a group for each wildcard of a pattern. It is for texts that are spelled as spell has them.
func expression(pattern string, spell func(string) string) *regexp.Regexp {
	const textMark, numberMark = "\ue000", "\ue001"
	marked := spell(strings.NewReplacer(anyText, textMark, anyNumber, numberMark, dollar, "$").Replace(pattern))
	source := strings.NewReplacer(textMark, "(.*)", numberMark, "("+numberPattern+")").Replace(regexp.QuoteMeta(strings.ToValidUTF8(marked, "\ufffd")))
	return regexp.MustCompile("^" + source + "$")
}

func matcher(pattern string, spell func(string) string) func(text string) bool {
	if !hasWildcard(pattern) {
		wanted := spell(plain(pattern))
		return func(text string) bool { return spell(text) == wanted }
	}
	compiled := expression(pattern, spell)
	return func(text string) bool { return compiled.MatchString(spell(text)) }
}

// named is the test for a name or a title, in which case does not count.
func named(pattern string) func(name string) bool { return matcher(pattern, spelling.Key) }

func hasWildcard(pattern string) bool {
	return strings.Contains(pattern, anyText) || strings.Contains(pattern, anyNumber)
}
