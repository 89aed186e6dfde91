package tools

import (
	"cmp"
	"hash/fnv"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

// A trait is enough of an element to know it again, and has none of its text.
type trait struct {
	ID     int `json:",omitempty"`
	Ref    string
	Window platform.WindowID
	Role   platform.Role
	Box    trace.Box
	Name   digest
	// Row or Card is a text that told it from its namesakes, if it had any. Document is what it is part of, or shows.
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

// textsBefore returns the last few since the namesake before an element, which is as near as a browser's tree comes to a card.
func textsBefore(f *som.Frame, e *som.Element) (texts []string) {
	const most = 8
	for i := range f.Elements {
		switch other := &f.Elements[i]; {
		case other == e:
			return texts[max(0, len(texts)-most):]
		case other.Role == e.Role && other.Name == e.Name:
			texts = nil
		case other.Role == platform.RoleText && other.Name != "" && other.Name != e.Name && !ticking.MatchString(other.Name):
			texts = slices.Compact(append(texts, other.Name))
		}
	}
	return nil
}

var ticking = regexp.MustCompile(`\d:\d\d:\d\d`)

// cardOf returns the first of those texts that a neighbouring namesake lacks: mostly a heading, and not a count that the element changes.
func cardOf(f *som.Frame, e *som.Element) string {
	namesakes := f.Where(func(other *som.Element) bool { return other.Role == e.Role && other.Name == e.Name })
	at := slices.Index(namesakes, e)
	if e.Name == "" || e.Near != "" || len(namesakes) < 2 {
		return ""
	}
	own, neighbours := textsBefore(f, e), textsBefore(f, namesakes[max(at-1, 1-at)])
	if at == 0 { // the top of the page stands before it too
		own = own[max(0, len(own)-len(neighbours)):]
	}
	if i := slices.IndexFunc(own, func(text string) bool { return !slices.Contains(neighbours, text) }); i >= 0 {
		return own[i]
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

// mayBe goes by place only for the named parts of a list, for which some toolkits make a new object at each look.
func (t trait) mayBe(e *som.Element) bool {
	remade := []platform.Role{platform.RoleItem, platform.RoleCell, platform.RoleRow, platform.RoleHeader}
	isRemade := t.bounds() == e.Bounds && t.Name != 0 && slices.Contains(remade, t.Role)
	return (t.Ref == e.Ref || isRemade) && t.Window == e.Window && t.Role == e.Role
}

// changeIn says what keeps an element that may be the same from being so, or returns "". An app may use one object for another record.
func (t trait) changeIn(f *som.Frame, e *som.Element) string {
	isCard := func(text string) bool { return digestOf(text) == t.Card }
	switch {
	case t.Name != digestOf(e.Name):
		return "has another name"
	case t.Document.contradicts(digestOf(documentOf(f, e))):
		return "is of another page, list or tab"
	case t.Row != 0 && t.Row != digestOf(cmp.Or(e.Near, f.RowName(e))):
		return "is in another row"
	case t.Card != 0 && !slices.ContainsFunc(textsBefore(f, e), isCard):
		return "stands under another heading"
	}
	return ""
}

func (t trait) is(f *som.Frame, e *som.Element) bool { return t.mayBe(e) && t.changeIn(f, e) == "" }

// in finds the element in a later frame, or says what has become of it.
func (t trait) in(f *som.Frame) (_ *som.Element, fate string) {
	fate = "is no longer in sight"
	for _, e := range f.Where(func(e *som.Element) bool { return e.Visible() && t.mayBe(e) }) {
		change := t.changeIn(f, e)
		if change == "" {
			return e, ""
		}
		fate = change + " now: " + e.String()
	}
	return nil, fate
}
