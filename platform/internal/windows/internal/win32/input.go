//go:build windows

package win32

import (
	"image"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

var (
	getAsyncKeyState = user32.NewProc("GetAsyncKeyState")
	getCursorPos     = user32.NewProc("GetCursorPos")
	mapVirtualKey    = user32.NewProc("MapVirtualKeyExW")
	sendInput        = user32.NewProc("SendInput")
	vkKeyScan        = user32.NewProc("VkKeyScanExW")
)

// A Sender is the mark that input carries, by which a hook tells who sent it.
type Sender uintptr

// Us is the mark of run-task's input.
const Us Sender = 0x72756e74

// An Input is an event of the pointer or the keyboard. They have one size, and a first field that tells them apart.
type Input win.MOUSE_INPUT

// Mouse returns an event of the pointer.
func (s Sender) Mouse(flags uint32, at image.Point, wheel int) Input {
	return Input{Type: win.INPUT_MOUSE, Mi: win.MOUSEINPUT{
		Dx: int32(at.X), Dy: int32(at.Y), MouseData: uint32(wheel), DwFlags: flags, DwExtraInfo: uintptr(s),
	}}
}

// Key returns an event of the keyboard.
func (s Sender) Key(flags uint32, virtual, scan uint16) (event Input) {
	*(*win.KEYBD_INPUT)(unsafe.Pointer(&event)) = win.KEYBD_INPUT{Type: win.INPUT_KEYBOARD, Ki: win.KEYBDINPUT{
		WVk: virtual, WScan: scan, DwFlags: flags, DwExtraInfo: uintptr(s),
	}}
	return event
}

// Send puts events in the system's queue with nothing between them, and returns how many it took.
func Send(events ...Input) (int, error) {
	sent, _, err := sendInput.Call(uintptr(len(events)), uintptr(unsafe.Pointer(unsafe.SliceData(events))), unsafe.Sizeof(Input{}))
	if int(sent) == len(events) {
		err = nil
	}
	return int(sent), err
}

// Pointer returns where the pointer is.
func Pointer() (image.Point, error) {
	var p win.POINT
	err := succeeded(getCursorPos.Call(uintptr(unsafe.Pointer(&p))))
	return image.Pt(int(p.X), int(p.Y)), err
}

// IsDown reports whether a key or a button is held.
func IsDown(virtual uint16) bool {
	state, _, _ := getAsyncKeyState.Call(uintptr(virtual))
	return int16(state) < 0
}

// A Layout is a keyboard layout.
type Layout windows.Handle

// Layout returns that in which the window takes keys.
func (w Window) Layout() Layout {
	thread, _ := w.Maker()
	return Layout(windows.GetKeyboardLayout(thread))
}

// Find returns the key that types a character in its low byte and the modifiers in its high one, or -1.
func (l Layout) Find(character uint16) int16 {
	found, _, _ := vkKeyScan.Call(uintptr(character), uintptr(l))
	return int16(found)
}

// ScanCode returns the place of a key on the keyboard, which some apps go by.
func (l Layout) ScanCode(virtual uint16) uint16 {
	code, _, _ := mapVirtualKey.Call(uintptr(virtual), 0, uintptr(l))
	return uint16(code)
}
