// Package platform says what a desktop is: windows, pixels, an accessibility
// tree, a keyboard and a pointer.
//
// Get a [Desktop] from package desktop. All rectangles and points are in the
// pixels of the whole screen, whichever monitor is in use.
package platform

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
)

// A Desktop is one display and the apps on it. It serves one run at a time.
//
// Later versions may add methods to it and to its parts, so a desktop of your own must embed one of ours.
type Desktop interface {
	Screen
	Accessibility
	Input
	Launcher
	Seat
	System() System
	// Close releases whatever is still held down, and lets go of the desktop.
	Close() error
}

// A Screen shows windows.
type Screen interface {
	// Bounds is the monitor in use, or all of them.
	Bounds() image.Rectangle
	// Windows lists the windows, front to back.
	Windows(ctx context.Context) ([]Window, error)
	// Activate raises a window and waits until it has the keyboard.
	Activate(ctx context.Context, w Window) error
	// Capture copies an area of the screen. The image has area as its bounds.
	Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error)
	// NextChange returns a channel that is closed when one of windows is next
	// painted, or any window opens, closes or moves. A blinking caret does not
	// count. Windows of earlier calls still do.
	NextChange(windows ...Window) <-chan struct{}
	// Sync waits until w's app has handled the input sent so far, where the
	// app can tell. It fails with fault.AppHung if the app does not answer.
	Sync(ctx context.Context, w Window) error
}

// Accessibility reads and sets controls through their app.
type Accessibility interface {
	// Tree returns what shows in windows, which all belong to one app.
	// An app that offers no tree, or hangs, is a Tree with a Gap, not an error.
	Tree(ctx context.Context, windows []Window) (Tree, error)
	// Read returns all the text of e, in sight or not: a line for each row,
	// with tabs between cells. Of a spreadsheet it reads cells, such as
	// "A1:C9", or all that is filled from A1 on if cells is empty.
	Read(ctx context.Context, e Element, cells string) (string, error)
	// SetValue replaces e's text or number, or fails with fault.Unsupported.
	SetValue(ctx context.Context, e Element, value string) error
	// Cover returns what the app draws over a point of e, as a page does with an overlay, if anything.
	Cover(ctx context.Context, e Element, at image.Point) (cover Element, covered bool)
	// Options lists the choices of a list or dropdown, in sight or not.
	Options(ctx context.Context, e Element) ([]Element, error)
	// Choose selects one of Options without the pointer, or fails with fault.Unsupported.
	Choose(ctx context.Context, option Element) error
	// Shortcuts returns the chords that the app says activate e.
	Shortcuts(ctx context.Context, e Element) []Chord
	// Submitter returns the button, in sight or not, that Enter in a field of a page's form presses.
	Submitter(ctx context.Context, field Element) (button Element, found bool)
}

// Input is the keyboard and the pointer. No call leaves anything held down,
// even when it is cancelled.
//
// A button goes down only if w is the window at that point: a popup, if the
// point is in one. Otherwise the call fails with fault.StaleScreenshot. During
// a [Hold], input waits while the person moves the pointer, and fails with
// fault.StaleSnapshot if they press a key or a button. On a locked screen,
// input fails with fault.ScreenLocked.
type Input interface {
	Pointer(ctx context.Context) (image.Point, error)
	Move(ctx context.Context, to image.Point) error
	// Click has the held keys down meanwhile: any of "ctrl", "shift", "alt" and "super", once each.
	Click(ctx context.Context, w Window, at image.Point, button Button, times int, held ...Key) error
	// Drag passes the points of via in order, with the left button down. It may end where it began.
	Drag(ctx context.Context, w Window, from, to image.Point, via ...image.Point) error
	// Scroll turns the wheel by notches: positive is right and down.
	Scroll(ctx context.Context, w Window, at, notches image.Point) error
	// Press sends a chord to w, which must have the keyboard.
	Press(ctx context.Context, w Window, chord Chord) error
	// Type sends exactly text to w, which must have the keyboard, whatever the
	// layout. A newline is Enter and a tab is Tab. It stops if the focus moves, with a [CutShort].
	Type(ctx context.Context, w Window, text string) error
}

// ErrNotSent is wrapped by an error of [Input] if no key or button went down. The pointer may have moved.
var ErrNotSent = errors.New("no input was sent")

// A CutShort is an error of [Input.Type] that knows how many characters went out before it.
type CutShort struct {
	Typed, Of int
	Err       error
}

func (c CutShort) Error() string {
	return fmt.Sprintf("%v after %d of %d characters", c.Err, c.Typed, c.Of)
}
func (c CutShort) Unwrap() error { return c.Err }

// A Button is a button of the pointer.
type Button int

// The buttons.
const (
	Left Button = iota
	Right
)

// A Launcher starts programs on the desktop.
type Launcher interface {
	// Apps lists the installed apps.
	Apps() []App
	// FindApp returns the command line that opens an installed app, known by
	// its name in any language, with a document or URL unless that is empty.
	FindApp(name, document string) ([]string, error)
	// Start runs a command, without a shell. Output may be nil.
	Start(c Command, output *os.File) (Process, error)
}

// An App is an installed app. FindApp knows it by its name, its ID and each of its aliases.
type App struct {
	// Name is in the desktop's language.
	Name, ID string
	// Program is the name of the program that it starts.
	Program string
	Aliases []string
}

// A Command is a program with its arguments.
type Command struct {
	Args []string
	// Env is "NAME=value" entries to lay over the desktop's environment.
	Env []string
	// Dir is the folder to start in. The default is our own.
	Dir string
}

// A Process is a program that was started on the desktop.
type Process interface {
	// Owns reports whether pid is this process or one that it started.
	Owns(pid int) bool
	// Done is closed when the process has ended.
	Done() <-chan struct{}
	// Err says how it failed. It is nil while it runs, and after a clean exit.
	Err() error
	// Kill ends the process, and all that it started.
	Kill()
}
