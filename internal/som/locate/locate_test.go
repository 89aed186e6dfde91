package locate_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/platform"
)

func editor() *som.Frame {
	f := &som.Frame{Shown: []platform.Window{{ID: 1, Title: "notes - Editor"}}}
	add := func(ref string, role platform.Role, name string, parent, x, y int) {
		e := som.Element{Element: platform.Element{Ref: ref, Role: role, Name: name, Parent: parent, Window: 1, Bounds: image.Rect(x, y, x+80, y+20)}}
		e.Control = role != platform.RoleText && role != platform.RoleGroup && role != platform.RoleCell
		f.Elements = append(f.Elements, e)
	}
	add("left", platform.RoleGroup, "Source", -1, 0, 500)
	add("right", platform.RoleGroup, "Copy", -1, 200, 500)
	add("ok-left", platform.RoleButton, "OK", 0, 0, 500)
	add("ok-right", platform.RoleButton, "OK", 1, 200, 500)
	add("save-as", platform.RoleButton, "Save As…", -1, 0, 0)
	add("its label", platform.RoleText, "Save As…", 4, 0, 0)
	add("label", platform.RoleText, "Name:", -1, 0, 100)
	add("field", platform.RoleTextbox, "Name", -1, 100, 100)
	add("subscribe", platform.RoleButton, "Unsubscribe", -1, 100, 0)
	add("page", platform.RoleLink, "Page 12", -1, 200, 0)
	for i, name := range []string{"Ada", "Bob"} {
		add(name, platform.RoleCell, name, -1, 0, 200+20*i)
		add("delete-"+name, platform.RoleButton, "Delete", -1, 80, 200+20*i)
	}
	add("Cy", platform.RoleCell, "Cy", -1, 0, 240)
	add("Eve", platform.RoleCell, "Eve", -1, 0, 260)
	add("Eve again", platform.RoleCell, "Eve", -1, 80, 260)
	add("row", platform.RoleItem, "Di 4.50", -1, 0, 300)
	add("Di", platform.RoleText, "Di", len(f.Elements)-1, 0, 300)
	add("open-below", platform.RoleButton, "Open", -1, 80, 320)
	return f
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		target        action.Target
		user, byModel string // an element's Ref, or a fault's code
	}{
		{action.Target{Name: " save  as"}, "save-as", "save-as"},
		{action.Target{Name: "Save"}, "not_found", "not_found"},
		{action.Target{Name: "Name:"}, "field", "field"},
		{action.Target{Name: "Eve"}, "Eve", "Eve"},
		{action.Target{Name: "OK"}, "ambiguous", "ambiguous"},
		{action.Target{Name: "OK", In: "copy"}, "ok-right", "ok-right"},
		{action.Target{Role: "textbox", In: "Editor"}, "field", "field"},
		{action.Target{Name: "Delete", Near: "Bob"}, "delete-Bob", "delete-Bob"},
		{action.Target{Name: "Delete", Near: "Cy"}, "not_found", "not_found"},
		{action.Target{Name: "Open", Near: "Di"}, "not_found", "not_found"},
		{action.Target{Name: "the Save As button"}, "not_found", "save-as"},
		{action.Target{Name: "Unsubscibe"}, "not_found", "subscribe"},
		{action.Target{Name: "Subscribe"}, "not_found", "not_found"},
		{action.Target{Name: "Page 13"}, "not_found", "not_found"},
		{action.Target{Mark: 3}, "stale_snapshot", "stale_snapshot"},
	} {
		find := func(finders ...locate.Finder) string {
			match, err := locate.Find(t.Context(), editor(), c.target, finders...)
			if err != nil {
				return string(fault.CodeOf(err))
			}
			return match.Element.Ref
		}
		if user, model := find(locate.Exactly), find(locate.Exactly, locate.Loosely); user != c.user || model != c.byModel {
			t.Errorf("%s: exactly %s and loosely %s, want %s and %s", c.target, user, model, c.user, c.byModel)
		}
	}
}

func TestAmbiguityListsTargetsThatEachFitOne(t *testing.T) {
	_, err := locate.Exactly(t.Context(), editor(), action.Target{Name: "OK"})
	const want = `[{role: button, name: "OK", in: "Source"} {role: button, name: "OK", in: "Copy"}]`
	if got := fmt.Sprint(fault.From(err).Evidence); got != want || !strings.HasPrefix(err.Error(), "2 elements") {
		t.Errorf("%v: %s", err, got)
	}
}

func TestWhatIsDrawnMayBeMisreadOrMistaken(t *testing.T) {
	f := &som.Frame{Shown: []platform.Window{{ID: 1}}}
	for i, e := range []platform.Element{
		{Ref: "misread", Role: platform.RoleButton, Name: "lnsert"}, {Ref: "save", Role: platform.RoleButton, Name: "Save"},
		{Ref: "mistaken", Role: platform.RoleTextbox, Value: "Register"}, {Ref: "typed", Role: platform.RoleTextbox, Value: "Save"},
		{Ref: "named", Role: platform.RoleTextbox, Name: "City", Value: "Oslo"},
	} {
		e.Parent, e.Window, e.State, e.Bounds = -1, 1, platform.Drawn, image.Rect(0, 30*i, 80, 30*i+20)
		f.Elements = append(f.Elements, som.Element{Element: e, Control: true})
	}
	for name, want := range map[string]string{"Insert": "misread", "Register": "mistaken", "Save": "save", "Oslo": ""} {
		var got string
		for _, e := range locate.Matching(f, action.Target{Name: name}) {
			got += e.Ref
		}
		if got != want {
			t.Errorf("%q fits %q, want %q", name, got, want)
		}
	}
}
