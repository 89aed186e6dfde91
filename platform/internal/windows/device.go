//go:build windows

package windows

import (
	"cmp"
	"context"
	"image"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf16"

	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/windows/internal/keys"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// The text area of Windows 11's Notepad looks up each character late, and so repeats one and drops others if they come faster than this.
const (
	slowClass = "RichEditD2DPT"
	slowPace  = 40 * time.Millisecond
)

// A device is a [hands.Device] by SendInput. Keys go down and up in one call, so not even a kill leaves one held.
type device struct {
	*screen
	integrity uint32
	// silent is the last window that did not answer.
	silent atomic.Uint64
}

func (d *device) send(ctx context.Context, events ...win32.Input) error {
	sent, err := win32.Send(events...)
	if err == nil {
		return nil
	}
	if err = cmp.Or[error](d.presence.CheckUnlocked(ctx), fault.New(fault.Desktop, "Windows refused our input: %w", err)); sent == 0 {
		return hands.NotSent(err)
	}
	return err
}

func (d *device) Pointer(ctx context.Context) (image.Point, error) {
	at, err := win32.Pointer()
	if err != nil {
		return at, cmp.Or[error](d.presence.CheckUnlocked(ctx), fault.New(fault.Desktop, "cannot find the pointer: %w", err))
	}
	return at, nil
}

func (d *device) Jump(ctx context.Context, to image.Point) error {
	const anywhere = win.MOUSEEVENTF_MOVE | win.MOUSEEVENTF_ABSOLUTE | win.MOUSEEVENTF_VIRTUALDESK
	if err := d.send(ctx, win32.Us.Mouse(anywhere, win32.Monitors().Absolute(to), 0)); err != nil {
		return err
	}
	if at, err := win32.Pointer(); err == nil && at != to { // among monitors of different scales it can land wide
		win.SetCursorPos(int32(to.X), int32(to.Y))
	}
	return nil
}

// buttonEvents returns those of the mouse's own button, which is the other one for a person who has swapped them.
func buttonEvents(button platform.Button) (down, up uint32) {
	if isSwapped := win.GetSystemMetrics(win.SM_SWAPBUTTON) != 0; isSwapped == (button == platform.Right) {
		return win.MOUSEEVENTF_LEFTDOWN, win.MOUSEEVENTF_LEFTUP
	}
	return win.MOUSEEVENTF_RIGHTDOWN, win.MOUSEEVENTF_RIGHTUP
}

func (d *device) Push(ctx context.Context, button platform.Button, _ int) error {
	down, _ := buttonEvents(button)
	return d.send(ctx, win32.Us.Mouse(down, image.Point{}, 0))
}

func (d *device) Lift(ctx context.Context, button platform.Button, _ int) error {
	_, up := buttonEvents(button)
	return d.send(ctx, win32.Us.Mouse(up, image.Point{}, 0))
}

// Turn sends each notch apart, since many apps take any one event for one notch.
func (d *device) Turn(ctx context.Context, notches image.Point) error {
	turns := func(wheel uint32, count int) []win32.Input {
		const notch = 120
		return slices.Repeat([]win32.Input{win32.Us.Mouse(wheel, image.Point{}, notch*cmp.Compare(count, 0))}, max(count, -count))
	}
	return d.send(ctx, append(turns(win.MOUSEEVENTF_WHEEL, -notches.Y), turns(win.MOUSEEVENTF_HWHEEL, notches.X)...)...)
}

func (d *device) Strike(ctx context.Context, chord platform.Chord) error {
	layout := contentOf(win32.Foreground()).Layout()
	pressed, ok := keys.Keyboard{Find: layout.Find, HasCapsLock: win.GetKeyState(win.VK_CAPITAL)&1 != 0}.For(chord)
	if !ok && len(chord) == 1 {
		return d.Write(ctx, []rune(chord.Key()))
	} else if !ok {
		return hands.NotSent(fault.New(fault.Unsupported, "the keyboard's layout has no key for %q", chord.Key()))
	}
	return d.send(ctx, around(layout, pressed)...)
}

func (d *device) ClickHolding(ctx context.Context, modifiers platform.Chord, button platform.Button, _ int) error {
	layout := contentOf(win32.Foreground()).Layout()
	held, ok := keys.Keyboard{Find: layout.Find}.For(modifiers)
	if !ok {
		return hands.NotSent(fault.New(fault.Unsupported, "the keyboard's layout has no keys for %q", modifiers))
	}
	down, up := buttonEvents(button)
	return d.send(ctx, around(layout, held, win32.Us.Mouse(down, image.Point{}, 0), win32.Us.Mouse(up, image.Point{}, 0))...)
}

// around returns the events that press keys before some others, and release them afterwards.
func around(layout win32.Layout, pressed []keys.Key, others ...win32.Input) []win32.Input {
	events := make([]win32.Input, 2*len(pressed))
	for i, key := range pressed {
		var flags uint32
		if key.IsExtended {
			flags = win.KEYEVENTF_EXTENDEDKEY
		}
		scan := layout.ScanCode(key.Virtual)
		events[i], events[len(events)-1-i] = win32.Us.Key(flags, key.Virtual, scan), win32.Us.Key(flags|win.KEYEVENTF_KEYUP, key.Virtual, scan)
	}
	return slices.Insert(events, len(pressed), others...)
}

// Write sends the characters themselves, which no layout, Caps Lock or input method changes.
func (d *device) Write(ctx context.Context, text []rune) error {
	var events []win32.Input
	for _, unit := range utf16.Encode(text) {
		events = append(events, win32.Us.Key(win.KEYEVENTF_UNICODE, 0, unit), win32.Us.Key(win.KEYEVENTF_UNICODE|win.KEYEVENTF_KEYUP, 0, unit))
	}
	err := d.send(ctx, events...)
	if win32.Foreground().Focus().Class() == slowClass {
		_ = hands.Pause(ctx, slowPace) // the next character sees a cancellation
	}
	return err
}
