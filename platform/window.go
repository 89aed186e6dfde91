package platform

import "image"

// A WindowID names a window for as long as it exists. Zero is no window.
type WindowID uint64

// A WindowKind says what a window is for.
type WindowKind int

// The kinds of window.
const (
	Normal  WindowKind = iota // a main window or a dialog
	Popup                     // an open menu or list
	Tooltip                   // shows, but takes no clicks
	Shell                     // a panel, a dock or the wallpaper
)

// A Window is a top-level window at one moment.
type Window struct {
	ID    WindowID
	Kind  WindowKind
	Title string
	// App is the window's class, such as "Mousepad".
	App string
	// PID is the process that draws it, or 0 if that is unknown.
	PID int
	// Program is the name of that process's program, such as "mousepad".
	Program string
	// Owner is the window that a dialog belongs to.
	Owner WindowID
	// Bounds is what the app draws, and Outer adds the title bar and borders.
	Bounds, Outer image.Rectangle

	Active bool // it has the keyboard
	Modal  bool // it blocks its owner
	Hidden bool // it is minimised, or on another workspace
	// OffLimits is set for a window that is never worked in, listed or shown.
	// A back end sets it for the program that started us, such as our terminal.
	OffLimits bool
	// Trusted is set for a window whose app needs no approval, since the user or our own tools have started it.
	Trusted bool
}

// WindowAt returns the foremost of windows that takes a click at p, or the zero Window.
func WindowAt(windows []Window, p image.Point) Window {
	for _, w := range windows {
		if !w.Hidden && w.Kind != Tooltip && p.In(w.Outer) {
			return w
		}
	}
	return Window{}
}
