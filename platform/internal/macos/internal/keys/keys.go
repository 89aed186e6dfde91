// Package keys turns a chord into the events of a Mac's keyboard.
//
// A [Keyboard] knows where the current layout has each character, and [Keyboard.Chord] gives the events.
package keys

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

// Escape is the code of that key.
const Escape = 0x35

// A key is a place on the keyboard, with the flags that its events carry.
type key struct {
	code  uint16
	flags native.Flags
}

// modifiers have the low bit that says which side is down, which Qt and Java go by.
var modifiers = map[platform.Key]key{
	"ctrl": {0x3B, native.Control | 0x1}, "ctrl_r": {0x3E, native.Control | 0x2000},
	"shift": {0x38, native.Shift | 0x2}, "shift_r": {0x3C, native.Shift | 0x4},
	"super": {0x37, native.Command | 0x8}, "super_r": {0x36, native.Command | 0x10},
	"alt": {0x3A, native.Option | 0x20}, "alt_r": {0x3D, native.Option | 0x40}, "altgr": {0x3D, native.Option | 0x40},
}

// named has the keys that are in the same place on every layout.
var named = func() map[platform.Key]key {
	const fn, pad = native.Function, native.NumericPad
	keys := map[platform.Key]key{
		"enter": {0x24, 0}, "tab": {0x30, 0}, " ": {0x31, 0}, "backspace": {0x33, 0}, "escape": {Escape, 0},
		"home": {0x73, fn}, "pageup": {0x74, fn}, "delete": {0x75, fn}, "end": {0x77, fn}, "pagedown": {0x79, fn},
		"left": {0x7B, fn | pad}, "right": {0x7C, fn | pad}, "down": {0x7D, fn | pad}, "up": {0x7E, fn | pad},
		"kp_decimal": {0x41, pad}, "kp_multiply": {0x43, pad}, "kp_add": {0x45, pad}, "kp_divide": {0x4B, pad},
		"kp_enter": {0x4C, pad}, "kp_subtract": {0x4E, pad}, "kp_equal": {0x51, pad},
	}
	for i, code := range []uint16{0x52, 0x53, 0x54, 0x55, 0x56, 0x57, 0x58, 0x59, 0x5B, 0x5C} {
		keys[platform.Key("kp_"+strconv.Itoa(i))] = key{code, pad}
	}
	for i, code := range []uint16{0x7A, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6D, 0x67, 0x6F, 0x69, 0x6B, 0x71, 0x6A, 0x40, 0x4F, 0x50, 0x5A} {
		keys[platform.Key("f"+strconv.Itoa(i+1))] = key{code, fn}
	}
	return keys
}()

// Name returns the key with a code, if that is the same on every layout, or "".
func Name(code int) platform.Key {
	for name, k := range named {
		if int(k.code) == code {
			return name
		}
	}
	return ""
}

// Typing returns the events that type a character on any layout. They carry the character itself.
func Typing(character rune) []quartz.Key {
	down := quartz.Key{Down: true, Character: character}
	if character == ' ' {
		down.Code = named[" "].code // by which it presses a button
	}
	up := down
	up.Down = false
	return []quartz.Key{down, up}
}

// Chord returns the events that press a chord, and then release it.
func (k *Keyboard) Chord(ctx context.Context, chord platform.Chord) ([]quartz.Key, error) {
	var held []key
	for _, name := range chord {
		if modifier, ok := modifiers[name]; ok {
			held = append(held, modifier)
		}
	}
	if len(held) == len(chord) {
		return events(held, nil), nil
	}
	name := chord.Key()
	if last, ok := named[name]; ok {
		return events(held, &last), nil
	}
	character, size := utf8.DecodeRuneInString(string(name))
	switch {
	case size < len(name):
		return nil, fault.New(fault.Unsupported, "a Mac has no key %q", name)
	case len(held) == 0:
		return Typing(character), nil
	}
	code, isShifted, ok := k.layout(ctx).find(string(name), chord.Holds("super"))
	if !ok {
		return nil, fault.New(fault.Unsupported, "the keyboard layout has no key for %q", name).WithHint("use the app's menu, or another layout")
	}
	// Where digits need Shift, as in French, shortcuts take them without it. With it, cmd+3 would take a screenshot.
	isDigitShortcut := chord.Holds("super") && unicode.IsDigit(character)
	if isShifted && !chord.Holds("shift") && !isDigitShortcut {
		held = append(held, modifiers["shift"])
	}
	return events(held, &key{code: code}), nil
}

func events(held []key, last *key) []quartz.Key {
	var downs, ups []quartz.Key
	var flags native.Flags
	if last != nil {
		held = append(held, *last)
	}
	for _, k := range held {
		ups = append(ups, quartz.Key{Code: k.code, Flags: flags})
		flags |= k.flags
		downs = append(downs, quartz.Key{Code: k.code, Down: true, Flags: flags})
	}
	slices.Reverse(ups)
	return append(downs, ups...)
}

// A layout has what each key from code 0 on types, under each of the modifiers that choose a character for a shortcut.
type layout struct {
	Plain, Shift, Command []string
}

// american is the place of each letter and sign. Codes 10, 36, 48 and 49 are other keys.
const american = "asdfhgzxcv\x00bqweryt123465=97-80]ou[ip\x00lj'k;\\,/nm.\x00\x00`"

// find goes by the Command layer where there is one: Russian has its Latin letters there, and one Dvorak has QWERTY.
func (l layout) find(character string, withCommand bool) (code uint16, isShifted, ok bool) {
	layers := [][]string{l.Plain, l.Command}
	if withCommand {
		slices.Reverse(layers)
	}
	if !slices.Contains(slices.Concat(layers...), "a") && slices.ContainsFunc(l.Plain, func(s string) bool { return s != "" }) {
		layers = append(layers, strings.Split(american, "")) // where the system has the shortcuts of another script
	}
	for _, layer := range layers {
		if i := slices.Index(layer, character); i >= 0 {
			return uint16(i), false, true
		}
	}
	i := slices.Index(l.Shift, character)
	return uint16(max(i, 0)), true, i >= 0
}
