package tools

import (
	"hash/fnv"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// A trait is enough of an element to know it again, and has none of its text.
type trait struct {
	ID     int `json:",omitempty"`
	Ref    string
	Window platform.WindowID
	Role   platform.Role
	Box    trace.Box
	Name   digest
	// Row and Card tell it from its namesakes, where it has any. Document is what it is part of, or shows.
	Row, Card, Document digest
}

// A digest stands for a text, and is 0 for none.
type digest uint64

func digestOf(text string) digest {
	if text == "" {
		return 0
	}
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return digest(hash.Sum64())
}

func (d digest) contradicts(other digest) bool { return d != other && d != 0 && other != 0 }

func traitOf(f *som.Frame, e *som.Element) trait {
	return trait{
		Ref: e.Ref, Window: e.Window, Role: e.Role, Box: trace.BoxOf(e.Bounds),
		Name: digestOf(e.Name), Row: digestOf(e.Near), Card: digestOf(cardOf(f, e)), Document: digestOf(documentOf(f, e)),
	}
}

func traitsOf(f *som.Frame, elements []*som.Element) (traits []trait) {
	for _, e := range elements {
		traits = append(traits, traitOf(f, e))
	}
	return traits
}

// cardOf returns the last few texts before an element that has namesakes. A browser leaves the box around a card out of its tree.
func cardOf(f *som.Frame, e *som.Element) string {
	const mostTexts = 3
	isNamesake := func(other *som.Element) bool { return other != e && other.Role == e.Role && other.Name == e.Name }
	if e.Name == "" || e.Near != "" || len(f.Where(isNamesake)) == 0 {
		return ""
	}
	var texts []string
	for i := range f.Elements {
		switch other := &f.Elements[i]; {
		case other == e:
			return strings.Join(texts[max(0, len(texts)-mostTexts):], "\n")
		case isNamesake(other):
			texts = nil
		case other.Role == platform.RoleText && other.Name != "" && other.Name != e.Name:
			texts = slices.Compact(append(texts, restless.ReplaceAllString(other.Name, "")))
		}
	}
	return ""
}

// documentOf names the page, the list or the tab of an element, since an app may show another in the very same object.
func documentOf(f *som.Frame, e *som.Element) string {
	if page := f.PageOf(e); page != nil {
		address, fragment, _ := strings.Cut(page.URL, "#")
		if strings.Contains(fragment, "/") { // a route, and no place on the page
			return page.URL
		}
		return address
	}
	if e.Role == platform.RoleTextbox && e.State.Has(platform.Multiline) {
		var tabs []string
		for _, tab := range f.Where(func(tab *som.Element) bool { return tab.Role == platform.RoleTab && tab.State.Has(platform.Selected) }) {
			tabs = append(tabs, tab.Ref)
		}
		return strings.Join(tabs, " ")
	}
	for around := range f.Outwards(e) {
		if around.IsArea() {
			return around.Ref
		}
	}
	return ""
}

func (t trait) bounds() image.Rectangle { return image.Rect(t.Box[0], t.Box[1], t.Box[2], t.Box[3]) }

// is goes by place only for the named parts of a list, for which some toolkits make a new object at each look.
func (t trait) is(other trait) bool {
	remade := []platform.Role{platform.RoleItem, platform.RoleCell, platform.RoleRow, platform.RoleHeader}
	isRemade := t.Box == other.Box && t.Name != 0 && slices.Contains(remade, t.Role)
	return (t.Ref == other.Ref || isRemade) && t.Window == other.Window && t.Role == other.Role && t.Name == other.Name &&
		!t.Row.contradicts(other.Row) && !t.Card.contradicts(other.Card) && !t.Document.contradicts(other.Document)
}
