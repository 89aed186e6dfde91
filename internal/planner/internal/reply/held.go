package reply

import (
	"regexp"
	"strings"
)

// clickAsKey is the end of "ctrl+click".
var clickAsKey = regexp.MustCompile(`(?i)\+(left[_+]?)?click$`)

// heldKeys reads what a click may hold. It never fails: under a schema, a plain click has anything there.
func (f *fields) heldKeys() string {
	_, v := f.first(heldNames...)
	if v == nil && fold(writtenVerb(f.object)) == "leftclick" { // Claude's; in other dialects a click's text is its label
		v = f.object["text"]
	}
	lenient := fields{object: object{"keys": v}}
	return clickAsKey.ReplaceAllString(strings.ToLower(lenient.keys("keys")), "")
}

// via reads the points between a drag's ends: ours, or the middle of a path.
func (f *fields) via() (points []Point) {
	name, v := f.one(viaNames...)
	items, isList := v.(list)
	switch path, _ := f.object["path"].(list); {
	case v == nil && len(path) > 2:
		name, items = "path", path[1:len(path)-1]
	case v != nil && !isList:
		f.fail(`%q must be a list of points, such as [[10, 20], [30, 40]]`, name)
	case len(items) == 2 && len(numbersIn(items)) == 2: // one point, without a list around it
		items = list{items}
	}
	for _, item := range items {
		if blank(item) {
			continue
		}
		if p := f.pointIn(name, item); p != nil {
			points = append(points, *p)
		}
	}
	return points
}
