//go:build linux && full

package wayland_test

import (
	"image"
	"strings"
	"syscall"
	"testing"

	"github.com/mattn/go-shellwords"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func TestMenusOfGTK3(t *testing.T) {
	for name, config := range map[string]string{"plain": "", "scale 1.5": "output * mode 1920x1200 scale 1.5"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1, floating, config)
			w, path := r.edit("menus.txt", "quiet")
			r.click("Edit", "Select All", "Edit", "Convert", "To Uppercase")
			r.wantSaved(path, "QUIET")

			r.clickAt(w.Bounds.Max.Sub(image.Pt(30, 300)), platform.Right)
			if item := r.element("Undo"); centre(item.Bounds).In(w.Outer) {
				t.Fatalf("the menu does not hang over its window: %v", item.Bounds)
			}
			r.person().click("Undo") // as a later process would, which has not heard it open
			r.wantSaved(path, "quiet")
		})
	}
}

func TestMenusOfQt(t *testing.T) {
	r := newRig(t, 1, floating)
	path := desktest.File(t, "menus.txt", "gone")
	w := r.launch("menus.txt", "env", "QT_QPA_PLATFORM=wayland", "featherpad", "--standalone", path)
	r.click("Edit", "Select All")
	r.clickAt(centre(w.Bounds), platform.Right)
	r.click("Delete")
	r.write("new")
	r.wantSaved(path, "new\n")
}

func TestMenusOfGTK4(t *testing.T) {
	r := newRig(t, 1, "output * mode 1700x1000")
	r.launch("Factory", "gtk4-widget-factory")
	y := centre(r.element("Page 2").Bounds).Y
	r.clickAt(image.Pt(r.await("Factory").Bounds.Max.X-72, y), platform.Left) // its menu's button has no name
	r.click("About Widget Factory")
	if about := r.await("About"); about.Owner == 0 {
		t.Errorf("the dialog has no owner: %+v", about)
	}
}

func TestDialogWithShadow(t *testing.T) {
	r := newRig(t, 1, floating, "output * mode 1600x1100")
	main, _ := r.edit("first.txt", "text")
	path := t.TempDir() + "/copy.txt"
	r.press("ctrl+shift+s")
	dialog := r.await("Save As")
	cancel := r.element("Cancel").Bounds
	if corner := cancel.Min.Sub(dialog.Bounds.Min); dialog.Owner != main.ID || corner != image.Pt(6, 0) {
		t.Errorf("the dialog is %+v, with its first button at %v", dialog, corner)
	}
	r.press("ctrl+a")
	r.write(path)
	r.click("Save")
	desktest.WantFile(t, path, "text")

	r.await("copy.txt")
	r.press("ctrl+shift+n")
	r.element("File")
	if second := r.await("Untitled"); second.Owner != 0 {
		t.Errorf("a second main window passes for a dialog: %+v", second)
	}
}

func TestChromium(t *testing.T) {
	for name, config := range map[string]string{"plain": "", "scale 2": "output * mode 2560x1600 scale 2"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1, floating, config)
			form := desktest.ServeForm(t)
			args, err := shellwords.Parse(form.Browser("") + " --no-first-run --password-store=basic")
			desktest.Must(t, err)
			r.sway.Start(t, "wl-copy", "--foreground", "kept")
			r.launch("Order form", args...)
			const customer = "Zoë 中文 😀🎉!"
			r.click("Name")
			r.write(customer)
			r.click("Size", "Large", "Gift wrap", "Cash", "Place order")
			order := form.Await(t, "order")
			if got := order.Get("name") + order.Get("size") + order.Get("wrap") + order.Get("pay"); got != customer+"Largeoncash" {
				t.Errorf("the order is %v", order)
			}
			if got := r.run("wl-paste", "--no-newline"); got != "kept" {
				t.Errorf("the clipboard holds %q", got)
			}
		})
	}
}

func TestTypesMoreCharactersThanTheKeymapHolds(t *testing.T) {
	for _, backEnd := range []string{"wayland", "x11"} {
		t.Run(backEnd, func(t *testing.T) {
			r := newRig(t, 1, "xwayland force")
			var text strings.Builder
			for character := '一'; character < '一'+250; character++ {
				text.WriteRune(character)
			}
			text.WriteString(" Élan yz@$ 👩\u200d💻 e\u0301 一")
			path := desktest.File(t, "many.txt", "")
			r.launch("many.txt", "env", "GDK_BACKEND="+backEnd, "mousepad", "--disable-server", path)
			r.element("File")
			r.write(text.String())
			r.wantSaved(path, text.String())
		})
	}
}

func TestHungApp(t *testing.T) {
	r := newRig(t, 1)
	w, path := r.edit("hung.txt", "")
	desktest.Must(t, syscall.Kill(w.PID, syscall.SIGSTOP))
	desktest.WantFault(t, r.Type(t.Context(), w, "a"), fault.AppHung, "not responding")
	if tree, err := r.Tree(t.Context(), r.windows()); err != nil || tree.Gap != platform.Hung {
		t.Errorf("got %q, %v", tree.Gap, err)
	}
	desktest.Must(t, syscall.Kill(w.PID, syscall.SIGCONT))
	r.element("File")
	r.write("b")
	r.wantSaved(path, "b")
}

func TestWindowsOfTabsTilesAndOtherWorkspaces(t *testing.T) {
	r := newRig(t, 1)
	first, firstPath := r.edit("first.txt", "")
	r.edit("second.txt", "")
	for _, layout := range []string{"layout tabbed", "layout stacking", "layout splitv", "border pixel 9", "resize set height 70 px", "fullscreen enable", "move to workspace 7"} {
		r.run("swaymsg", `[title="first.txt"] `+layout)
		desktest.Must(t, r.Activate(t.Context(), first))
		r.write("a")
		r.click("File", "Save")
		desktest.Eventually(t, "the file is saved after "+layout, func() bool { return !strings.Contains(r.await("first.txt").Title, "*") })
	}
	desktest.WantFile(t, firstPath, "aaaaaaa")
	if windows := r.windows(); len(windows) != 2 || !windows[1].Hidden || windows[1].Program != "mousepad" {
		t.Errorf("got %+v", windows)
	}
}
