//go:build unix

package macos

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/macos/internal/keys"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

const (
	// eventPace follows each event. Posting says nothing of its delivery, and events that come all at once get lost or change places.
	eventPace = 4 * time.Millisecond
	// deliveryTime follows the last, since those of a process that has ended are dropped.
	deliveryTime  = 50 * time.Millisecond
	linesPerNotch = 3
)

// A device is a [hands.Device].
type device struct {
	*Desktop
	source   *quartz.Source
	keyboard *keys.Keyboard

	at         *image.Point // where we last sent the pointer, which may not be there yet
	isDragging bool
	held       native.Flags // of the modifiers that are down for a click
	postedAt   time.Time
	isClosed   bool
}

func (d *device) close() {
	_ = hands.Pause(context.Background(), deliveryTime-time.Since(d.postedAt))
	d.isClosed = true
	d.source.Close()
}

func (d *device) Pointer(context.Context) (image.Point, error) { return quartz.Pointer(d.mac) }

func (d *device) WindowAt(ctx context.Context, at image.Point) (platform.Window, error) {
	return d.windowAt(ctx, at), ctx.Err()
}

func (d *device) Focused(ctx context.Context) (platform.Window, error) {
	return d.focused(ctx), ctx.Err()
}

// Admit fails without the permission, since the system would then drop each event and say nothing.
func (d *device) Admit(ctx context.Context, _ platform.Window, _ string) error {
	if d.isClosed {
		return fault.New(fault.Desktop, "the desktop has been closed")
	}
	return d.CheckAccessibility(ctx)
}

func (d *device) Sync(ctx context.Context, w platform.Window) error { return d.apps.Ping(ctx, w.PID) }

// paced waits after an event that was posted, even in a gesture that is cancelled.
func (d *device) paced(err error) error {
	d.postedAt = time.Now()
	return cmp.Or(err, hands.Pause(context.Background(), eventPace))
}

func (d *device) Jump(_ context.Context, to image.Point) error {
	from, err := quartz.Pointer(d.mac)
	if err != nil {
		return err
	}
	move := quartz.Mouse{Type: native.MouseMoved, At: to, By: to.Sub(from)}
	if d.isDragging {
		move.Type, move.Clicks = native.LeftMouseDragged, 1
	}
	d.at = &to
	return d.paced(d.source.Mouse(move))
}

func (d *device) Push(_ context.Context, button platform.Button, nth int) error {
	d.isDragging = button == platform.Left
	return d.press(button, nth, native.LeftMouseDown, native.RightMouseDown)
}

func (d *device) Lift(_ context.Context, button platform.Button, nth int) error {
	d.isDragging = false
	return d.press(button, nth, native.LeftMouseUp, native.RightMouseUp)
}

// ClickHolding sends the keys, and their flags with the button too: apps go by either.
func (d *device) ClickHolding(ctx context.Context, modifiers platform.Chord, button platform.Button, nth int) error {
	events, err := d.keyboard.Chord(ctx, modifiers)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return hands.NotSent(err)
	}
	downs, ups := events[:len(events)/2], events[len(events)/2:]
	if err = d.send(downs); err == nil {
		d.held = downs[len(downs)-1].Flags
		err = cmp.Or(d.Push(ctx, button, nth), d.Lift(ctx, button, nth))
		d.held = 0
	}
	return cmp.Or(err, d.send(ups))
}

func (d *device) press(button platform.Button, nth int, left, right native.EventType) error {
	at, err := d.place()
	if err != nil {
		return err
	}
	event := quartz.Mouse{Type: left, Button: native.MouseButtonLeft, At: at, Clicks: nth, Flags: d.held}
	if button == platform.Right {
		event.Type, event.Button = right, native.MouseButtonRight
	}
	return d.paced(d.source.Mouse(event))
}

func (d *device) place() (image.Point, error) {
	if d.at == nil {
		return quartz.Pointer(d.mac)
	}
	return *d.at, nil
}

// Turn sends an event for each notch, as a wheel does. Apps make little sense of a large one.
func (d *device) Turn(ctx context.Context, notches image.Point) error {
	at, err := d.place()
	for err == nil && notches != (image.Point{}) {
		notch := image.Pt(cmp.Compare(notches.X, 0), cmp.Compare(notches.Y, 0))
		notches, err = notches.Sub(notch), cmp.Or(d.paced(d.source.Wheel(at, notch.Mul(linesPerNotch))), ctx.Err())
	}
	return err
}

func (d *device) Strike(ctx context.Context, chord platform.Chord) error {
	events, err := d.keyboard.Chord(ctx, chord)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return hands.NotSent(err)
	}
	return d.send(events)
}

func (d *device) Write(_ context.Context, text []rune) error {
	var events []quartz.Key
	for _, character := range text {
		events = append(events, keys.Typing(character)...)
	}
	return d.send(events)
}

// send goes on after a fault, so that each key that went down comes up, but presses no more.
func (d *device) send(events []quartz.Key) (err error) {
	for _, event := range events {
		if err == nil || !event.Down {
			err = cmp.Or(err, d.paced(d.source.Key(event)))
		}
	}
	return err
}
