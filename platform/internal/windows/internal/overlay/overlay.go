//go:build windows

// Package overlay shows the border around a monitor, and a ring where the next input goes. Neither takes clicks or the keyboard.
//
// Call [Show], and pass each capture through [Overlay.Erase].
package overlay

import (
	"image"
	"sync"
	"unsafe"

	"github.com/lxn/win"

	"github.com/runtask/runtask/platform/internal/screens"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// Sizes, in pixels.
const (
	borderWidth = 3
	ringSide    = 36
	ringWidth   = 4
)

const (
	ringLasts = 700 // milliseconds
	aimed     = win.WM_APP
	// Class is that of each of its windows.
	Class = "RunTaskOverlay"
)

// An Overlay is shown for one run.
type Overlay struct {
	loop    *win32.Loop
	monitor image.Rectangle
	// isUnseen is set if the system keeps it out of captures. If not, there is no ring.
	isUnseen bool

	// The rest belongs to the loop's thread.
	border []win32.Window
	ring   win32.Window
	timer  uintptr
}

// register makes a class whose windows are one colour, and so need no code of ours. A class lasts as long as its process.
var register = sync.OnceFunc(func() {
	class := win.WNDCLASSEX{
		LpfnWndProc: win32.DefaultProcedure(), HInstance: win.GetModuleHandle(nil), LpszClassName: win32.UTF16(Class),
		HbrBackground: win.CreateBrushIndirect(&win.LOGBRUSH{LbColor: win.RGB(0xe8, 0x59, 0x0c)}),
	}
	class.CbSize = uint32(unsafe.Sizeof(class))
	win.RegisterClassEx(&class)
})

// Show shows the border, or as much as it can: a run can do without.
func Show(monitor image.Rectangle) *Overlay {
	o := &Overlay{monitor: monitor}
	o.loop, _ = win32.StartLoop(o.build, o.handle)
	return o
}

func (o *Overlay) strips() []image.Rectangle {
	m, inner := o.monitor, o.monitor.Inset(borderWidth)
	return []image.Rectangle{
		image.Rect(m.Min.X, m.Min.Y, m.Max.X, inner.Min.Y), image.Rect(m.Min.X, inner.Max.Y, m.Max.X, m.Max.Y),
		image.Rect(m.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y), image.Rect(inner.Max.X, inner.Min.Y, m.Max.X, inner.Max.Y),
	}
}

func (o *Overlay) build() (destroy func(), _ error) {
	register()
	o.ring = newPiece(image.Rect(0, 0, ringSide, ringSide))
	o.ring.CutRing(ringSide, ringWidth)
	o.isUnseen = o.ring.HideFromCaptures()
	for _, strip := range o.strips() {
		piece := newPiece(strip)
		o.border, o.isUnseen = append(o.border, piece), o.isUnseen && piece.HideFromCaptures()
		raise(piece, strip.Min)
	}
	return func() {
		for _, piece := range append(o.border, o.ring) {
			win.DestroyWindow(piece.HWND())
		}
	}, nil
}

func newPiece(r image.Rectangle) win32.Window {
	const style = win.WS_EX_LAYERED | win.WS_EX_TRANSPARENT | win.WS_EX_NOACTIVATE | win.WS_EX_TOOLWINDOW | win.WS_EX_TOPMOST
	piece := win32.Window(win.CreateWindowEx(style, win32.UTF16(Class), nil, win.WS_POPUP,
		int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), 0, 0, win.GetModuleHandle(nil), nil))
	piece.MakeOpaque()
	return piece
}

func raise(piece win32.Window, at image.Point) {
	win.SetWindowPos(piece.HWND(), win.HWND_TOPMOST, int32(at.X), int32(at.Y), 0, 0, win.SWP_NOSIZE|win.SWP_NOACTIVATE|win.SWP_SHOWWINDOW)
}

func (o *Overlay) handle(message uint32, x, y uintptr) {
	switch {
	case message == aimed && o.isUnseen:
		for i, strip := range o.strips() { // the taskbar may have come above them
			raise(o.border[i], strip.Min)
		}
		raise(o.ring, image.Pt(int(x)-ringSide/2, int(y)-ringSide/2))
		o.timer = win.SetTimer(0, o.timer, ringLasts, 0)
	case message == win.WM_TIMER:
		win.KillTimer(0, o.timer)
		win.ShowWindow(o.ring.HWND(), win.SW_HIDE)
	}
}

// Aim shows the ring for a moment. It does not wait.
func (o *Overlay) Aim(at image.Point) { o.loop.Post(aimed, uintptr(at.X), uintptr(at.Y)) }

// Hide returns once nothing shows.
func (o *Overlay) Hide() { o.loop.Stop() }

// Erase takes the border out of a capture, where the system has not.
func (o *Overlay) Erase(picture *image.RGBA) {
	if !o.isUnseen {
		screens.EraseBorder(picture, o.monitor, borderWidth)
	}
}
