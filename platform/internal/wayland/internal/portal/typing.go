//go:build linux

package portal

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/ime"
	"github.com/runtask/runtask/platform/internal/keysym"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xkb"
)

const (
	// echoTimeout ends the wait for a key to show in a field, which may have dropped it on purpose.
	echoTimeout = time.Second
	// longTransit is given to earlier input, of which no echo tells, before a field is read.
	longTransit = 100 * time.Millisecond

	layoutHint = "keep one input source that has it in the desktop's keyboard settings, or add --headless to use a private desktop"
)

// typing is how one text goes in. What the layout has goes as keys, and the rest is put at the caret through the tree.
type typing struct {
	keymap xkb.Keymap
	field  *atspi.Field // nil if the app tells of none
	// overtakers counts the characters yet to go that would overtake a key on its way: by the tree, or with their Shift.
	overtakers int
	// doubtsCase is set until a letter has shown that Caps Lock is off.
	doubtsCase bool
}

// Type implements [platform.Input].
func (d *Desktop) Type(ctx context.Context, w platform.Window, text string) error {
	if resume := ime.Suspend(ctx, d.config.Env); resume != nil {
		defer resume()
	}
	return d.hands.Type(ctx, w, text)
}

// plan fails unless there is a way in for every character.
func (d *device) plan(ctx context.Context, w platform.Window, text string) (t typing, err error) {
	if t.keymap, err = d.readKeymap(ctx); err != nil {
		return t, err
	}
	t.doubtsCase = strings.ContainsFunc(text, func(r rune) bool { return hasCase(r) && !t.lacks(r) })
	if t.doubtsCase && isCapsLockLit() {
		return t, errCapsLock("Caps Lock is on")
	}
	lacking := slices.DeleteFunc([]rune(text), func(r rune) bool { return !t.lacks(r) })
	t.overtakers = len(slices.DeleteFunc([]rune(text), func(r rune) bool { return !t.lacks(r) && !t.shifts(r) }))
	if t.overtakers == 0 && !t.doubtsCase {
		return t, nil
	}
	if err := d.awaitTransit(ctx, longTransit); err != nil {
		return t, err
	}
	switch t.field = d.bus.FocusedField(ctx, w); {
	case len(lacking) == 0:
	case t.field == nil || !t.field.TakesText:
		return t, fault.New(fault.Unsupported, "cannot type %q: not every keyboard layout of this desktop has it, and what has the focus takes only keys", lacking[0]).
			WithHint(layoutHint)
	case !t.field.Multiline && strings.ContainsAny(text[:strings.LastIndexFunc(text, t.lacks)], "\t\n"):
		return t, fault.New(fault.Unsupported, "cannot type %q after a Tab or an Enter on this desktop: type into each field by itself", lacking[len(lacking)-1])
	}
	return t, ctx.Err()
}

func (t *typing) lacks(r rune) bool { return !t.keymap.Has(keysym.Of(platform.Key(r))) }

func (t *typing) shifts(r rune) bool { return t.keymap.IsShifted(keysym.Of(platform.Key(r))) }

func hasCase(r rune) bool { return unicode.SimpleFold(r) != r }

// isCapsLockLit looks at the keyboard's lamp, since only the app that has the keyboard is told.
func isCapsLockLit() bool {
	lamps, _ := filepath.Glob("/sys/class/leds/*::capslock/brightness")
	return slices.ContainsFunc(lamps, func(lamp string) bool {
		brightness, _ := os.ReadFile(lamp)
		return strings.Trim(string(brightness), "0\n") != ""
	})
}

func errCapsLock(what string) error {
	return fault.New(fault.Unsupported, "%s", what).WithHint("switch Caps Lock off")
}

func (d *device) Write(ctx context.Context, text []rune) (err error) {
	t := &d.typing
	for _, r := range text {
		if t.lacks(r) {
			err = d.insert(ctx, r)
		} else {
			err = d.sendEchoed(ctx, stroke{keys: []key{symbolKey(platform.Key(r))}, isShifted: t.shifts(r), character: r})
		}
		if err != nil {
			return err
		}
		if t.lacks(r) || t.shifts(r) {
			t.overtakers--
		}
	}
	return nil
}

func (d *device) insert(ctx context.Context, r rune) error {
	t := &d.typing
	if _, err := d.consent.given(); err != nil { // the tree needs no consent, but typing does
		return hands.NotSent(err)
	}
	if t.field.Caret(context.WithoutCancel(ctx)).IsLost {
		return hands.NotSent(fault.New(fault.FocusFailed, "the field lost the focus before %q", r))
	}
	if !t.field.Insert(ctx, string(r)) {
		return fault.New(fault.Unsupported, "the field did not take %q", r)
	}
	return nil
}

// sendEchoed sends a stroke, and waits until the field shows it, if anything hangs on that.
func (d *device) sendEchoed(ctx context.Context, k stroke) error {
	t := &d.typing
	provesCase := t.doubtsCase && hasCase(k.character)
	before := atspi.Caret{IsLost: true}
	if t.field != nil && (t.overtakers > 0 || provesCase) {
		ctx = context.WithoutCancel(ctx) // the key counts as typed
		before = t.field.Caret(ctx)
	}
	if before.IsLost {
		return d.sendUnechoed(ctx, k)
	}
	wasLate := false
	if err := d.sendKeys(ctx, k, func(held context.Context) {
		wasLate = !t.awaitCaret(held, func(now atspi.Caret) bool { return now != before })
	}); err != nil {
		return err
	}
	t.doubtsCase = t.doubtsCase && !provesCase
	ctx, cancel := context.WithTimeout(ctx, echoTimeout)
	defer cancel()
	var typed rune // in place of the character
	t.awaitCaret(ctx, func(now atspi.Caret) bool {
		if now == before {
			return false
		}
		if typed = now.Behind; now.IsLost || k.character == 0 || typed == k.character {
			typed = 0
		}
		return typed == 0 || provesCase && strings.EqualFold(string(typed), string(k.character))
	})
	switch {
	case typed == 0:
	case wasLate:
		return fault.New(fault.AppHung, "the desktop was too slow to take a key: %q was typed for %q", typed, k.character)
	case provesCase && strings.EqualFold(string(typed), string(k.character)):
		return errCapsLock("Caps Lock seems to be on: " + string(typed) + " was typed for " + string(k.character))
	}
	return nil // a field may change or drop a key on purpose
}

// sendUnechoed goes by time, where no field tells that a key has arrived.
func (d *device) sendUnechoed(ctx context.Context, k stroke) error {
	if k.isShifted {
		if err := d.awaitTransit(ctx, holdTime); err != nil {
			return hands.NotSent(err)
		}
	}
	return d.sendKeys(ctx, k, d.awaitHandling)
}

// awaitCaret reports whether the caret came to fit in time. It asks, since a tree sends events only to a screen reader.
func (t *typing) awaitCaret(ctx context.Context, fits func(atspi.Caret) bool) bool {
	for hands.Pause(ctx, transit/2) == nil {
		if now := t.field.Caret(ctx); ctx.Err() == nil && fits(now) {
			return true
		}
	}
	return false
}
