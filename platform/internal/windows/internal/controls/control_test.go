//go:build windows && full

package controls

import (
	"image"
	"strings"
	"testing"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// derive makes a class that is another under a new name, as Delphi does.
func derive(base, name string) {
	var class win.WNDCLASSEX
	class.CbSize = uint32(unsafe.Sizeof(class))
	getClassInfo := windows.NewLazySystemDLL("user32.dll").NewProc("GetClassInfoExW")
	_, _, _ = getClassInfo.Call(0, uintptr(unsafe.Pointer(win32.UTF16(base))), uintptr(unsafe.Pointer(&class)))
	class.LpszClassName, class.HInstance = win32.UTF16(name), win.GetModuleHandle(nil)
	win.RegisterClassEx(&class)
}

func TestAPasswordOfAnyClassIsNotRead(t *testing.T) {
	var form win.HWND
	loop, _ := win32.StartLoop(func() (func(), error) {
		create := func(class, text string, style uint32, parent win.HWND) win.HWND {
			return win.CreateWindowEx(0, win32.UTF16(class), win32.UTF16(text), style|win.WS_VISIBLE, 0, 0, 200, 100, parent, 0, win.GetModuleHandle(nil), nil)
		}
		derive("EDIT", "TEdit")
		form = create("STATIC", "", win.WS_POPUP, 0)
		create("TEdit", "hunter2", win.WS_CHILD|win.ES_PASSWORD, form)
		create("TEdit", "alice", win.WS_CHILD, form)
		return func() { win.DestroyWindow(form) }, nil
	}, func(uint32, uintptr, uintptr) {})
	defer loop.Stop()

	elements, _ := Tree(Root(platform.Window{ID: platform.WindowID(form), Outer: image.Rect(0, 0, 200, 100)}))
	var read string
	for _, e := range elements {
		control, _ := Of(e)
		text, _ := control.Read()
		read += text
	}
	if len(elements) != 3 || elements[1].Role != platform.RolePassword || strings.Contains(read, "hunter2") || !strings.Contains(read, "alice") {
		t.Errorf("read %q from %+v", read, elements)
	}
}
