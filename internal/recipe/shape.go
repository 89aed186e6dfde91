package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Shape is what a value may be. It keeps the rest of a longer task from being taken for one.
type Shape string

// Beside these there are "3 words", "2 characters" and ".txt file".
const (
	anything  Shape = "any" // a goal's variable, or text in quotes
	numeric   Shape = "number"
	givenName Shape = "name"  // up to four words with capitals
	token     Shape = "token" // such as a date, a path or an address
)

var (
	sized     = regexp.MustCompile(`^([1-9]\d?) (words|characters)$|^(\.\w{1,8}) file$`)
	extension = regexp.MustCompile(`^[^@]+(\.\pL\w{0,7})$`)
)

func parseShape(text string) (Shape, error) {
	if s := Shape(text); s == anything || s == numeric || s == givenName || s == token || sized.MatchString(text) {
		return s, nil
	}
	return "", fmt.Errorf("%q is no kind of value", text)
}

const (
	unspaced  = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー`
	wordShape = `[\pL\pN][\pL\pM\pN'’-]*`
	nameShape = `\p{Lu}[\pL\pM'’-]*`
	tokenPart = `[^\s,;"“”，。；` + unspaced + `]`
)

func (s Shape) pattern() string {
	switch size := sized.FindStringSubmatch(string(s)); {
	case s == numeric:
		return `\d+(?:\.\d+)?`
	case s == givenName:
		return nameShape + `(?: ` + nameShape + `){0,3}`
	case s == token:
		return tokenPart + `*[\d/@_]` + tokenPart + `*`
	case size == nil:
		return `[^"“”‘’「」『』«»` + "`" + `]+`
	case size[2] == "words":
		return `(?:` + wordShape + ` ?){1,` + size[1] + `}`
	case size[2] == "characters":
		return `[` + unspaced + `]{1,` + size[1] + `}`
	default:
		return tokenPart + `+` + regexp.QuoteMeta(size[3])
	}
}

// These words make a phrase a description or an order, and not the text itself.
var (
	loadedWords = strings.Fields(`no not never none nothing nobody nowhere don't don’t dont without except only but and or then also again twice
		if unless instead all every everything everyone everybody each any anything anyone something someone somebody both other another same
		a an the this that these those it them me him her us my your his their our its what whatever whoever in into to from with as at on for of by
		first last next previous today tomorrow yesterday now
		nicht kein keine nichts nie ohne und oder aber alle pas ne rien sans et ou mais tout tous nada sin y o pero todo todos não sem не нет без и или все`)
	loadedCharacters = "不别別没沒勿无無非并並且或但再后後每所都全这那其的和与今昨次遍"
)

func (s Shape) fits(text string) bool {
	if !regexp.MustCompile(`^(?:` + s.pattern() + `)$`).MatchString(text) {
		return false
	}
	if s == anything { // an apostrophe is fine, but not a quote that closes and one that opens
		return !strings.Contains(text, "' ") || !strings.Contains(text, " '")
	}
	isLoaded := func(word string) bool { return slices.Contains(loadedWords, strings.ToLower(word)) }
	return text == strings.TrimSpace(text) && !slices.ContainsFunc(strings.Fields(text), isLoaded) && !strings.ContainsAny(text, loadedCharacters)
}

// shapeOf returns the narrowest shape of a value that stood in no quotes, or "" if it would be a guess where it ends.
func shapeOf(text string) Shape {
	shapes := []Shape{numeric}
	if file := extension.FindStringSubmatch(text); file != nil && !strings.Contains(text, "://") {
		shapes = append(shapes, Shape(file[1]+" file"))
	}
	shapes = append(shapes, token, givenName, Shape(fmt.Sprint(utf8.RuneCountInString(text)+1, " characters")))
	if !strings.ContainsFunc(text, isUnspaced) {
		shapes = append(shapes, Shape(fmt.Sprint(len(strings.Fields(text)), " words")))
	}
	for _, s := range shapes {
		if _, err := parseShape(string(s)); err == nil && s.fits(text) {
			return s
		}
	}
	return ""
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
