//go:build windows

package win32

import (
	"cmp"
	"image"
	"syscall"
	"unsafe"

	"github.com/lxn/win"
)

var (
	callNextHook = user32.NewProc("CallNextHookEx")
	setHook      = user32.NewProc("SetWindowsHookExW")
	unhook       = user32.NewProc("UnhookWindowsHookEx")
)

// A Listener hears input that is not ours. Keys and buttons are known by their virtual codes.
type Listener interface {
	Pressed(virtual int)
	Released(virtual int)
	Moved(to image.Point)
}

// The hooks are made once, and so can know no listener. Each posts what it hears to its own thread, and holds up no input.
const (
	pressed = win.WM_APP + iota
	released
	moved
	movedByUs
)

func tell(message uint32, what uintptr) { post(win.GetCurrentThreadId(), message, what, 0) }

type keyEvent struct { // KBDLLHOOKSTRUCT
	virtual, _, _, _ uint32
	sender           Sender
}

type mouseEvent struct { // MSLLHOOKSTRUCT
	at      win.POINT
	_, _, _ uint32
	sender  Sender
}

var keyHook = newHook(func(message uintptr, event *keyEvent) {
	switch {
	case event.sender == Us:
	case message == win.WM_KEYDOWN || message == win.WM_SYSKEYDOWN:
		tell(pressed, uintptr(event.virtual))
	default:
		tell(released, uintptr(event.virtual))
	}
})

var mouseHook = newHook(func(message uintptr, event *mouseEvent) {
	at := Pack(image.Pt(int(event.at.X), int(event.at.Y)))
	if event.sender == Us {
		tell(movedByUs, at)
		return
	}
	switch button := buttons[message]; message {
	case win.WM_MOUSEMOVE:
		tell(moved, at)
	case win.WM_LBUTTONDOWN, win.WM_RBUTTONDOWN, win.WM_MBUTTONDOWN, win.WM_XBUTTONDOWN:
		tell(pressed, button)
	case win.WM_LBUTTONUP, win.WM_RBUTTONUP, win.WM_MBUTTONUP, win.WM_XBUTTONUP:
		tell(released, button)
	default: // the wheel
		tell(pressed, 0)
		tell(released, 0)
	}
})

var buttons = map[uintptr]uintptr{
	win.WM_LBUTTONDOWN: win.VK_LBUTTON, win.WM_LBUTTONUP: win.VK_LBUTTON, win.WM_RBUTTONDOWN: win.VK_RBUTTON, win.WM_RBUTTONUP: win.VK_RBUTTON,
	win.WM_MBUTTONDOWN: win.VK_MBUTTON, win.WM_MBUTTONUP: win.VK_MBUTTON, win.WM_XBUTTONDOWN: win.VK_XBUTTON1, win.WM_XBUTTONUP: win.VK_XBUTTON1,
}

func newHook[Event any](hear func(message uintptr, event *Event)) uintptr {
	return syscall.NewCallback(func(code int32, message uintptr, event *Event) uintptr {
		if code == 0 {
			hear(message, event)
		}
		result, _, _ := callNextHook.Call(0, uintptr(code), message, uintptr(unsafe.Pointer(event)))
		return result
	})
}

// Listen reports to l until the loop is stopped. Input from any other program counts, such as an on-screen keyboard's.
func Listen(l Listener) (*Loop, error) {
	at, _ := Pointer()
	return StartLoop(installHooks, func(message uint32, what, _ uintptr) {
		switch message {
		case pressed:
			l.Pressed(int(what))
		case released:
			l.Released(int(what))
		case moved:
			if to := unpack(what); to != at { // a virtual machine or a remote screen may echo a move of ours
				at = to
				l.Moved(to)
			}
		case movedByUs:
			at = unpack(what)
		}
	})
}

func installHooks() (remove func(), err error) {
	const lowLevelKeyboard, lowLevelMouse = 13, 14
	program := uintptr(win.GetModuleHandle(nil))
	keys, _, keysErr := setHook.Call(lowLevelKeyboard, keyHook, program, 0)
	mouse, _, mouseErr := setHook.Call(lowLevelMouse, mouseHook, program, 0)
	return func() {
		_, _, _ = unhook.Call(keys)
		_, _, _ = unhook.Call(mouse)
	}, cmp.Or(succeeded(keys, 0, keysErr), succeeded(mouse, 0, mouseErr))
}
