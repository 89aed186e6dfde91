// Package quartz speaks to the window server: its displays, windows and session, and the events that go through it.
//
// Everything is in points, from the top left corner of the main display. That is the space of the window list, of events,
// of the accessibility API and of screencapture alike, whatever each display's scale.
package quartz

import (
	"image"
	"slices"

	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// Displays lists the displays that are awake, the main one first. Mirrors count once.
func Displays(mac *native.Mac) (displays []image.Rectangle) {
	const most = 32
	ids, count := make([]uint32, most), uint32(0)
	if mac.CGGetActiveDisplayList(most, &ids[0], &count) != 0 {
		return nil
	}
	for _, id := range ids[:min(count, most)] {
		if bounds := cf.Rectangle(mac.CGDisplayBounds(id)); !bounds.Empty() && !slices.Contains(displays, bounds) {
			displays = append(displays, bounds)
		}
	}
	return displays
}

// A Session is the login that this process belongs to.
type Session struct {
	// Exists is false where there is no screen to use, as in a daemon.
	Exists bool
	// IsLocked is also set while another user has the screen.
	IsLocked bool
	// SecureInputPID is a process that keeps all keys from event taps, or 0.
	SecureInputPID int
}

// CurrentSession asks anew.
func CurrentSession(mac *native.Mac) Session {
	pool := cf.Open(mac)
	defer pool.Close()
	session := pool.Own(mac.CGSessionCopyCurrentDictionary())
	return Session{
		Exists:         session.Exists(),
		IsLocked:       session.Get("CGSSessionScreenIsLocked").IsTrue() || session.Get("kCGSSessionOnConsoleKey").IsFalse(),
		SecureInputPID: session.Get("kCGSSessionSecureInputPID").Int(),
	}
}

// A Window is a line of the window server's list.
type Window struct {
	ID, PID, Level int
	// Title is empty without the Screen Recording permission. Owner is the app's name in the user's language.
	Title, Owner string
	Bounds       image.Rectangle
	OnScreen     bool
	// IsWithheld is set for a window that captures leave out.
	IsWithheld bool
}

// OnScreen lists the windows that show, front to back.
func OnScreen(mac *native.Mac) []Window { return list(mac, native.WindowListOptionOnScreenOnly) }

// OffScreen lists the others. Most are no windows to a person.
func OffScreen(mac *native.Mac) []Window {
	return slices.DeleteFunc(list(mac, native.WindowListOptionAll), func(w Window) bool { return w.OnScreen })
}

func list(mac *native.Mac, options uint32) (windows []Window) {
	pool := cf.Open(mac)
	defer pool.Close()
	for _, entry := range pool.Own(mac.CGWindowListCopyWindowInfo(options|native.WindowListExcludeDesktopElements, 0)).Items() {
		edge := func(name string) float64 {
			number, _ := entry.Get("kCGWindowBounds").Get(name).Number()
			return number
		}
		bounds := cf.Rectangle(native.Rect{X: edge("X"), Y: edge("Y"), Width: edge("Width"), Height: edge("Height")})
		if bounds.Dx() <= 1 || bounds.Dy() <= 1 || entry.Get("kCGWindowAlpha").IsFalse() {
			continue
		}
		windows = append(windows, Window{
			ID: entry.Get("kCGWindowNumber").Int(), PID: entry.Get("kCGWindowOwnerPID").Int(), Level: entry.Get("kCGWindowLayer").Int(),
			Title: entry.Get("kCGWindowName").Text(), Owner: entry.Get("kCGWindowOwnerName").Text(), Bounds: bounds,
			OnScreen: entry.Get("kCGWindowIsOnscreen").IsTrue(), IsWithheld: entry.Get("kCGWindowSharingState").IsFalse(),
		})
	}
	return windows
}
