package platform

import (
	"context"
	"image"
)

// A Seat is the desktop as a run shares it with a person, and with runs in other processes.
type Seat interface {
	// Hold takes the desktop for one run, which holder describes in a line. If
	// another has it, Hold fails with fault.Busy and says who. The hold of a
	// process that dies frees itself.
	//
	// The returned context ends, with a fault.Cancelled as its cause, when the
	// person presses Esc or pushes the pointer into the top left corner, or Stop is called.
	Hold(ctx context.Context, holder string) (context.Context, Hold, error)
	// Stop stops the run that holds the desktop, and returns its description, or "" if none does.
	Stop(ctx context.Context) (holder string, err error)
	// Note returns what SetNote has left under a name, or nil.
	Note(name string) ([]byte, error)
	// SetNote leaves up to [MaxNote] bytes for every process on the desktop, for as long as that lasts. Nil removes the note.
	SetNote(name string, data []byte) error
}

// MaxNote is the size of the largest note, in bytes.
const MaxNote = 250_000

// A Hold is one run's turn at a desktop. On a person's own desktop, a border
// shows for as long as it lasts. That is in no capture, and takes no clicks.
type Hold interface {
	// Check fails with fault.Busy if the hold is lost, and with fault.ScreenLocked while the screen is locked.
	Check(ctx context.Context) error
	// InUse reports whether the person holds a key or a button, or has just used the keyboard or the pointer.
	InUse() bool
	// AwaitIdle waits until they have let go.
	AwaitIdle(ctx context.Context) error
	// Aim shows the person where the next input goes. It does not wait.
	Aim(at image.Point)
	// Rest is for a pause in the work. The person can still stop it, but another run may take the desktop, which ends
	// the hold's context. The clipboard is no longer put back, since the work may go on to paste it.
	Rest()
	// Wake ends a rest, or fails with fault.Busy if the hold is lost.
	Wake() error
	// Release frees the desktop, and puts back the clipboard as the person left it.
	Release()
}
