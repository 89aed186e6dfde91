package reply

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A value is nil, a bool, a scalar, a list or an object, whatever syntax it came in.
type value any

// A scalar is a string or a number. Models mix the two up, so both stay as written.
type scalar struct {
	text string
	// guessed is set where bad quoting or escaping leaves the exact text in doubt.
	guessed bool
}

func (s scalar) MarshalText() ([]byte, error) { return []byte(s.text), nil }

type list []value

// An object's keys are folded.
type object map[string]value

// fold makes "Box ID", "boxId" and "box_id" one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func blank(v value) bool {
	items, isList := v.(list)
	return v == nil || v == scalar{} || isList && len(items) == 0
}

// word returns the text of a scalar, and "" for anything else.
func word(v value) string {
	s, _ := v.(scalar)
	return s.text
}

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// number accepts finite decimals only, where strconv would also take NaN and hex.
func number(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && decimal.MatchString(text)
}

func truth(v value) (answer, ok bool) {
	switch strings.ToLower(word(v)) {
	case "true", "yes":
		return true, true
	case "false", "no":
		return false, true
	}
	answer, ok = v.(bool)
	return answer, ok
}

func (o object) set(key string, v value) error {
	key = fold(key)
	if old, seen := o[key]; seen && !reflect.DeepEqual(old, v) {
		return fmt.Errorf("%.40q is given twice with different values", key)
	}
	o[key] = v
	return nil
}

// has reports whether any of the names is written, even as null.
func (o object) has(names ...string) bool {
	for _, name := range names {
		if _, ok := o[fold(name)]; ok {
			return true
		}
	}
	return false
}

// first returns the first named field that is not blank, or nil.
func (o object) first(names ...string) (string, value) {
	for _, name := range names {
		if v := o[fold(name)]; !blank(v) {
			return name, v
		}
	}
	return "", nil
}

// fields reads typed values from an object, and keeps the first error.
type fields struct {
	object
	err error
}

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

// one is first for synonyms, which must agree.
func (f *fields) one(names ...string) (string, value) {
	name, v := f.first(names...)
	for _, other := range names {
		if w := f.object[fold(other)]; !blank(w) && !reflect.DeepEqual(v, w) {
			f.fail("%q and %q disagree; give only one", name, other)
		}
	}
	return name, v
}

func (f *fields) string(names ...string) string {
	name, v := f.one(names...)
	s, ok := v.(scalar)
	if v != nil && !ok {
		f.fail("%q must be a string", name)
	}
	return s.text
}

// flag returns false for a field that is absent.
func (f *fields) flag(name string) bool {
	_, v := f.one(name)
	answer, ok := truth(v)
	if v != nil && !ok {
		f.fail("%q must be true or false", name)
	}
	return answer
}

// number returns 0 for a field that is absent.
func (f *fields) number(names ...string) float64 {
	name, v := f.one(names...)
	n, ok := number(word(v))
	if v != nil && !ok {
		f.fail("%q must be a number", name)
		return 0
	}
	return n
}
