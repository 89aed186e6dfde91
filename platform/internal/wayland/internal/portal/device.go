//go:build linux

package portal

import (
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xkb"
)

const (
	// transit is how long input is given to get from the portal to an app. The portal answers before it has passed it on.
	transit = 10 * time.Millisecond
	// menuDeafFor is how long GTK 3 ignores clicks in a menu that has just opened.
	menuDeafFor = 520 * time.Millisecond
)

var buttonCodes = map[platform.Button]int32{platform.Left: 0x110, platform.Right: 0x111}

// A device is a [hands.Device].
type device struct {
	*Desktop
	// Of the gesture under way: how its text goes in, and its window, before and after a whole click.
	typing           typing
	aimedAt, clicked platform.Window

	mu         sync.Mutex
	at         *image.Point // nil until we have moved the pointer
	sentAt     time.Time
	keymap     xkb.Keymap
	keymapText string
}

// Pointer knows only where we have put it: no app is told where the person has.
func (d *device) Pointer(context.Context) (image.Point, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.at == nil {
		return image.Point{}, fault.New(fault.Unsupported, "this desktop does not say where the pointer is: move it first")
	}
	return *d.at, nil
}

// WindowAt does not ask again within a double click, which on a busy machine would make two single ones of it.
func (d *device) WindowAt(ctx context.Context, at image.Point) (platform.Window, error) {
	if was, _ := d.Pointer(ctx); d.clicked.ID != 0 && at == was {
		return d.clicked, nil
	}
	windows, err := d.shell.Windows(ctx)
	return platform.WindowAt(windows, at), err
}

func (d *device) Focused(ctx context.Context) (platform.Window, error) { return d.shell.Focused(ctx) }

// Admit is where consent is first needed for input. The dialog takes the keyboard, so that comes before any check of the focus.
func (d *device) Admit(ctx context.Context, w platform.Window, text string) (err error) {
	switch {
	case w.ID != 0 && w.PID == 0:
		return fault.New(fault.FocusFailed, "cannot tell which app that window belongs to, so it gets no input").
			WithHint("under GNOME only apps with an accessibility tree can be driven; add --headless to use a private desktop")
	case asksConsent(w.PID):
		return fault.New(fault.HardDenied, "the dialogs of the desktop's portal are for the person alone")
	}
	d.typing, d.aimedAt, d.clicked = typing{}, w, platform.Window{}
	quiet := holdTime // or this gesture's click or modifier could overtake the last one's key
	if w.Kind == platform.Popup {
		quiet = menuDeafFor
	}
	_ = d.awaitTransit(ctx, quiet) // the gesture sees a cancellation
	if _, err = d.consent.need(ctx); err == nil && text != "" {
		d.typing, err = d.plan(ctx, w, text)
	}
	return err
}

func (d *device) Sync(ctx context.Context, w platform.Window) error {
	if err := d.awaitTransit(ctx, transit); err != nil {
		return err
	}
	if w.PID != 0 && !d.bus.Responds(ctx, w.PID) && ctx.Err() == nil {
		return fault.New(fault.AppHung, "the app is not responding")
	}
	return ctx.Err()
}

func (d *device) awaitTransit(ctx context.Context, limit time.Duration) error {
	d.mu.Lock()
	left := limit - time.Since(d.sentAt)
	d.mu.Unlock()
	return hands.Pause(ctx, left)
}

// send emits input in the share that stands. Halfway through a gesture is no time to ask for another.
func (d *device) send(emit func(*share) error) error {
	s, err := d.consent.given()
	if err != nil {
		return hands.NotSent(err)
	}
	err = s.explain(emit(s))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sentAt = time.Now()
	return err
}

func (d *device) Jump(_ context.Context, to image.Point) error {
	if err := d.send(func(s *share) error { return s.point(to) }); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.at = &to
	return nil
}

func (d *device) Push(ctx context.Context, button platform.Button, nth int) error {
	if nth == 1 {
		if err := d.takeAim(ctx); err != nil {
			return hands.NotSent(err)
		}
	}
	return d.send(func(s *share) error { return s.Button(buttonCodes[button], true) })
}

// Lift has nothing to do without a share, since a button goes up as its session ends.
func (d *device) Lift(_ context.Context, button platform.Button, _ int) error {
	d.clicked = d.aimedAt
	err := d.send(func(s *share) error { return s.Button(buttonCodes[button], false) })
	if errors.Is(err, platform.ErrNotSent) {
		return nil
	}
	return err
}

func (d *device) Turn(ctx context.Context, notches image.Point) error {
	if err := d.takeAim(ctx); err != nil {
		return hands.NotSent(err)
	}
	return d.send(func(s *share) error { return s.Wheel(notches) })
}

// takeAim fails unless the pointer is over the app that has the keyboard, which is the only one whose windows are surely its own.
// It then puts the pointer there once more, as the person may have moved it unseen.
func (d *device) takeAim(ctx context.Context) error {
	at, err := d.Pointer(ctx)
	if err != nil {
		return err
	}
	windows, err := d.shell.Windows(ctx)
	if err != nil {
		return err
	}
	over := platform.WindowAt(windows, at)
	for _, w := range windows {
		if w.Active && over.PID != 0 && w.PID == over.PID {
			return d.Jump(ctx, at)
		}
	}
	return fault.New(fault.FocusFailed, "the app at that point does not have the keyboard, so it gets no click")
}
