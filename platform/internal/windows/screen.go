//go:build windows

package windows

import (
	"cmp"
	"context"
	"image"
	"runtime"
	"slices"
	"strings"

	"github.com/kbinani/screenshot"
	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/kind"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// A screen is what can be seen without asking any app.
type screen struct {
	bounds   image.Rectangle
	hosts    []int
	presence *presence
}

// hosts returns the programs that started us. Explorer starts everything, and its folders may be worked in.
func hosts() []int {
	ancestors := win32.Ancestors()
	if shell := slices.IndexFunc(ancestors, isExplorer); shell >= 0 {
		return ancestors[:shell]
	}
	return ancestors
}

func isExplorer(pid int) bool { return strings.EqualFold(win32.Program(pid), "explorer") }

func (s *screen) Bounds() image.Rectangle { return s.bounds }

func (s *screen) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	if area.Empty() || !area.In(win32.Monitors().Whole()) {
		return nil, fault.New(fault.Desktop, "cannot capture the screen at %v: that is not on it", area)
	}
	runtime.LockOSThread() // a device context belongs to its thread
	defer runtime.UnlockOSThread()
	picture, err := screenshot.Capture(area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	if err != nil {
		return nil, cmp.Or[error](s.presence.CheckUnlocked(ctx), fault.New(fault.Desktop, "cannot capture the screen at %v: %w", area, err))
	}
	picture.Rect = area
	s.presence.erase(picture)
	return picture, nil
}

func (s *screen) Windows(context.Context) (stack []platform.Window, _ error) {
	isListed := map[platform.WindowID]bool{}
	for _, handle := range win32.TopLevel() {
		if w := s.describe(handle); w.ID != 0 {
			stack, isListed[w.ID] = append(stack, w), true
		}
	}
	for i, w := range stack {
		if !isListed[w.Owner] { // many a main window has an owner that nobody sees
			stack[i].Owner, stack[i].Modal = 0, false
		}
	}
	return stack, nil
}

// describe returns the zero Window for one that nobody could see or bring back.
func (s *screen) describe(handle win32.Window) platform.Window {
	if !handle.IsVisible() {
		return platform.Window{}
	}
	facts := kind.Facts{Class: handle.Class(), Style: handle.Style(), ExtendedStyle: handle.ExtendedStyle(), Cloak: handle.Cloak()}
	_, pid := contentOf(handle).Maker()
	outer := handle.Frame()
	if pid == 0 || outer.Dx() <= 1 || outer.Dy() <= 1 || handle.IsClear() {
		return platform.Window{}
	}
	if facts.Program = win32.Program(pid); !facts.IsListed() {
		return platform.Window{}
	}
	w := platform.Window{
		ID: platform.WindowID(handle), Kind: facts.Kind(), Title: handle.Title(), App: facts.Program, PID: pid, Program: facts.Program,
		Owner: platform.WindowID(handle.Owner()), Outer: outer, Bounds: handle.Content().Intersect(outer),
		Active: handle == win32.Foreground(), Hidden: handle.IsMinimised() || facts.Cloak != 0,
	}
	if w.Bounds.Empty() {
		w.Bounds = outer
	}
	w.Modal = w.Kind == platform.Normal && w.Owner != 0 && !handle.Owner().IsEnabled()
	switch {
	case facts.IsConsole():
		w.App, w.OffLimits = "conhost", true
	case isRunDialog(handle, facts):
		w.App, w.OffLimits = "run dialog", true
	default:
		w.OffLimits = slices.Contains(s.hosts, pid)
	}
	return w
}

// contentOf returns the window that takes w's input. For the frame of a packaged app that is the app's own, or 0 while it has none.
func contentOf(w win32.Window) win32.Window {
	if w.Class() != kind.AppFrame {
		return w
	}
	for _, inner := range w.Descendants() {
		if inner.Class() == kind.AppContent {
			return inner
		}
	}
	if !w.IsMinimised() {
		return 0
	}
	return win32.Window(win.FindWindow(win32.UTF16(kind.AppContent), win32.UTF16(w.Title()))) // where it waits meanwhile
}

// isRunDialog goes by the number of its box, since its title is translated. Explorer and Task Manager both show it.
func isRunDialog(w win32.Window, facts kind.Facts) bool {
	const commandBox = 12298
	return facts.Class == "#32770" && win32.Window(win.GetDlgItem(w.HWND(), commandBox)).Class() == "ComboBox"
}
