package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/platform"
)

// RedactDrawn takes the secrets out of an element that was read from the picture, and reports whether it showed one.
func (v *Veil) RedactDrawn(e *platform.Element) bool {
	name, value := e.Name, e.Value
	e.Name, e.Value = v.blotMisread(v.Redact(name)), v.blotMisread(v.redactValue(*e, value))
	return e.Name != name || e.Value != value
}

// blotMisread blots the words of a redacted text that may be a secret with some characters read wrongly.
// They get no placeholder, since a check would take that for the secret itself.
func (s Set) blotMisread(text string) string {
	for _, secret := range s.secrets {
		words := strings.Split(strings.ReplaceAll(text, "\n", " "), " ")
		like := wordsLike(words, secret.value)
		if len(like) == 1 && isPlainPart(words[like[0]], secret.value) {
			continue
		}
		blotted, at := []rune(text), 0
		for i, word := range words {
			length := len([]rune(word))
			if slices.Contains(like, i) {
				copy(blotted[at:], slices.Repeat([]rune{blot}, length))
			}
			at += length + 1
		}
		text = string(blotted)
	}
	return text
}

// isPlainPart keeps "password1" from blotting each label "Password".
func isPlainPart(word, value string) bool {
	word = strings.ToLower(strings.TrimRight(word, ":?"))
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) && strings.Contains(strings.ToLower(value), word)
}

// wordsLike returns the indexes of the words in any stretch that is mostly made of short runs of a value.
func wordsLike(words []string, value string) (like []int) {
	const longestStretch = 12
	var line []rune
	var wordOf []int
	for i, word := range words {
		for _, r := range shapeOf(placeholder.ReplaceAllString(word, string(blot))) {
			line, wordOf = append(line, r), append(wordOf, i)
		}
	}
	known := shapeOf(value)
	length := len([]rune(known))
	run := shortest + min(length/32, 2) // a long value has most short runs by chance
	isShared := make([]bool, len(line))
	for i := 0; i+run <= len(line); i++ {
		if strings.Contains(known, string(line[i:i+run])) {
			copy(isShared[i:], slices.Repeat([]bool{true}, run))
		}
	}
	stretch := min(length, longestStretch)
	for start := range line {
		var shared []int
		for i := start; i < min(start+stretch, len(line)); i++ {
			if isShared[i] {
				shared = append(shared, wordOf[i])
			}
		}
		if 3*len(shared) >= 2*stretch {
			like = append(like, shared...)
		}
	}
	slices.Sort(like)
	return slices.Compact(like)
}

var shapes = strings.NewReplacer(" ", "", "0", "o", "1", "l", "i", "l", "|", "l", "!", "l", "5", "s", "$", "s", "8", "b", "2", "z", "9", "g", "q", "g")

// shapeOf is the same for characters that OCR takes for each other.
func shapeOf(text string) string { return shapes.Replace(strings.ToLower(text)) }
