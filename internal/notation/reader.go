package notation

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
)

// A Reader decodes nodes. It goes on after a mistake, so that all are found at once.
type Reader struct {
	// Lookup gives the value of a ${name}. If it is nil, there are no variables, and that is plain text.
	Lookup   func(name string) (Value, error)
	Mistakes []Mistake

	// unknowns counts the values that were met and cannot be known yet.
	unknowns int
	// expanded counts the bytes that variables have been replaced with.
	expanded int
}

// Flush returns the first mistake, if there is one, and makes the reader as new.
func (r *Reader) Flush() error {
	mistakes := r.Mistakes
	if *r = (Reader{Lookup: r.Lookup}); len(mistakes) == 0 {
		return nil
	}
	return mistakes[0].Error
}

// A Decoder stores a node's value where it was told to.
type Decoder func(*Node)

// Fields has a decoder for each key of a map, in lower case.
type Fields map[string]Decoder

// Fail notes a mistake at a node.
func (r *Reader) Fail(n *Node, err error) {
	failure := fault.From(err)
	failure.Code = fault.Usage
	width := 1
	if n.Bare {
		width = utf8.RuneCountInString(n.Text)
	}
	r.Mistakes = append(r.Mistakes, Mistake{n.Place, width, failure})
}

// Map decodes each entry of a map. What names a key in the message for an unknown one.
func (r *Reader) Map(n *Node, what string, fields Fields) {
	if n.Kind != Map {
		r.Fail(n, errors.New("want a map"))
	}
	seen := map[string]bool{}
	for _, pair := range n.Pairs {
		key := strings.ToLower(pair.Key.Text)
		switch decode, known := fields[key]; {
		case !known:
			r.Fail(pair.Key, Unknown(what, pair.Key.Text, slices.Sorted(maps.Keys(fields))))
		case seen[key]:
			r.Fail(pair.Key, fault.New(fault.Usage, "%q is given twice", key))
		default:
			decode(pair.Value)
		}
		seen[key] = true
	}
}

// Unknown is the error for a word that is none of the known ones.
func Unknown(what, word string, known []string) *fault.Error {
	failure := fault.New(fault.Usage, "unknown %s %s", what, excerpt.Quote(word, 40))
	if meant, ok := spelling.Nearest(word, known); ok {
		return failure.WithHint("did you mean %q?", meant)
	}
	return failure.WithHint("the %ss are %s", what, excerpt.Cut(excerpt.Line(strings.Join(known, ", ")), 400))
}

// Each decodes the items of a list. Anything else stands for a list of itself.
func Each(decode Decoder) Decoder {
	return func(n *Node) {
		if n.Kind != List {
			decode(n)
		}
		for _, item := range n.Items {
			decode(item)
		}
	}
}

// Into decodes a scalar with parse, after its variables have been put in.
func Into[T any](r *Reader, into *T, parse func(string) (T, error)) Decoder {
	return func(n *Node) {
		text, ok := r.Expand(n, nil)
		if !ok {
			if asText, isText := any(into).(*string); isText {
				*asText = text // so that the key still counts as given
			}
			return
		}
		var err error
		if *into, err = parse(text); err != nil {
			r.Fail(n, err)
		}
	}
}

// Append is [Into] for one value or a list of them.
func Append[T any](r *Reader, list *[]T, parse func(string) (T, error)) Decoder {
	return Each(func(n *Node) {
		*list = append(*list, *new(T))
		Into(r, &(*list)[len(*list)-1], parse)(n)
	})
}

func optional[T any](r *Reader, into **T, parse func(string) (T, error)) Decoder {
	return func(n *Node) {
		*into = new(T)
		Into(r, *into, parse)(n)
	}
}

// AsWritten takes any text.
func AsWritten(text string) (string, error) { return text, nil }

// Filled refuses blank text, which would make a check that cannot fail or a target that fits all.
func Filled(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", errors.New("it is empty")
	}
	return text, nil
}

// Bool reads true or false, or yes or no, in any letter case.
func Bool(text string) (bool, error) {
	value, known := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[strings.ToLower(text)]
	if !known {
		return false, errors.New("want true or false")
	}
	return value, nil
}

// Count reads a whole number from 0 up.
func Count(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return 0, errors.New("want a whole number")
	}
	return count, nil
}

// Positive refuses the zero that parse would give, where that would quietly mean a default.
func Positive[T ~int | ~int64](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && value == 0 {
			err = errors.New("want more than 0")
		}
		return value, err
	}
}
