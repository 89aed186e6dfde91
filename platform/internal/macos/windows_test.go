//go:build unix

package macos

import (
	"image"
	"image/color"
	"slices"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/ax"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

func TestWindowsAreKnownByTheirAppInAnyLanguage(t *testing.T) {
	onFake(t, func(r *rig) {
		terminal := r.fake.OpenWindow(r.fake.Apps[0], "zsh", box(0, 30, 300, 200))
		bare := r.fake.OpenWindow(r.fake.AddApp("/opt/homebrew/bin/python3"), "tk", box(0, 30, 300, 200))
		warp := r.fake.OpenWindow(r.fake.AddApp("/Applications/Warp.app/Contents/MacOS/stable"), "~", box(9, 39, 300, 200))
		r.equal(r.seen(warp), platform.Window{
			ID: platform.WindowID(warp.ID), Title: "~", App: "Warp", Program: "stable", PID: warp.App.PID, Bounds: warp.Bounds, Outer: warp.Bounds, Active: true,
		})
		r.equal(r.seen(bare).Program, "python3")
		r.equal(r.seen(terminal).OffLimits, true)
		r.equal(r.seen(terminal).Active, false)
	})
}

// withMenus gives Notes a menu bar, and returns its File menu.
func (r *rig) withMenus() *fakemac.Node {
	file := el("AXMenu", box(100, 24, 150, 60), nil,
		el("AXMenuItem", box(100, 24, 150, 20), attrs{"AXTitle": "Save", "AXMenuItemMarkChar": "✓"}).Pressable(),
		el("AXMenuItem", box(100, 44, 150, 10), attrs{"AXTitle": "", "AXEnabled": false}),
		el("AXMenuItem", box(100, 54, 150, 20), attrs{"AXTitle": "Delete", "AXMenuItemCmdChar": "\b", "AXMenuItemCmdModifiers": 1}),
	)
	bar := el("AXMenuBar", box(0, 0, 640, 24), nil,
		el("AXMenuBarItem", box(10, 0, 30, 24), attrs{"AXTitle": "Apple"}),
		el("AXMenuBarItem", box(40, 0, 60, 24), attrs{"AXTitle": "Notes"}),
		el("AXMenuBarItem", box(100, 0, 40, 24), attrs{"AXTitle": "File"}, file),
	)
	r.notes.Add(bar).Attributes["AXMenuBar"] = bar
	server := r.fake.AddApp("/System/Library/PrivateFrameworks/SkyLight.framework/Resources/WindowServer")
	r.fake.Show(&fakemac.Window{App: server, Level: 24, Bounds: bar.Frame, Colour: color.White})
	return file
}

func TestMenusAreMarkedWithTheWindowButNotTheAppleMenu(t *testing.T) {
	onFake(t, func(r *rig) {
		file, w := r.withMenus(), r.show(button("New", box(300, 200, 60, 20)))
		r.equal(r.marks(w), "New, Notes, File")
		bar := platform.WindowAt(r.stack(), image.Pt(120, 10))
		r.ok(r.Click(r.Context(), bar, image.Pt(120, 10), platform.Left, 1))
		r.fails(r.Click(r.Context(), bar, image.Pt(20, 10), platform.Left, 1), fault.StaleScreenshot)

		menu := r.fake.Show(&fakemac.Window{App: r.notes, Level: 101, Node: file})
		r.equal(r.marks(w), "New, Notes, File, Save, Delete")
		r.equal(outline(r.tree(menu).Elements), "menuitem Save +checked\nmenuitem Delete")
		r.ok(r.Click(r.Context(), r.seen(menu), image.Pt(120, 60), platform.Left, 1))
	})
}

func TestFullScreenHasNoMenuBar(t *testing.T) {
	onFake(t, func(r *rig) {
		r.withMenus()
		r.fake.Windows[0].IsOffScreen = true
		r.equal(r.marks(r.fake.OpenWindow(r.notes, "Note", r.Bounds(), button("New", box(100, 2, 60, 20)))), "New")
	})
}

func TestASheetIsAModalWindowThatHasTheKeyboard(t *testing.T) {
	for name, prepare := range map[string]func(*fakemac.Mac){
		"by number": func(*fakemac.Mac) {},
		"by frame":  func(m *fakemac.Mac) { m.Native.AXUIElementGetWindow = nil },
	} {
		t.Run(name, func(t *testing.T) {
			onFake(t, func(r *rig) {
				replace := button("Replace", box(200, 150, 60, 20))
				inner := el("AXSheet", box(150, 120, 200, 80), attrs{"AXDescription": "alert", "AXDefaultButton": replace}, replace)
				outer := el("AXSheet", box(100, 80, 300, 200), attrs{"AXDescription": "save"}, inner)
				w := r.show(outer)
				save := r.fake.Show(&fakemac.Window{App: r.notes, Node: outer})
				alert := r.fake.Show(&fakemac.Window{App: r.notes, Node: inner})
				service := r.fake.AddApp("/System/Library/Frameworks/AppKit.framework/XPCServices/x.xpc/Contents/MacOS/" + filePanel)
				twin := r.fake.Show(&fakemac.Window{App: service, Bounds: outer.Frame})

				r.equal(r.seen(twin).ID, platform.WindowID(0))
				r.equal(r.seen(save).Owner, r.seen(w).ID)
				top := r.seen(alert)
				r.equal([4]any{top.Title, top.Owner, top.Modal, top.Active}, [4]any{"alert", r.seen(save).ID, true, true})
				r.equal(outline(r.tree(alert).Elements), "button Replace +default")
				r.equal(outline(r.tree(w).Elements), "")
				r.fails(r.Type(r.Context(), r.seen(w), "x"), fault.FocusFailed)

				r.fake.OpenWindow(r.notes, "Other", box(0, 30, 100, 100))
				r.ok(r.Activate(r.Context(), top))
			}, prepare)
		})
	}
}

func TestKindsOfWindow(t *testing.T) {
	onFake(t, func(r *rig) {
		tip := box(60, 300, 100, 60)
		popover := el("AXPopover", tip, nil, button("Done", box(70, 310, 80, 40)))
		w := r.show(popover)
		dialog := r.fake.Show(&fakemac.Window{App: r.notes, Level: 8, Node: el("AXWindow", box(200, 60, 200, 100), attrs{"AXSubrole": "AXDialog", "AXModal": true})})
		r.equal([2]any{r.seen(dialog).Owner, r.seen(dialog).Modal}, [2]any{r.seen(w).ID, true})
		shown := r.fake.Show(&fakemac.Window{App: r.notes, Node: popover})
		r.equal(r.seen(shown).Kind, platform.Popup)
		r.equal(outline(r.tree(shown).Elements), "button Done")
		r.notes.Attributes["AXFocusedWindow"] = popover
		r.ok(r.Type(r.Context(), r.seen(w), "x"))
		for kind, other := range map[platform.WindowKind]*fakemac.Window{
			platform.Tooltip: {App: r.notes, Level: 103, Bounds: tip},
			platform.Shell:   {App: r.notes, Level: 25, Bounds: tip},
			platform.Normal:  {App: r.fake.AddApp("/Applications/Game.app/Contents/MacOS/game"), Bounds: tip},
		} {
			r.equal(r.seen(r.fake.Show(other)).Kind, kind)
		}
	})
}

func TestTheDocksClearWindowTakesClicksOnlyOnItsIcons(t *testing.T) {
	onFake(t, func(r *rig) {
		w, icons := r.show(button("New", box(300, 200, 60, 20))), box(200, 330, 240, 70)
		dock := r.fake.AddApp("/System/Library/CoreServices/Dock.app/Contents/MacOS/Dock")
		r.fake.Show(&fakemac.Window{App: dock, Level: 20, Node: el("AXList", r.Bounds(), nil), TakesClicksIn: &icons})
		r.equal(r.marks(w), "New")
		r.ok(r.Click(r.Context(), r.seen(w), image.Pt(310, 210), platform.Left, 1))
		r.fails(r.Click(r.Context(), r.seen(w), image.Pt(310, 340), platform.Left, 1), fault.StaleScreenshot)
	})
}

func TestAMinimisedWindowIsHiddenUntilItIsActivated(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show()
		w.IsOffScreen, w.Node.Attributes["AXMinimized"], w.Node.Attributes["AXSubrole"] = true, true, "AXDialog"
		r.show()
		ghost := r.fake.Show(&fakemac.Window{App: r.notes, Title: "Settings", Bounds: box(0, 0, 500, 500), IsOffScreen: true})
		r.equal(r.seen(ghost).ID, platform.WindowID(0))
		r.equal([2]any{r.seen(w).Hidden, r.seen(w).Owner}, [2]any{true, platform.WindowID(0)})
		r.ok(r.Activate(r.Context(), r.seen(w)))
		r.equal([2]bool{r.seen(w).Hidden, r.seen(w).Active}, [2]bool{false, true})

		was := r.seen(w)
		r.fake.Remove(w)
		r.fails(r.Activate(r.Context(), was), fault.WindowGone)
	})
}

func TestTheFrontAppIsFoundWhenTheSystemDoesNotNameIt(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show()
		r.notes.IsShy = true
		r.fake.Show(&fakemac.Window{App: r.fake.Apps[0], Level: 3, Bounds: box(0, 30, 50, 50)})
		r.equal(r.seen(w).Active, true)
	})
}

func TestAnAppWithNoTreeCanBeTypedIntoButNotRaised(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show()
		r.notes.IsMute = true
		r.equal(r.tree(w).Gap, platform.NoTree)
		r.ok(r.Type(r.Context(), r.seen(w), "x"))
		r.fake.OpenEditor("")
		r.fails(r.Activate(r.Context(), r.seen(w)), fault.FocusFailed)
	})
}

func TestAHungAppCostsOneTimeOutAndKeepsItsWindows(t *testing.T) {
	onFake(t, func(r *rig) {
		node := el("AXSheet", box(100, 80, 300, 200), nil)
		r.show(node)
		sheet := r.fake.Show(&fakemac.Window{App: r.notes, Node: node})
		r.fake.OpenEditor("")
		before := r.stack()
		r.notes.IsHung = true

		began := time.Now()
		r.equal(slices.Equal(r.stack(), before), true)
		r.equal(time.Since(began), ax.Glance)
		hung := r.seen(sheet)
		began = time.Now()
		r.equal(must(r.Tree(r.Context(), []platform.Window{hung})).Gap, platform.Hung)
		r.equal(time.Since(began), ax.Patience)
		r.fails(r.Sync(r.Context(), hung), fault.AppHung)
	})
}

func TestAPopupMayBeAllThatShows(t *testing.T) {
	onFake(t, func(r *rig) {
		file := r.withMenus()
		r.fake.Windows = nil // as in full screen, where the window server has no bar
		r.fake.Show(&fakemac.Window{App: r.notes, Level: 101, Node: file})
		r.fake.Front, r.notes.Attributes["AXFocusedWindow"] = r.notes, file
		r.equal(len(r.stack()), 2)
	})
}
