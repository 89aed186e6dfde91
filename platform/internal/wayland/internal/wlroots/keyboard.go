//go:build linux

package wlroots

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/ime"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

const (
	// forgetAfter is given to an X11 app to read its keys, since it looks them up in whichever keymap is the latest by then.
	forgetAfter = 100 * time.Millisecond
	// pasteWithin is how long an app may take to ask for the clipboard, and pasteQuiet how long after that to ask again.
	pasteWithin = 5 * time.Second
	pasteQuiet  = 250 * time.Millisecond
)

// Type implements [platform.Input].
func (d *Desktop) Type(ctx context.Context, w platform.Window, text string) error {
	// echoTime is given to keys that go on to an input method and back.
	const echoTime = 200 * time.Millisecond
	if resume := ime.Suspend(ctx, d.config.Env); resume != nil {
		defer resume()
		defer func() { _ = hands.Pause(ctx, echoTime) }()
	}
	return d.hands.Type(ctx, w, text)
}

func (v *device) Strike(ctx context.Context, chord platform.Chord) error {
	if err := v.learn(ctx, chord.Key()); err != nil {
		return hands.NotSent(err)
	}
	v.pressedAt = time.Now()
	strike := func() error { return v.d.client.Keys(ctx, v.keymap.Strokes(chord)) }
	if escape := v.d.presence.escape.Load(); escape != nil && chord.Key() == "escape" {
		return escape.Ignore(strike)
	}
	return strike()
}

func (v *device) ClickHolding(ctx context.Context, modifiers platform.Chord, button platform.Button, nth int) error {
	err := v.learn(ctx, modifiers.Key())
	if err == nil && nth == 1 {
		err = v.checkUncovered(ctx)
	}
	if err != nil {
		return hands.NotSent(err)
	}
	v.pressedAt = time.Now()
	return v.d.client.ClickWithin(ctx, v.keymap.Strokes(modifiers), *v.at.Load(), buttons[button])
}

func (v *device) Write(ctx context.Context, text []rune) error {
	for _, r := range text {
		var err error
		if v.mustPaste(r) {
			err = v.paste(ctx, string(r))
		} else {
			err = v.Strike(ctx, platform.Chord{platform.Key(r)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mustPaste is true where Chromium would keep only 16 bits of a key's character.
func (v *device) mustPaste(r rune) bool {
	return utf16.RuneLen(r) > 1 && apps.RunsChromium(v.window.PID)
}

// paste puts the clipboard back afterwards, unless that holds a password, or too much.
func (v *device) paste(ctx context.Context, text string) error {
	putBack := v.d.presence.KeepClipboard(ctx)
	if putBack == nil {
		return hands.NotSent(fault.New(fault.Unsupported, "this app takes %q only from the clipboard, whose content could not be put back", text).
			WithHint("copy some plain text first"))
	}
	defer putBack()
	ctx = context.WithoutCancel(ctx) // or the app would get what was put back
	taken, err := v.d.presence.clipboard.Write(ctx, []wlr.Clip{{Type: plainText, Data: []byte(text)}, {Type: passwordHint, Data: []byte("secret")}})
	if err == nil {
		err = v.checkReady(ctx)
	}
	if err != nil {
		return hands.NotSent(err)
	}
	// A clipboard's history may have read it already, so only the app can say that it has had the keys.
	if err := cmp.Or(v.Strike(ctx, platform.Chord{"ctrl", "v"}), v.d.ping(ctx, v.window)); err != nil {
		return err
	}
	select {
	case <-taken:
	case <-time.After(pasteWithin):
		return fault.New(fault.Unsupported, "this app takes %q only from the clipboard, and did not paste it", text)
	}
	for { // it may read more than once, and so may a clipboard's history
		select {
		case <-taken:
		case <-time.After(pasteQuiet):
			return nil
		}
	}
}

// checkReady repeats the checks before a key, since the clipboard's owner may have kept us for seconds.
func (v *device) checkReady(ctx context.Context) error {
	if err := v.d.ping(ctx, v.window); err != nil {
		return err
	}
	focused, err := v.Focused(ctx)
	if err == nil && focused.ID != v.window.ID {
		return fault.New(fault.FocusFailed, "another window took the keyboard")
	}
	return err
}

// keepKeymap gives ours back to our keyboard. Sway 1.7 gives it the person's at a reload, and at any change to their layout.
func (v *device) keepKeymap(ctx context.Context) error {
	if isKept, err := v.d.sway.HasLayout(v.keymap.Name); isKept || err != nil {
		return err
	}
	return v.d.client.SetKeymap(ctx, v.keymap)
}

// learn also takes in the text after a key, since every app of the session reads each new keymap.
func (v *device) learn(ctx context.Context, key platform.Key) error {
	if v.keymap.Knows(key) {
		return v.keepKeymap(ctx)
	}
	if v.keymap.IsFull() {
		if err := hands.Pause(ctx, forgetAfter); err != nil {
			return err
		}
	}
	v.text = v.text[max(0, slices.Index(v.text, key)):]
	v.keymap.Learn(key, slices.DeleteFunc(slices.Clone(v.text), func(k platform.Key) bool { return k == "\n" || k == "\t" })...)
	return v.d.client.SetKeymap(ctx, v.keymap)
}
