//go:build windows && full

package windows_test

import (
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/lxn/win"
	system "golang.org/x/sys/windows"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/conform"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

var user32 = system.NewLazySystemDLL("user32.dll")

func TestNotepadConforms(t *testing.T) {
	desktest.Conform(t, openDesktop(t), conform.Subject{Editor: conform.Editor(platform.Windows)})
}

func TestAnAppWithItsOwnProviderConforms(t *testing.T) {
	desktest.Conform(t, openDesktop(t), conform.Subject{Editor: []string{program(t, "testapp")}})
}

func TestTheDesktopChecksItself(t *testing.T) {
	a := openApp(t, "")
	desktest.Must(t, errors.Join(a.CheckAccessibility(t.Context()), a.CheckInput(t.Context())))
}

func TestThereIsNoPrivateDesktop(t *testing.T) {
	_, err := desktop.Open(t.Context(), desktop.Options{Private: true})
	for _, err := range []error{err, desktop.Lease("any", 1)} {
		if fault.CodeOf(err) != fault.Desktop || !strings.Contains(fault.From(err).Hint, "--vnc") {
			t.Errorf("got %+v", fault.From(err))
		}
	}
}

func TestAModalDialogIsKnownAndAnswered(t *testing.T) {
	a := openApp(t, "words")
	if button := a.find(a.window, "Clear"); button.Role != platform.RoleButton || button.ID != "theClear" {
		t.Errorf("the drawn button is %+v", button)
	}
	a.click(a.window, "Clear")
	dialog := awaitWindow(t, a, "Question")
	if !dialog.Modal || dialog.Owner != a.window.ID || dialog.Program != "testapp" {
		t.Errorf("the dialog is %+v", dialog)
	}
	yes := a.find(dialog, "Yes")
	if shortcuts := fmt.Sprint(a.Shortcuts(t.Context(), yes)); !yes.State.Has(platform.Default) || shortcuts != "[[alt y]]" {
		t.Errorf("Yes is %+v, with the shortcuts %s", yes, shortcuts)
	}
	if err := a.Type(t.Context(), a.window, "y"); fault.CodeOf(err) != fault.FocusFailed {
		t.Errorf("typing for the window beneath: %v", err)
	}
	a.click(dialog, "Yes")
	a.awaitLog("Clear\ncleared\n")
}

func TestAPasswordIsNeverRead(t *testing.T) {
	a := openApp(t, "")
	field := a.find(a.window, "Passphrase")
	if _, err := a.Read(t.Context(), field, ""); field.Role != platform.RolePassword || field.Value != "" || fault.CodeOf(err) != fault.HardDenied {
		t.Errorf("the field is %+v, and reading it gave %v", field, err)
	}
	field.Role = platform.RoleTextbox
	root, _ := a.Tree(t.Context(), []platform.Window{a.window})
	for _, e := range []platform.Element{field, root.Elements[0]} {
		if text, err := a.Read(t.Context(), e, ""); err != nil || strings.Contains(text, "hunter2") {
			t.Errorf("%s was read as %q, %v", e.Name, text, err)
		}
	}
}

func TestAnOptionOfAClosedDropdownIsChosen(t *testing.T) {
	a := openApp(t, "")
	options, err := a.Options(t.Context(), a.find(a.window, "Size"))
	if err != nil || len(options) != 3 {
		t.Fatal(options, err)
	}
	desktest.Must(t, a.Choose(t.Context(), options[1]))
	a.awaitLog("Größer\n")
}

func TestTheCaretIsCountedInCharacters(t *testing.T) {
	a := openApp(t, "😀\r\nabc")
	a.press("ctrl+end", "left")
	eventually(t, "the caret stood before the last letter", func() bool {
		field := a.find(a.window, "Text")
		return field.Value == "😀\nabc" && field.Caret == 4
	})
}

func TestAFrozenAppIsAGapAndOthersStillAnswer(t *testing.T) {
	frozen := openApp(t, "")
	frozen.click(frozen.window, "Freeze")
	frozen.awaitLog("Freeze\n")
	if tree, err := frozen.Tree(t.Context(), []platform.Window{frozen.window}); err != nil || tree.Gap != platform.Hung {
		t.Errorf("the tree has the gap %q, %v", tree.Gap, err)
	}
	if err := frozen.Type(t.Context(), frozen.window, "x"); fault.CodeOf(err) != fault.AppHung || !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("typing: %v", err)
	}
	start(t, frozen, program(t, "testapp"), "lively.txt")
	frozen.find(awaitWindow(t, frozen, "lively.txt"), "Save")
}

func TestAnAppThatIsTrustedMoreIsRefused(t *testing.T) {
	a := openApp(t, "")
	a.Demote()
	err := a.Type(t.Context(), a.window, "x")
	if !errors.Is(err, platform.ErrNotSent) || !strings.Contains(err.Error(), "runs as administrator") {
		t.Errorf("typing: %v", err)
	}
}

func TestNothingIsSentWhileAnotherDesktopHasTheInput(t *testing.T) {
	d := openDesktop(t)
	open := func(name string, how *system.LazyProc, rest ...uintptr) uintptr {
		handle, _, err := how.Call(append([]uintptr{uintptr(unsafe.Pointer(win32.UTF16(name)))}, rest...)...)
		if handle == 0 {
			t.Fatal(err)
		}
		return handle
	}
	ours, locker := open("Default", user32.NewProc("OpenDesktopW"), 0, 0, system.GENERIC_ALL), open("Locker", user32.NewProc("CreateDesktopW"), 0, 0, 0, system.GENERIC_ALL, 0)
	switchTo := user32.NewProc("SwitchDesktop")
	_, _, _ = switchTo.Call(locker)
	err := d.Move(t.Context(), image.Pt(50, 50))
	_, _, _ = switchTo.Call(ours)
	if fault.CodeOf(err) != fault.ScreenLocked {
		t.Errorf("a move gave %v", err)
	}
	desktest.Must(t, d.Move(t.Context(), image.Pt(50, 50)))
}

func TestAConsoleIsOffLimits(t *testing.T) {
	d := openDesktop(t)
	start(t, d, "cmd", "/c", "start", "a console", "/wait", "cmd")
	if console := awaitWindow(t, d, "a console"); !console.OffLimits || console.App != "conhost" {
		t.Errorf("it is %+v", console)
	}
}

func TestAMinimisedWindowIsBroughtBack(t *testing.T) {
	a := openApp(t, "")
	win.PostMessage(win.HWND(a.window.ID), win.WM_SYSCOMMAND, win.SC_MINIMIZE, 0)
	eventually(t, "it was hidden", func() bool { return awaitWindow(t, a, t.Name()).Hidden })
	desktest.Must(t, a.Activate(t.Context(), a.window))
	desktest.Must(t, a.Type(t.Context(), a.window, "back"))
	a.press("ctrl+s")
	eventually(t, "it saved", func() bool { saved, _ := os.ReadFile(a.path); return string(saved) == "back" })
}
