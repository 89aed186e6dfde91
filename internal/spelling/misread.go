package spelling

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Skeleton is a [Key] without what screen fonts hardly tell apart: l from I, rn from m, and a speck or a space from none.
// A dotted i is no l. Figures stay as they are, apart from a 0 or a 1 between letters.
func Skeleton(text string) string {
	runes := []rune(strings.ReplaceAll(Key(strings.ReplaceAll(text, "I", "l")), "rn", "m"))
	is := func(kind func(rune) bool, at int) bool { return 0 <= at && at < len(runes) && kind(runes[at]) }
	var b strings.Builder
	for i, r := range runes {
		inWord := is(unicode.IsLetter, i-1) && is(unicode.IsLetter, i+1)
		switch inNumber := is(unicode.IsDigit, i+1) && (is(unicode.IsDigit, i-1) || r == '.'); {
		case r == '|' || r == '1' && inWord:
			b.WriteRune('l')
		case r == '0' && inWord:
			b.WriteRune('o')
		case inNumber || !strings.ContainsRune(" .,'`‘’", r):
			b.WriteRune(r)
		}
	}
	return b.String()
}

// LookAlike reports whether two names could be one that was read from a picture. Short ones never are: I and l may both be keys.
func LookAlike(a, b string) bool {
	const shortest = 3
	skeleton := Skeleton(a)
	return len([]rune(skeleton)) >= shortest && skeleton == Skeleton(b)
}

var (
	ideograph = regexp.MustCompile(`\p{Han}`)
	figures   = strings.NewReplacer("0", "o", "1", "l", "i", "l", "5", "s")
)

func wordsOf(text string) []string { return strings.Fields(ideograph.ReplaceAllString(text, " $0 ")) }

// MayBeMisread reports whether some words of a text that was read from a picture are so like a phrase that they could be it.
func MayBeMisread(text, phrase string) bool {
	const lettersPerSlip = 5
	wanted, words := figures.Replace(Skeleton(phrase)), wordsOf(text)
	slips, mostWords := (len([]rune(wanted))+len(ideograph.FindAllString(wanted, -1)))/lettersPerSlip, len(wordsOf(phrase))+1
	for first := range words {
		for last := first; last < min(len(words), first+mostWords); last++ {
			part := figures.Replace(Skeleton(strings.Join(words[first:last+1], " ")))
			if wanted != "" && levenshtein.ComputeDistance(part, wanted) <= slips {
				return true
			}
		}
	}
	return false
}
