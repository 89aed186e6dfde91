//go:build unix

package macos

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

var somewhere = box(100, 100, 80, 20)

func TestAFormIsDescribedAndItsPasswordNeverRead(t *testing.T) {
	onFake(t, func(r *rig) {
		label := text("Name:", somewhere)
		secret := el("AXTextField", somewhere, attrs{"AXSubrole": "AXSecureTextField", "AXValue": "hunter2", "AXPlaceholderValue": "Password"})
		w := r.show(
			el("AXButton", somewhere, attrs{"AXSubrole": "AXCloseButton"}),
			label,
			el("AXTextField", somewhere, attrs{"AXTitleUIElement": label, "AXValue": "Ada"}).Sets("AXValue"),
			secret,
			el("AXCheckBox", somewhere, attrs{"AXTitle": "Bold", "AXValue": 1, "AXEnabled": false}),
			el("AXCheckBox", somewhere, attrs{"AXTitleUIElement": secret, "AXSubrole": "AXSwitch", "AXValue": 2}),
			el("AXPopUpButton", somewhere, attrs{"AXDescription": "Size", "AXValue": "A4"}),
			el("AXTabGroup", somewhere, nil, el("AXRadioButton", somewhere, attrs{"AXTitle": "General", "AXValue": 1})),
			el("AXSlider", somewhere, attrs{"AXTitle": 7, "AXDescription": "Volume", "AXValue": 0.25}, el("AXValueIndicator", somewhere, nil)),
		)
		r.equal(outline(r.tree(w).Elements), `button Close
text Name:
textbox Name: = Ada +editable
password Password +editable
checkbox Bold +disabled +checked
toggle
combobox Size = A4
group
  tab General +selected
slider Volume = 0.25`)
		r.equal(r.tree(w).Gap, platform.Gap(""))
		r.equal(must(r.Read(r.Context(), r.tree(w).Elements[0], "")), "Name:\nAda\nBold\nA4\nGeneral\n0.25")
		_, err := r.Read(r.Context(), r.named(w, "Password"), "")
		r.fails(err, fault.HardDenied)
	})
}

func TestATitleBarAloneIsNoTree(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show(el("AXButton", box(55, 55, 14, 14), attrs{"AXSubrole": "AXCloseButton"}), text("Note", box(200, 55, 40, 16)))
		r.equal(r.tree(w).Gap, platform.NoTree)
	})
}

func TestTheCaretCountsCharactersAndALongTextShowsFromTheTopOfTheWindow(t *testing.T) {
	onFake(t, func(r *rig) {
		field := el("AXTextArea", somewhere, attrs{"AXTitle": "Body", "AXFocused": true, "AXValue": "a😀bc", "AXSelectedTextRange": native.Range{Location: 3, Length: 1}})
		w := r.show(field)
		r.equal([2]any{r.named(w, "Body").Caret, r.named(w, "Body").State.Has(platform.Selected)}, [2]any{3, true})

		long := strings.Repeat("x", 9000) + "in sight"
		field.Attributes["AXValue"], field.Attributes["AXVisibleCharacterRange"] = long, native.Range{Location: 9000, Length: 8}
		body := r.named(w, "Body")
		r.equal([2]any{body.Value, body.Caret}, [2]any{"in sight", -1})
		r.equal(must(r.Read(r.Context(), body, "")), long)

		field.Attributes["AXValue"] = strings.Repeat("x", 1<<20+1)
		_, err := r.Read(r.Context(), body, "")
		r.fails(err, fault.Unsupported, "too much")
	})
}

// table has rows of 20 points, of which the first two show, and half of the third.
func table(count int) (view *fakemac.Node, rows []*fakemac.Node) {
	for i := range count {
		at := box(100, 100+20*i, 100, 20)
		name := el("AXTextField", at, attrs{"AXValue": fmt.Sprint("file ", i)})
		rows = append(rows, el("AXRow", at, nil, el("AXCell", at, nil, name), el("AXCell", at.Add(image.Pt(100, 0)), nil)).Sets("AXSelected"))
	}
	whole := el("AXTable", box(100, 100, 200, 20*count), attrs{"AXDescription": "Files", "AXRows": rows, "AXVisibleRows": rows[:3]}, rows...)
	return el("AXScrollArea", box(100, 100, 200, 50), nil, whole), rows
}

func TestOnlyTheRowsInSightAreVisited(t *testing.T) {
	onFake(t, func(r *rig) {
		view, rows := table(20_000)
		w := r.show(view, button("Save", box(320, 300, 60, 20)))
		r.equal(r.marks(w), "file 0, , Files, file 1, , file 2, , Save")
		r.equal(rows[3].Asked, 0)
		r.equal(r.named(w, "file 2").Bounds, box(100, 140, 100, 10))
		r.equal(r.named(w, "Files").State, platform.Overflows)
		view.Children[0].Attributes["AXRows"] = slices.Repeat(rows, 3)
		_, err := r.Read(r.Context(), r.named(w, "Files"), "")
		r.fails(err, fault.Unsupported, "too much")
	})
}

func TestRowsOutOfSightAreReadAndChosen(t *testing.T) {
	onFake(t, func(r *rig) {
		view, rows := table(4)
		files := r.named(r.show(view), "Files")
		r.equal(must(r.Read(r.Context(), files, "")), "file 0\t\nfile 1\t\nfile 2\t\nfile 3\t")
		last := must(r.Options(r.Context(), files))[3]
		r.equal(last.Name, "file 3")
		r.ok(r.Choose(r.Context(), last))
		r.equal(rows[3].Attributes["AXSelected"], true)
		_, err := r.Read(r.Context(), files, "A1:B2")
		r.fails(err, fault.Unsupported)
	})
}

func TestAnEndlessTreeIsCutShort(t *testing.T) {
	onFake(t, func(r *rig) {
		loop := el("AXGroup", somewhere, nil)
		loop.Attributes["AXChildren"] = []*fakemac.Node{loop, loop}
		r.equal(r.tree(r.show(loop)).Gap, platform.TooLarge)
	})
}

func TestAClosedMenuGivesItsItemsAndTheirShortcuts(t *testing.T) {
	onFake(t, func(r *rig) {
		menu := r.withMenus()
		r.show()
		bar := platform.WindowAt(r.stack(), image.Pt(120, 10))
		items := must(r.Options(r.Context(), must(r.Tree(r.Context(), []platform.Window{bar})).Elements[2]))
		r.equal(len(items), 2)
		r.equal(fmt.Sprint(r.Shortcuts(r.Context(), items[0]), r.Shortcuts(r.Context(), items[1])), "[] [[super shift backspace]]")
		for want, given := range map[string]attrs{
			"[[super alt s]]": {"AXMenuItemCmdChar": "S", "AXMenuItemCmdModifiers": 2},
			"[[ctrl f5]]":     {"AXMenuItemCmdChar": "\uf708", "AXMenuItemCmdVirtualKey": 0x60, "AXMenuItemCmdModifiers": 12},
		} {
			menu.Children[2].Attributes = given
			r.equal(fmt.Sprint(r.Shortcuts(r.Context(), items[1])), want)
		}
		r.ok(r.Choose(r.Context(), items[0]))
		r.equal(fmt.Sprint(menu.Children[0].Performed), "[AXPress]")
	})
}

func TestSetValue(t *testing.T) {
	onFake(t, func(r *rig) {
		slider := el("AXSlider", somewhere, attrs{"AXTitle": "Volume"}).Sets("AXValue")
		w := r.show(slider, el("AXTextField", somewhere, attrs{"AXTitle": "Total"}),
			el("AXTextField", somewhere, attrs{"AXTitle": "Save As:", "AXIdentifier": "saveAsNameTextField"}).Sets("AXValue"))
		r.ok(r.SetValue(r.Context(), r.named(w, "Save As:"), "a.txt"))
		r.fails(r.SetValue(r.Context(), r.named(w, "Save As:"), "/Users/ada/a.txt"), fault.Unsupported)
		volume := r.named(w, "Volume")
		r.equal(r.named(w, "Volume").Ref, volume.Ref)
		r.ok(r.SetValue(r.Context(), volume, " 7.5"))
		r.equal(slider.Attributes["AXValue"], 7.5)
		r.fails(r.SetValue(r.Context(), volume, "NaN"), fault.Unsupported)
		r.fails(r.SetValue(r.Context(), r.named(w, "Total"), "9"), fault.Unsupported)
		r.notes.IsHung = true
		r.fails(r.SetValue(r.Context(), volume, "1"), fault.AppHung)
		r.notes.IsHung, slider.IsGone = false, true
		r.fails(r.SetValue(r.Context(), volume, "1"), fault.StaleSnapshot)
		r.fails(r.SetValue(r.Context(), platform.Element{Ref: "drawn:1"}, "1"), fault.StaleSnapshot)
	})
}
