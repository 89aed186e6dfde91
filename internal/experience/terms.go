package experience

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/runtask/runtask/internal/excerpt"
)

const (
	maxTerms = 96 // a longer task is known by its start
	maxTerm  = 40
	// wordWeight is that of an ordinary word. Two Han characters and their pair come to as much.
	wordWeight = 20
)

// fillers are the words of three letters or more that say nothing of a task. Shorter ones weigh little in any language.
const fillers = " the and for with from into then that this its please les des une dans pour avec puis der die das den dem und ein eine mit los las una del con para por "

// A term is a piece of a task, with how much it says.
type term struct {
	text   string
	weight int
}

// appTerm is the term under which an app's runs are listed. No task has it.
func appTerm(app string) string { return "@" + appKey(app) }

// termsOf returns a task's distinct terms: words, and in a script that does not set words apart, pairs of characters.
func termsOf(task string) (terms []term) {
	add := func(text string, weight int) {
		if len(terms) < maxTerms && !slices.ContainsFunc(terms, func(t term) bool { return t.text == text }) {
			terms = append(terms, term{text, weight})
		}
	}
	for _, piece := range pieces(task) {
		runes := []rune(piece)
		if classOf(runes[0]) != unspaced {
			add(wordTerm(piece))
			continue
		}
		for i, r := range runes {
			pairWeight := wordWeight / 3
			if unicode.Is(unicode.Han, r) || len(runes) == 1 {
				add(string(r), wordWeight/4)
				pairWeight = wordWeight / 2
			}
			if i+1 < len(runes) {
				add(string(runes[i:i+2]), pairWeight)
			}
		}
	}
	return terms
}

func wordTerm(word string) (text string, weight int) {
	word = excerpt.Head(word, maxTerm)
	switch first, _ := utf8.DecodeRuneInString(word); {
	case classOf(first) == digit: // the same task is often done with other numbers
		return word, wordWeight * 2 / 5
	case utf8.RuneCountInString(word) < 3, strings.Contains(fillers, " "+word+" "):
		return word, wordWeight / 5
	case len(word) > 3:
		word = strings.TrimSuffix(word, "s")
	}
	return word, wordWeight
}

func weightOf(terms []term) (sum int) {
	for _, t := range terms {
		sum += t.weight
	}
	return sum
}

// wording is the same for two texts that differ only in case, accents, spacing and punctuation.
func wording(text string) string { return strings.Join(pieces(text), " ") }

type class int

const (
	gap class = iota
	letter
	digit
	unspaced
)

func classOf(r rune) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return gap
	// Korean has spaces, but joins its particles to the word.
	case r == 'ー', r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return letter
}

// pieces returns the stretches of folded text that are of one class.
func pieces(text string) (list []string) {
	text = fold(text) + " "
	start, current := 0, gap
	for at, r := range text {
		if next := classOf(r); next != current {
			if current != gap {
				list = append(list, text[start:at])
			}
			start, current = at, next
		}
	}
	return list
}

// fold drops case, width and accents. It keeps the marks that are vowels or voicing, as in Hindi, Thai and Japanese.
func fold(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch r { // these have no decomposition
		case 'ø':
			return 'o'
		case 'ł':
			return 'l'
		case 'đ':
			return 'd'
		case 'ı':
			return 'i'
		}
		const lastOfArabic = 0x6ff // the marks up to here are accents, or points that are mostly left out
		if r <= lastOfArabic && unicode.Is(unicode.Mn, r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text))))
}
