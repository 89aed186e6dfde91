//go:build linux

package portal

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/keysym"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xkb"
)

const (
	// plugTime is given to the compositor and the apps to take up a seat's first keyboard.
	plugTime = 300 * time.Millisecond
	// holdTime is given to whoever must see a key before its modifiers go up, or the next key comes.
	holdTime = 50 * time.Millisecond
	// longestHold lets go of a key well before it repeats.
	longestHold = 300 * time.Millisecond
)

// A key goes down and up.
type key func(s *share, isDown bool) error

// A stroke is the keys of one chord or character.
//
// GNOME passes a key through IBus, but tells the app of a modifier at once. So a key gets whichever modifiers are down when it
// arrives, and none may go up or down while one is on its way.
type stroke struct {
	keys []key
	// isShifted is set if the compositor adds Shift or AltGr to the last key, for as long as that is down.
	isShifted bool
	// character is what it types, or 0 if that is unknown.
	character rune
}

func symbolKey(name platform.Key) key {
	return func(s *share, isDown bool) error { return s.Keysym(keysym.Of(name), isDown) }
}

// hold has keys down while it does something, and releases them whatever happens.
func hold(s *share, keys []key, meanwhile func() error) error {
	if len(keys) == 0 {
		return meanwhile()
	}
	err := keys[0](s, true)
	if err == nil {
		err = hold(s, keys[1:], meanwhile)
	}
	return cmp.Or(err, keys[0](s, false))
}

func tap(s *share, k key) error { return cmp.Or(k(s, true), k(s, false)) }

// readKeymap returns the keymap as it is now. On a machine without a keyboard there is none until our first key.
func (d *device) readKeymap(ctx context.Context) (xkb.Keymap, error) {
	if _, err := d.consent.need(ctx); err != nil {
		return nil, err
	}
	text, err := fetchKeymap(ctx, d.socket)
	if err == nil && text == "" {
		if err = cmp.Or(d.send(func(s *share) error { return tap(s, symbolKey("shift")) }), hands.Pause(ctx, plugTime)); err == nil {
			text, err = fetchKeymap(ctx, d.socket)
		}
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if text != d.keymapText {
		d.keymap, d.keymapText = xkb.Parse(text), text
	}
	if len(d.keymap) == 0 {
		return nil, fault.New(fault.Desktop, "the compositor does not tell its keyboard layout, so keys could be lost").
			WithHint("add --headless to use a private desktop")
	}
	return d.keymap, nil
}

func (d *device) Strike(ctx context.Context, chord platform.Chord) error {
	keymap, err := d.readKeymap(ctx)
	if err != nil {
		return hands.NotSent(err)
	}
	keys, err := keysFor(chord, keymap)
	if err != nil {
		return hands.NotSent(err)
	}
	return d.sendEchoed(ctx, stroke{keys: keys, isShifted: keymap.IsShifted(keysym.Of(chord[len(chord)-1]))})
}

// ClickHolding waits for the app on each side of the click, since keys and buttons overtake one another.
func (d *device) ClickHolding(ctx context.Context, modifiers platform.Chord, button platform.Button, nth int) error {
	keymap, err := d.readKeymap(ctx)
	if err != nil {
		return hands.NotSent(err)
	}
	keys, err := keysFor(modifiers, keymap)
	if err == nil && nth == 1 {
		err = d.takeAim(ctx)
	}
	if err != nil {
		return hands.NotSent(err)
	}
	d.clicked = d.aimedAt
	return d.send(func(s *share) error {
		return hold(s, keys, func() error {
			d.awaitHandling(ctx)
			if err := cmp.Or(ctx.Err(), d.takeAim(ctx)); err != nil { // that took a while
				return err
			}
			defer d.awaitHandling(ctx)
			return tap(s, func(s *share, isDown bool) error { return s.Button(buttonCodes[button], isDown) })
		})
	})
}

// sendKeys taps the last key of a stroke. The others stay down until the app has handled it, or GNOME would refuse a menu that it opens.
// A shifted key itself stays down while awaitArrival runs.
func (d *device) sendKeys(ctx context.Context, k stroke, awaitArrival func(context.Context)) error {
	modifiers, last := k.keys[:len(k.keys)-1], k.keys[len(k.keys)-1:]
	return d.send(func(s *share) error {
		return hold(s, modifiers, func() error {
			err := hold(s, last, func() error {
				if k.isShifted {
					held, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestHold)
					defer cancel()
					awaitArrival(held)
				}
				return nil
			})
			if len(modifiers) > 0 {
				d.awaitHandling(ctx)
			}
			return err
		})
	})
}

// awaitHandling gives the app two turns: one to take a key, and one to show what that does.
func (d *device) awaitHandling(ctx context.Context) {
	for round := 0; round < 2 && hands.Pause(ctx, holdTime) == nil; round++ {
		d.bus.Responds(ctx, d.shellPID) // which passes no key on while it paints
		d.bus.Responds(ctx, d.aimedAt.PID)
	}
}

// keysFor refuses a chord that the compositor would drop a part of.
func keysFor(chord platform.Chord, keymap xkb.Keymap) (keys []key, err error) {
	isShortcut := slices.ContainsFunc([]platform.Key{"ctrl", "alt", "super"}, chord.Holds)
	for _, name := range chord {
		digit, isKeypad := strings.CutPrefix(string(name), "kp_")
		switch code, hasCode := keymap.Shortcut(keysym.Of(name)); {
		case isKeypad && (len(digit) == 1 || digit == "decimal"):
			return nil, fault.New(fault.Unsupported, "cannot press %s, since Num Lock cannot be seen on this desktop: use the main keys", name)
		case keymap.Has(keysym.Of(name)):
			keys = append(keys, symbolKey(name))
		case isShortcut && hasCode:
			keys = append(keys, func(s *share, isDown bool) error { return s.Keycode(code, isDown) })
		default:
			return nil, fault.New(fault.Unsupported, "cannot press %q: not every keyboard layout of this desktop has that key", name).WithHint(layoutHint)
		}
	}
	return keys, nil
}

// cycleWindows sends keys that are the shell's, and so meant for no window.
func (d *device) cycleWindows(ctx context.Context, times int) error {
	if _, err := d.readKeymap(ctx); err != nil {
		return err
	}
	return d.send(func(s *share) error {
		return hold(s, []key{symbolKey("alt")}, func() (err error) {
			for ; times > 0 && err == nil; times-- {
				// The shell takes the keyboard at the first, and must have it by the next.
				err = cmp.Or(tap(s, symbolKey("escape")), hands.Pause(ctx, holdTime))
			}
			return err
		})
	})
}
