//go:build windows

package win32

import (
	"image"
	"strings"
	"syscall"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/platform/internal/screens"
)

var (
	createEllipticRgn          = gdi32.NewProc("CreateEllipticRgn")
	enumDisplayMonitors        = user32.NewProc("EnumDisplayMonitors")
	getAwarenessFromContext    = user32.NewProc("GetAwarenessFromDpiAwarenessContext")
	getDpiForMonitor           = shcore.NewProc("GetDpiForMonitor")
	getThreadAwarenessContext  = user32.NewProc("GetThreadDpiAwarenessContext")
	setProcessAwarenessContext = user32.NewProc("SetProcessDpiAwarenessContext")
	setLayeredWindowAttributes = user32.NewProc("SetLayeredWindowAttributes")
	setWindowDisplayAffinity   = user32.NewProc("SetWindowDisplayAffinity")
	setWindowRgn               = user32.NewProc("SetWindowRgn")
)

const byAlpha = 2 // LWA_ALPHA

// UseRealPixels asks that no coordinates be scaled for this process, and reports whether none are.
func UseRealPixels() bool {
	const perMonitorV2, perMonitor = ^uintptr(3), 2
	if setProcessAwarenessContext.Find() != nil {
		return false
	}
	_, _, _ = setProcessAwarenessContext.Call(perMonitorV2) // which can be done only once
	current, _, _ := getThreadAwarenessContext.Call()
	awareness, _, _ := getAwarenessFromContext.Call(current)
	return int32(awareness) == perMonitor
}

var collectMonitor = syscall.NewCallback(func(monitor win.HMONITOR, _, _ uintptr, list *screens.Layout) uintptr {
	var info struct {
		win.MONITORINFO
		device [32]uint16
	}
	info.CbSize = uint32(unsafe.Sizeof(info))
	if win.GetMonitorInfo(monitor, &info.MONITORINFO) {
		name := strings.TrimPrefix(windows.UTF16ToString(info.device[:]), `\\.\`)
		*list = append(*list, screens.Monitor{Name: name, Bounds: rectangle(info.RcMonitor)})
	}
	return 1
})

// Monitors lists the monitors.
func Monitors() (list screens.Layout) {
	_, _, _ = enumDisplayMonitors.Call(0, 0, collectMonitor, uintptr(unsafe.Pointer(&list)))
	return list
}

// monitorDPI is the scale at which w shows. Its own is 96 if it knows of no scales, and the system stretches it.
func (w Window) monitorDPI() uint32 {
	const effective = 0
	x, y := uint32(96), uint32(96)
	monitor := win.MonitorFromWindow(w.HWND(), win.MONITOR_DEFAULTTONEAREST)
	_, _, _ = getDpiForMonitor.Call(uintptr(monitor), effective, uintptr(unsafe.Pointer(&x)), uintptr(unsafe.Pointer(&y)))
	return y
}

// MakeOpaque shows a layered window, which is unseen until it has an opacity.
func (w Window) MakeOpaque() { _, _, _ = setLayeredWindowAttributes.Call(uintptr(w), 0, 255, byAlpha) }

// HideFromCaptures reports whether captures will show what is beneath a window of ours.
func (w Window) HideFromCaptures() bool {
	const excludeFromCapture, firstBuild = 0x11, 19041 // earlier ones agree, and capture it as black
	return windows.RtlGetVersion().BuildNumber >= firstBuild && succeeded(setWindowDisplayAffinity.Call(uintptr(w), excludeFromCapture)) == nil
}

// CutRing leaves of a square window only a ring.
func (w Window) CutRing(side, width int) {
	disc := func(r image.Rectangle) win.HRGN {
		region, _, _ := createEllipticRgn.Call(uintptr(r.Min.X), uintptr(r.Min.Y), uintptr(r.Max.X), uintptr(r.Max.Y))
		return win.HRGN(region)
	}
	whole := image.Rect(0, 0, side, side)
	ring, hole := disc(whole), disc(whole.Inset(width))
	win.CombineRgn(ring, ring, hole, win.RGN_DIFF)
	win.DeleteObject(win.HGDIOBJ(hole))
	_, _, _ = setWindowRgn.Call(uintptr(w), uintptr(ring), 0) // the window now owns it
}
