//go:build windows

package win32

import (
	"errors"
	"image"
	"slices"
	"syscall"
	"time"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

var (
	enumChildWindows           = user32.NewProc("EnumChildWindows")
	getLayeredWindowAttributes = user32.NewProc("GetLayeredWindowAttributes")
	getMenu                    = user32.NewProc("GetMenu")
	getWindowText              = user32.NewProc("GetWindowTextW")
	realGetWindowClass         = user32.NewProc("RealGetWindowClassW")
	sendMessageTimeout         = user32.NewProc("SendMessageTimeoutW")
	showWindowAsync            = user32.NewProc("ShowWindowAsync")
	switchToThisWindow         = user32.NewProc("SwitchToThisWindow")
	windowFromPoint            = user32.NewProc("WindowFromPoint")
)

// A Window is a handle, of a top-level window or a control. Only Send waits for its app.
type Window win.HWND

// collect is made once, since a process has room for few callbacks.
var collect = syscall.NewCallback(func(w Window, list *[]Window) uintptr {
	*list = append(*list, w)
	return 1
})

// TopLevel lists the top-level windows, front to back. The system leaves out those that it keeps above
// all others, such as the Start menu or a packaged app in full screen, so of these only the one with the keyboard is known.
func TopLevel() []Window {
	front := Foreground()
	list := Window(0).Descendants()
	if front != 0 && !slices.Contains(list, front) {
		return slices.Insert(list, 0, front)
	}
	return list
}

// Descendants lists the controls of a window, each before those inside it.
func (w Window) Descendants() (list []Window) {
	_, _, _ = enumChildWindows.Call(uintptr(w), collect, uintptr(unsafe.Pointer(&list)))
	return list
}

// Foreground returns the top-level window that has the keyboard. For a packaged app, the system may name the window inside its frame.
func Foreground() Window { return Window(win.GetForegroundWindow()).Root() }

// WindowAt returns the top-level window that takes a click at a point.
func WindowAt(p image.Point) Window {
	w, _, _ := windowFromPoint.Call(Pack(p))
	return Window(w).Root()
}

// HWND is the handle as package win takes it.
func (w Window) HWND() win.HWND { return win.HWND(w) }

// Exists is false once the window is destroyed.
func (w Window) Exists() bool { return windows.IsWindow(windows.HWND(w)) }

// IsVisible is also true of a window that is minimised, cloaked or covered.
func (w Window) IsVisible() bool { return win.IsWindowVisible(w.HWND()) }

// IsEnabled reports whether the window takes input.
func (w Window) IsEnabled() bool { return win.IsWindowEnabled(w.HWND()) }

// IsMinimised reports whether it is.
func (w Window) IsMinimised() bool { return win.IsIconic(w.HWND()) }

// Root returns the top-level window that holds w, or w.
func (w Window) Root() Window { return Window(win.GetAncestor(w.HWND(), win.GA_ROOT)) }

// Parent returns the window that holds a control.
func (w Window) Parent() Window { return Window(win.GetAncestor(w.HWND(), win.GA_PARENT)) }

// Owner returns the window that a dialog belongs to.
func (w Window) Owner() Window { return Window(win.GetWindow(w.HWND(), win.GW_OWNER)) }

// Style returns the WS_ bits, and those of its class.
func (w Window) Style() uint32 { return uint32(win.GetWindowLong(w.HWND(), win.GWL_STYLE)) }

// ExtendedStyle returns the WS_EX_ bits.
func (w Window) ExtendedStyle() uint32 { return uint32(win.GetWindowLong(w.HWND(), win.GWL_EXSTYLE)) }

// ControlID returns the number by which a control's parent knows it.
func (w Window) ControlID() int { return int(win.GetWindowLong(w.HWND(), win.GWL_ID)) }

// Maker returns the thread and the process that made the window.
func (w Window) Maker() (thread uint32, pid int) {
	var process uint32
	thread = win.GetWindowThreadProcessId(w.HWND(), &process)
	return thread, int(process)
}

// Class returns the name of its class.
func (w Window) Class() string {
	var name [256]uint16
	_, _ = win.GetClassName(w.HWND(), &name[0], len(name))
	return windows.UTF16ToString(name[:])
}

// BaseClass returns the standard class that its own is derived from, or else its own.
func (w Window) BaseClass() string { return w.text(realGetWindowClass) }

// Title returns the start of a top-level window's title.
func (w Window) Title() string { return w.text(getWindowText) }

func (w Window) text(get *windows.LazyProc) string {
	var text [1024]uint16
	_, _, _ = get.Call(uintptr(w), uintptr(unsafe.Pointer(&text)), uintptr(len(text)))
	return windows.UTF16ToString(text[:])
}

// Rect is the window on the screen. That of a top-level one takes in borders that cannot be seen.
func (w Window) Rect() image.Rectangle {
	var r win.RECT
	win.GetWindowRect(w.HWND(), &r)
	return rectangle(r)
}

// Frame is what shows of a top-level window.
func (w Window) Frame() image.Rectangle {
	var r win.RECT
	if windows.DwmGetWindowAttribute(windows.HWND(w), windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&r), uint32(unsafe.Sizeof(r))) != nil || rectangle(r).Empty() {
		return w.Rect()
	}
	return rectangle(r)
}

// Content is the client area on the screen, with the menu bar above it.
func (w Window) Content() image.Rectangle {
	var r win.RECT
	win.GetClientRect(w.HWND(), &r)
	first, last := win.POINT{}, win.POINT{X: r.Right} // which change places in a window that runs from right to left
	win.ClientToScreen(w.HWND(), &first)
	win.ClientToScreen(w.HWND(), &last)
	content := image.Rect(int(first.X), int(first.Y), int(last.X), int(first.Y+r.Bottom))
	if menu, _, _ := getMenu.Call(uintptr(w)); menu != 0 && w.Style()&win.WS_CHILD == 0 {
		content.Min.Y -= int(win.GetSystemMetricsForDpi(win.SM_CYMENU, w.monitorDPI()))
	}
	return content
}

// Cloak returns the DWM_CLOAKED_ bits, which say who keeps a visible window off the screen.
func (w Window) Cloak() (bits uint32) {
	_ = windows.DwmGetWindowAttribute(windows.HWND(w), windows.DWMWA_CLOAKED, unsafe.Pointer(&bits), uint32(unsafe.Sizeof(bits)))
	return bits
}

// IsClear reports whether the window has been made wholly transparent.
func (w Window) IsClear() bool {
	var alpha byte
	var flags uint32
	err := succeeded(getLayeredWindowAttributes.Call(uintptr(w), 0, uintptr(unsafe.Pointer(&alpha)), uintptr(unsafe.Pointer(&flags))))
	return err == nil && flags&byAlpha != 0 && alpha == 0
}

// Focus returns the control that has the keyboard among the windows of w's thread, or 0.
func (w Window) Focus() Window {
	info := windows.GUIThreadInfo{Size: uint32(unsafe.Sizeof(windows.GUIThreadInfo{}))}
	if thread, _ := w.Maker(); thread != 0 {
		_ = windows.GetGUIThreadInfo(thread, &info)
	}
	return Window(info.Focus)
}

// Restore asks a minimised window to come back.
func (w Window) Restore() { _, _, _ = showWindowAsync.Call(uintptr(w), win.SW_RESTORE) }

// SwitchTo brings a window forward as Alt+Tab does.
func (w Window) SwitchTo() { _, _, _ = switchToThisWindow.Call(uintptr(w), 1) }

// ErrNoAnswer is the failure of a message that was not handled in time, and may yet be.
var ErrNoAnswer = errors.New("the window does not answer")

// Send sends a message, and waits for its result.
//
//go:uintptrescapes
func (w Window) Send(limit time.Duration, message uint32, wParam, lParam uintptr) (result int, err error) {
	const abortIfHung = 2
	err = succeeded(sendMessageTimeout.Call(uintptr(w), uintptr(message), wParam, lParam,
		abortIfHung, uintptr(max(1, limit.Milliseconds())), uintptr(unsafe.Pointer(&result))))
	if err != nil && !errors.Is(err, windows.ERROR_ACCESS_DENIED) && w.Exists() {
		err = ErrNoAnswer // for which the system does not always set a code
	}
	return int(int32(result)), err
}
