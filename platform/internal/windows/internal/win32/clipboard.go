//go:build windows

package win32

import (
	"runtime"
	"unsafe"

	"github.com/lxn/win"
)

var (
	clipboardSequence       = user32.NewProc("GetClipboardSequenceNumber")
	registerClipboardFormat = user32.NewProc("RegisterClipboardFormatW")
	globalSize              = kernel32.NewProc("GlobalSize")
)

// A Format is one form of what is on the clipboard, whose data is plain bytes.
type Format uint32

// FormatCalled returns the format that apps know by a name.
func FormatCalled(name string) Format {
	format, _, _ := registerClipboardFormat.Call(uintptr(unsafe.Pointer(UTF16(name))))
	return Format(format)
}

// ClipboardSerial changes whenever the clipboard does.
func ClipboardSerial() uint64 {
	serial, _, _ := clipboardSequence.Call()
	return uint64(serial)
}

// WithClipboard calls use with the clipboard open, unless another program has it so.
func WithClipboard(use func()) (isDone bool) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	owner := win.CreateWindowEx(0, UTF16("STATIC"), nil, 0, 0, 0, 0, 0, win.HWND_MESSAGE, 0, 0, nil) // what is put there needs one
	defer win.DestroyWindow(owner)
	if !win.OpenClipboard(owner) {
		return false
	}
	defer win.CloseClipboard()
	use()
	return true
}

// IsOffered reports whether the clipboard has the format.
func (f Format) IsOffered() bool { return win.IsClipboardFormatAvailable(uint32(f)) }

// Get returns nil for more than limit bytes. It may wait for the app that has copied.
func (f Format) Get(limit int) []byte {
	memory := win.HGLOBAL(win.GetClipboardData(uint32(f)))
	size, _, _ := globalSize.Call(uintptr(memory))
	if size == 0 || int(size) > limit {
		return nil
	}
	start := win.GlobalLock(memory)
	if start == nil {
		return nil
	}
	defer win.GlobalUnlock(memory)
	return append([]byte(nil), unsafe.Slice((*byte)(start), size)...)
}

// Set puts data on a clipboard that we have emptied.
func (f Format) Set(data []byte) {
	memory := win.GlobalAlloc(win.GMEM_MOVEABLE, uintptr(len(data)))
	if start := win.GlobalLock(memory); start != nil {
		copy(unsafe.Slice((*byte)(start), len(data)), data)
		win.GlobalUnlock(memory)
	}
	if win.SetClipboardData(uint32(f), win.HANDLE(memory)) == 0 {
		win.GlobalFree(memory)
	}
}
