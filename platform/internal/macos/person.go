//go:build unix

package macos

import (
	"context"
	"image"

	"github.com/runtask/runtask/platform/internal/macos/internal/keys"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
	"github.com/runtask/runtask/platform/internal/seat"
)

// presence is a [seat.Presence] that shows nothing: a window can be made only on a process's main thread.
type presence struct{ desktop *Desktop }

func (presence) Aim(image.Point) {}

func (p presence) CheckUnlocked(context.Context) error {
	if quartz.CurrentSession(p.desktop.mac).IsLocked {
		return seat.ErrLocked()
	}
	return nil
}

// Attend fails if keys cannot be heard, since Esc would then not stop the run.
func (p presence) Attend(person *seat.Person) (leave func(), err error) {
	d := p.desktop
	if err := d.CheckAccessibility(context.Background()); err != nil { // which is needed anyway, and brings the other with it
		return nil, err
	}
	if !d.mac.CGPreflightListenEventAccess() {
		return nil, d.errNotAllowed(inputMonitoring)
	}
	displays := quartz.Displays(d.mac)
	leave, ok := quartz.Listen(d.mac, func(e quartz.Event) { tell(person, e, displays) })
	if !ok {
		return nil, d.errNotAllowed(inputMonitoring)
	}
	return leave, nil
}

func tell(person *seat.Person, e quartz.Event, displays []image.Rectangle) {
	// Keys have their own codes, from 0 on.
	const anyModifier, wheel, firstButton = -1, -2, -3
	switch e.Type {
	case native.KeyDown:
		if person.Pressed(e.Key); e.Key == keys.Escape {
			person.Escaped()
		}
	case native.KeyUp:
		person.Released(e.Key)
	case native.FlagsChanged:
		if e.Flags&(native.Shift|native.Control|native.Option|native.Command) != 0 {
			person.Pressed(anyModifier)
		} else {
			person.Released(anyModifier)
		}
	case native.LeftMouseDown, native.RightMouseDown, native.OtherMouseDown:
		person.Pressed(firstButton - e.Button)
	case native.LeftMouseUp, native.RightMouseUp, native.OtherMouseUp:
		person.Released(firstButton - e.Button)
	case native.ScrollWheel: // what we aimed at may have moved
		person.Pressed(wheel)
		person.Released(wheel)
	default:
		person.Moved(e.At, displays...)
	}
}
