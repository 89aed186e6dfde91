package reply

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// places returns where a step acts and, for a drag, where it ends.
func (f *fields) places(verb string) (at, to Place) {
	start, unprefixed, end := f.place(startPrefixes...), f.place(""), f.place(endPrefixes...)
	var none Place
	if verb == "drag" {
		first, last := f.dragEnds()
		start.Point, end.Point = cmp.Or(start.Point, first), cmp.Or(end.Point, last)
	}
	if verb == "drag" && end == none {
		if via := f.via(); len(via) > 0 && (start == none || unprefixed == none) { // the way itself says where it ends
			return cmp.Or(start, unprefixed), Place{Point: &via[len(via)-1]}
		}
		if unprefixed == none {
			f.fail(`drag needs a place to end: "to_mark", "to_target", or "to_x" and "to_y"`)
		}
		return start, unprefixed
	}
	at = cmp.Or(unprefixed, start)
	if at == none && slices.Contains(pointingVerbs, verb) {
		// Beside a place these only describe it, and would outrank it as a name.
		_, name := f.first("label", "name", "element")
		if at.Name = word(name); at == none && verb != "drag" {
			f.fail(`%s needs a place: "mark", "target", or "x" and "y"`, verb)
		}
	}
	return at, end
}

// dragEnds reads the spellings that only a drag has.
func (f *fields) dragEnds() (first, last *Point) {
	if path, _ := f.object["path"].(list); len(path) > 1 {
		return f.pointIn("path", path[0]), f.pointIn("path", path[len(path)-1])
	}
	return f.point([]string{"from", "start"}), f.point([]string{"to", "end", "coordinate2"})
}

// place reads the fields of one place, each under any of the prefixes.
func (f *fields) place(prefixes ...string) Place {
	named := func(names ...string) (all []string) {
		for _, prefix := range prefixes {
			for _, name := range names {
				all = append(all, prefix+name)
			}
		}
		return all
	}
	pair, point := f.pair(named("x"), named("y")), f.point(named(pointNames...))
	if pair != nil && point != nil && *pair != *point {
		f.fail("two different points are given for one place; give only one")
	}
	return Place{
		Mark:  f.mark(named(markNames...)),
		Name:  f.string(named("target")...),
		Point: cmp.Or(pair, point, f.point(named(boxNames...))),
	}
}

func (f *fields) mark(names []string) *int {
	name, v := f.one(names...)
	if v == nil {
		return nil
	}
	n, ok := number(strings.Trim(word(v), "#[]"))
	if !ok || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
		f.fail("%q must be the whole number of one mark", name)
		return nil
	}
	return new(int(n))
}

// pair reads separate coordinates, or both packed under x.
func (f *fields) pair(xNames, yNames []string) *Point {
	_, x := f.first(xNames...)
	_, y := f.first(yNames...)
	switch {
	case x == nil && y == nil:
		return nil
	case x != nil && y != nil:
		return &Point{f.number(xNames...), f.number(yNames...)}
	case len(numbersIn(x)) == 2:
		return f.point(xNames)
	}
	f.fail("%q and %q must both be given, as numbers", xNames[0], yNames[0])
	return nil
}

func (f *fields) point(names []string) *Point {
	name, v := f.one(names...)
	if v == nil {
		return nil
	}
	return f.pointIn(name, v)
}

// pointIn reads a point, or the centre of a box.
func (f *fields) pointIn(name string, v value) *Point {
	if o, ok := v.(object); ok {
		v = list{o["x"], o["y"]}
	}
	n := numbersIn(v)
	if len(n) == 4 {
		n = []float64{n[0]/2 + n[2]/2, n[1]/2 + n[3]/2}
	}
	if len(n) != 2 {
		f.fail("%q must be two numbers for a point, or four for a box", name)
		return nil
	}
	if name == yFirstBox || strings.HasSuffix(name, "_"+yFirstBox) {
		slices.Reverse(n)
	}
	return &Point{n[0], n[1]}
}

// numbersIn reads a list of numbers, or a string of them in brackets or tags.
// It returns nil if there is anything else among them.
func numbersIn(v value) []float64 {
	text := plain(joined(v, ","))
	if strings.Count(text, "(") != strings.Count(text, ")") || strings.Count(text, "[") != strings.Count(text, "]") {
		return nil
	}
	var numbers []float64
	for field := range strings.FieldsFuncSeq(text, separatesNumbers) {
		n, ok := number(field)
		if !ok {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

func separatesNumbers(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`,()[]'"`, r)
}
