//go:build windows && full

package uia

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/sheet"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); <-time.After(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func window(children ...*node) *node { return control(abi.Window, "", nil, children...) }

// look returns the elements of some windows by their names.
func (f *fake) look(windows ...platform.Window) map[string]platform.Element {
	f.t.Helper()
	if windows == nil {
		windows = append(windows, f.window(0))
	}
	tree, err := f.Tree(f.t.Context(), windows)
	if err != nil || tree.Gap != "" {
		f.t.Fatal(tree.Gap, err)
	}
	named := map[string]platform.Element{}
	for _, e := range tree.Elements {
		named[e.Name] = e
	}
	return named
}

func TestControlsAreDescribed(t *testing.T) {
	notes := control(abi.Document, "Notes", properties{abi.HasText: true, abi.TakesFocus: true, abi.HasFocus: true})
	notes.text, notes.caret = "é\r\nabc", len("é\r\na")
	long := control(abi.Document, "Long", properties{abi.HasText: true, abi.TakesFocus: true})
	long.text, long.caret = strings.Repeat("x", 9000)+"in sight", 9000
	got := newFake(t, window(notes, long,
		control(abi.Button, "Bold", properties{abi.ToggleState: abi.ToggledOn}),
		control(abi.Button, "OK", properties{abi.LegacyState: abi.DefaultButton, abi.IsEnabled: false}),
		control(abi.RadioButton, "Red", properties{abi.IsSelected: true}),
		control(abi.Image, "Avatar", properties{abi.HasInvoke: true}),
		control(abi.MenuItem, "Open\tCtrl+O", nil),
		control(abi.MenuItem, "File", properties{abi.Expansion: abi.Expanded}),
		control(abi.Edit, "City", properties{abi.IsReadOnly: false, abi.Value: "Köln"}),
		control(abi.Edit, "PIN", properties{abi.IsReadOnly: false, abi.IsPassword: true, abi.Value: "1234"}),
		control(abi.Slider, "Volume", properties{abi.Number: 0.5}),
		control(abi.ComboBox, "Size", nil, control(abi.ListItem, "Large", properties{abi.IsSelected: true, abi.IsOffscreen: true})),
		control(abi.Document, "Shop", properties{abi.Framework: "Chrome", abi.Value: "https://shop.test/", abi.Scrolls: true}),
		control(abi.Text, "Shell", properties{abi.Class: "TermControl"}),
		control(abi.Group, "", properties{abi.ID: addressBar}, control(abi.Edit, "Address", nil)),
	)).look()
	for name, want := range map[string]platform.Element{
		"Notes":   {Role: platform.RoleTextbox, Value: "é\nabc", Caret: 3, State: platform.Focused | platform.Editable | platform.Multiline},
		"Long":    {Role: platform.RoleTextbox, Value: "in sight", Caret: -1, State: platform.Editable | platform.Multiline},
		"Bold":    {Role: platform.RoleToggle, State: platform.Checked},
		"OK":      {Role: platform.RoleButton, State: platform.Default | platform.Disabled},
		"Red":     {Role: platform.RoleRadio, State: platform.Checked},
		"Avatar":  {Role: platform.RoleImage, State: platform.Clickable},
		"Open":    {Role: platform.RoleMenuItem},
		"File":    {Role: platform.RoleMenu, State: platform.Expanded},
		"City":    {Role: platform.RoleTextbox, Value: "Köln", Caret: -1, State: platform.Editable},
		"PIN":     {Role: platform.RolePassword},
		"Volume":  {Role: platform.RoleSlider, Value: "0.5"},
		"Size":    {Role: platform.RoleCombobox, Value: "Large"},
		"Shop":    {Role: platform.RoleDocument, URL: "https://shop.test/", State: platform.Overflows},
		"Shell":   {Role: platform.RoleText, State: platform.Terminal},
		"Address": {Role: platform.RoleTextbox, Caret: -1, State: platform.Terminal},
		"Large":   {},
	} {
		e := got[name]
		if e = (platform.Element{Role: e.Role, Value: e.Value, Caret: e.Caret, State: e.State, URL: e.URL}); e != want {
			t.Errorf("%s is %+v, want %+v", name, e, want)
		}
	}
}

func TestElementsAreCutToTheirListsAndPlacedInTheirPopups(t *testing.T) {
	at := func(box ...float64) properties { return properties{abi.Bounds: box} }
	f := newFake(t, window(
		control(abi.List, "List", at(0, 0, 100, 50), control(abi.ListItem, "Half", at(0, 40, 100, 20))),
		control(abi.Menu, "", at(750, 10, 100, 60), control(abi.MenuItem, "Paste", at(750, 10, 100, 20))),
	), window())
	popup := f.window(1)
	popup.Kind, popup.Outer = platform.Popup, image.Rect(748, 8, 852, 72)
	got := f.look(popup, f.window(0))
	if half, paste := got["Half"], got["Paste"]; half.Bounds != image.Rect(0, 40, 100, 50) || paste.Window != popup.ID || paste.Bounds.Dx() != 100 {
		t.Errorf("got %+v and %+v", half, paste)
	}
}

func TestAHugeListLeavesRoomForTheButtonAfterIt(t *testing.T) {
	rows := make([]*node, maxNodes+1)
	for i := range rows {
		rows[i] = control(abi.Image, "", nil)
	}
	f := newFake(t, window(control(abi.List, "", nil, rows...), control(abi.Button, "Save", nil)))
	tree, err := f.Tree(t.Context(), []platform.Window{f.window(0)})
	if err != nil || tree.Gap != platform.TooLarge || len(tree.Elements) > maxNodes+1 || tree.Elements[len(tree.Elements)-1].Name != "Save" {
		t.Errorf("got %d elements, %q, %v", len(tree.Elements), tree.Gap, err)
	}
}

func TestValuesAreSetAndNothingIsPressed(t *testing.T) {
	city, volume := control(abi.Edit, "City", properties{abi.IsReadOnly: false}), control(abi.Slider, "Volume", properties{abi.Number: 0.0})
	f := newFake(t, window(city, volume, control(abi.Edit, "Fixed", properties{abi.IsReadOnly: true}),
		control(abi.CheckBox, "Delete all", properties{abi.ToggleState: 0}), control(abi.Button, "Pay", properties{abi.HasInvoke: true})))
	got := f.look()
	if err := f.SetValue(t.Context(), got["City"], "東京 😀"); err != nil || city.properties[abi.Value] != "東京 😀" {
		t.Errorf("the field holds %v, %v", city.properties[abi.Value], err)
	}
	if err := f.SetValue(t.Context(), got["Volume"], " 7.5"); err != nil || volume.properties[abi.Number] != 7.5 {
		t.Errorf("the slider is at %v, %v", volume.properties[abi.Number], err)
	}
	for _, name := range []string{"Volume", "Fixed", "Delete all", "Pay"} {
		for _, err := range []error{f.SetValue(t.Context(), got[name], "true"), f.Choose(t.Context(), got[name])} {
			if fault.CodeOf(err) != fault.Unsupported || f.deeds != nil {
				t.Errorf("%s: %v, after %q", name, err, f.deeds)
			}
		}
	}
}

func TestEachKindOfOptionIsChosenItsOwnWay(t *testing.T) {
	item := func(name string, more properties) *node { return control(abi.ListItem, name, more) }
	f := newFake(t, window(
		control(abi.List, "List", nil, item("plain", properties{abi.IsSelected: false}), item("ticked", properties{abi.ToggleState: 0}),
			item("action", properties{abi.HasInvoke: true}), control(abi.MenuItem, "command", properties{abi.HasInvoke: true})),
		control(abi.ComboBox, "Box", nil, control(abi.List, "", nil, item("entry", properties{abi.HasInvoke: true}))),
	))
	got := f.look()
	for _, name := range []string{"List", "List", "Box"} {
		options, err := f.Options(t.Context(), got[name])
		if err != nil {
			t.Fatal(err)
		}
		for _, option := range options {
			_ = f.Choose(t.Context(), option)
		}
	}
	if want := []string{"select plain", "toggle ticked", "select plain", "invoke entry"}; !slices.Equal(f.deeds, want) {
		t.Errorf("got %q, want %q", f.deeds, want)
	}
}

func TestGridsAreReadWhole(t *testing.T) {
	table, book := control(abi.DataGrid, "Table", properties{abi.HasGrid: true}), control(abi.DataGrid, "Book", properties{abi.IsSheet: true})
	table.rows, table.columns = 2, 3
	table.cell = func(row, column int) *node {
		return control(abi.Edit, "", properties{abi.IsReadOnly: true, abi.Value: fmt.Sprint(row, ",", column), abi.IsPassword: column == 1})
	}
	book.cell = func(row, column int) *node { // whose headings are row 0 and column 0
		name := sheet.CellName(image.Pt(column-1, row-1))
		return control(abi.DataItem, name, properties{abi.Value: map[string]string{"A1": "one", "B2": "two"}[name]})
	}
	f := newFake(t, window(table, book))
	got := f.look()
	for _, c := range [][3]string{{"Table", "", "0,0\t\t0,2\n1,0\t\t1,2"}, {"Book", "", "one\t\n\ttwo"}, {"Book", "B2", "two"}} {
		if text, err := f.Read(t.Context(), got[c[0]], c[1]); text != c[2] || err != nil {
			t.Errorf("%s %s is %q, %v", c[0], c[1], text, err)
		}
	}
	table.rows = 2_000_000_000
	if _, err := f.Read(t.Context(), got["Table"], ""); fault.CodeOf(err) != fault.Unsupported {
		t.Errorf("an endless table: %v", err)
	}
}

func TestAPageTellsWhatCoversAFieldAndWhatEnterPresses(t *testing.T) {
	web := func(kind abi.ControlType, name string, more properties, children ...*node) *node {
		n := control(kind, name, more, children...)
		n.properties[abi.Framework] = "Chrome"
		return n
	}
	field, banner := web(abi.Edit, "Card", nil), web(abi.Button, "Accept", nil)
	pay := web(abi.Button, "Pay", properties{abi.LegacyState: abi.DefaultButton, abi.IsOffscreen: true})
	f := newFake(t, window(web(abi.Document, "Page", nil, web(abi.Group, "", properties{abi.AriaRole: "form"}, field, pay), banner)))
	card := f.look()["Card"]
	if button, _ := f.Submitter(t.Context(), card); button.Name != "Pay" {
		t.Errorf("Enter presses %+v", button)
	}
	for top, want := range map[*node]string{field: "", banner: "Accept"} {
		f.atPoint = top
		if cover, _ := f.Cover(t.Context(), card, image.Pt(20, 20)); cover.Name != want {
			t.Errorf("the cover is %+v, want %q", cover, want)
		}
	}
}

func TestACallThatHangsHoldsUpNoOther(t *testing.T) {
	city := control(abi.Edit, "City", properties{abi.IsReadOnly: false})
	hung := window(control(abi.Button, "Late", nil))
	hung.hang = make(chan struct{})
	f := newFake(t, window(city), hung)
	before := f.look()["City"]
	for range 30 {
		if tree, err := f.Tree(t.Context(), []platform.Window{f.window(1)}); err != nil || tree.Gap != platform.NoTree {
			t.Fatal(tree.Gap, err)
		}
	}
	if err := f.SetValue(t.Context(), before, "Bonn"); err != nil || city.properties[abi.Value] != "Bonn" {
		t.Errorf("an element from before the hang: %v", err)
	}
	close(hung.hang)
	eventually(t, "the app was asked again", func() bool {
		tree, _ := f.Tree(t.Context(), []platform.Window{f.window(1)})
		return tree.Gap == ""
	})
}
