//go:build windows && full

// Testapp is a tiny editor for the tests of Windows. It opens the file that it is given, and saves it on ctrl+s.
//
// Its tool bar is drawn, and known only to its own UI Automation provider. What is done there, it adds to the file's .log.
package main

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

const (
	barHeight     = 64
	byteOrderMark = "\ufeff"
	freezeTime    = 60_000 // milliseconds
)

// A control is drawn by the app, unless it has a handle.
type control struct {
	kind   abi.ControlType
	name   string
	bounds image.Rectangle
	handle win.HWND
	press  func()
}

type app struct {
	path         string
	window, text win.HWND
	size         win.HWND
	controls     []control
	provider     *provider
}

func main() {
	runtime.LockOSThread()
	_ = windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED)
	a := &app{path: os.Args[len(os.Args)-1]}
	a.build()
	for m := new(win.MSG); win.GetMessage(m, 0, 0, 0) > 0; {
		isShortcut := m.Message == win.WM_KEYDOWN && win.GetKeyState(win.VK_CONTROL) < 0
		switch {
		case isShortcut && m.WParam == 'S':
			a.save()
		case isShortcut && m.WParam == 'A':
			win.SendMessage(m.HWnd, win.EM_SETSEL, 0, ^uintptr(0))
		default:
			win.TranslateMessage(m)
			win.DispatchMessage(m)
		}
	}
}

func create(class, title string, style uint32, r image.Rectangle, parent win.HWND) win.HWND {
	return win.CreateWindowEx(0, win32.UTF16(class), win32.UTF16(title), style|win.WS_VISIBLE,
		int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), parent, 0, 0, nil)
}

func (a *app) build() {
	class := win.WNDCLASSEX{LpfnWndProc: syscall.NewCallback(a.handle), LpszClassName: win32.UTF16("TestApp"), HbrBackground: win.COLOR_BTNFACE + 1}
	class.CbSize = uint32(unsafe.Sizeof(class))
	win.RegisterClassEx(&class)
	a.window = create("TestApp", filepath.Base(a.path)+" - Test app", win.WS_OVERLAPPEDWINDOW|win.WS_CLIPCHILDREN, image.Rect(100, 80, 820, 600), 0)
	child := func(kind abi.ControlType, name, class, text string, style uint32, r image.Rectangle) win.HWND {
		handle := create(class, text, win.WS_CHILD|style, r, a.window)
		a.controls = append(a.controls, control{kind: kind, name: name, handle: handle})
		return handle
	}
	a.controls = []control{
		{kind: abi.Button, name: "Save", bounds: image.Rect(8, 4, 88, 28), press: a.save},
		{kind: abi.Button, name: "Clear", bounds: image.Rect(96, 4, 176, 28), press: a.clear},
		{kind: abi.Button, name: "Freeze", bounds: image.Rect(184, 4, 264, 28), press: func() { windows.SleepEx(freezeTime, false) }},
	}
	child(abi.Edit, "Passphrase", "EDIT", "hunter2", win.ES_PASSWORD|win.WS_BORDER, image.Rect(8, 34, 176, 58))
	a.size = child(abi.ComboBox, "Size", "COMBOBOX", "", win.CBS_DROPDOWNLIST, image.Rect(184, 34, 324, 140))
	for _, size := range []string{"Small", "Größer", "Large"} {
		win.SendMessage(a.size, win.CB_ADDSTRING, 0, uintptr(unsafe.Pointer(win32.UTF16(size))))
	}
	content, _ := os.ReadFile(a.path)
	a.text = child(abi.Edit, "Text", "EDIT", strings.TrimPrefix(string(content), byteOrderMark),
		win.ES_MULTILINE|win.ES_AUTOVSCROLL|win.WS_VSCROLL, image.Rect(0, barHeight, 700, 480))
	a.provider = newProvider(a)
	win.SetFocus(a.text)
	win.InvalidateRect(a.window, nil, true)
}

func (a *app) handle(window win.HWND, message uint32, wParam, lParam uintptr) uintptr {
	switch message {
	case win.WM_GETOBJECT:
		if a.provider != nil {
			return a.provider.answer(wParam, lParam)
		}
	case win.WM_PAINT:
		a.paint(window)
	case win.WM_LBUTTONUP:
		for _, c := range a.controls {
			if image.Pt(int(win.GET_X_LPARAM(lParam)), int(win.GET_Y_LPARAM(lParam))).In(c.bounds) {
				a.record(c.name)
				c.press()
			}
		}
	case win.WM_COMMAND:
		if win.HWND(lParam) == a.size && wParam>>16 == win.CBN_SELCHANGE {
			a.record(textOf(a.size))
		}
	case win.WM_SETFOCUS:
		win.SetFocus(a.text)
	case win.WM_DESTROY:
		win.PostQuitMessage(0)
	}
	return win.DefWindowProc(window, message, wParam, lParam)
}

func (a *app) paint(window win.HWND) {
	var painting win.PAINTSTRUCT
	canvas := win.BeginPaint(window, &painting)
	defer win.EndPaint(window, &painting)
	for _, c := range a.controls {
		if r := c.bounds; c.handle == 0 {
			win.Rectangle_(canvas, int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y))
			win.TextOut(canvas, int32(r.Min.X+14), int32(r.Min.Y+4), win32.UTF16(c.name), int32(len(c.name)))
		}
	}
}

func textOf(control win.HWND) string {
	text := make([]uint16, 1<<16)
	win.SendMessage(control, win.WM_GETTEXT, uintptr(len(text)), uintptr(unsafe.Pointer(&text[0])))
	return windows.UTF16ToString(text)
}

func (a *app) save() { _ = os.WriteFile(a.path, []byte(textOf(a.text)), 0o600) }

func (a *app) clear() {
	if win.MessageBox(a.window, win32.UTF16("Clear the text?"), win32.UTF16("Question"), win.MB_YESNO) == win.IDYES {
		win.SendMessage(a.text, win.WM_SETTEXT, 0, 0)
		a.record("cleared")
	}
}

func (a *app) record(what string) {
	if log, err := os.OpenFile(a.path+".log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, what)
		log.Close()
	}
}
