// Package keys turns a chord into the keys of Windows.
package keys

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/runtask/runtask/platform"
)

// A Key is a virtual key. An extended one is the later of two that a keyboard has, such as an arrow that is not the keypad's.
type Key struct {
	Virtual    uint16
	IsExtended bool
}

var (
	shift = Key{Virtual: 0xa0}
	ctrl  = Key{Virtual: 0xa2}
	alt   = Key{Virtual: 0xa4}
)

var named = map[platform.Key]Key{
	"shift": shift, "ctrl": ctrl, "alt": alt, "super": {0x5b, true},
	"shift_r": {0xa1, false}, "ctrl_r": {0xa3, true}, "alt_r": {0xa5, true}, "altgr": {0xa5, true}, "super_r": {0x5c, true},
	"backspace": {0x08, false}, "tab": {0x09, false}, "enter": {0x0d, false}, "escape": {0x1b, false},
	"pageup": {0x21, true}, "pagedown": {0x22, true}, "end": {0x23, true}, "home": {0x24, true},
	"left": {0x25, true}, "up": {0x26, true}, "right": {0x27, true}, "down": {0x28, true},
	"print": {0x2c, true}, "insert": {0x2d, true}, "delete": {0x2e, true}, "menu": {0x5d, true},
	"pause": {0x13, false}, "capslock": {0x14, false}, "numlock": {0x90, true}, "scrolllock": {0x91, false},
	"kp_enter": {0x0d, true}, "kp_multiply": {0x6a, false}, "kp_add": {0x6b, false}, "kp_subtract": {0x6d, false},
	"kp_decimal": {0x6e, false}, "kp_divide": {0x6f, true},
}

// numbered has the key that would have the number 0 in each row.
var numbered = map[string]uint16{"f": 0x6f, "kp_": 0x60}

// A Keyboard is the state in which keys are pressed.
type Keyboard struct {
	// Find is the layout's VkKeyScan: the key for a character in the low byte and its modifiers in the high one, or -1.
	Find        func(character uint16) int16
	HasCapsLock bool
}

// For returns the keys of a chord in the order in which they go down. It is false if the layout has none for its character.
func (k Keyboard) For(chord platform.Chord) (keys []Key, ok bool) {
	for _, name := range chord {
		needed := k.lookUp(name, len(chord) == 1)
		if needed == nil {
			return nil, false
		}
		for _, key := range needed {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys, true
}

func (k Keyboard) lookUp(name platform.Key, isAlone bool) []Key {
	if key, ok := named[name]; ok {
		return []Key{key}
	}
	for row, zero := range numbered {
		digits, isInRow := strings.CutPrefix(string(name), row)
		if n, err := strconv.Atoi(digits); isInRow && err == nil {
			return []Key{{Virtual: zero + uint16(n)}}
		}
	}
	if name == "kp_equal" { // which a PC's keypad lacks
		name = "="
	}
	return k.character([]rune(name)[0], isAlone)
}

func (k Keyboard) character(r rune, isAlone bool) (keys []Key) {
	// A shortcut goes by the key, which keeps its Latin name in a Russian layout, and its digit in a French one.
	if !isAlone && ('a' <= r && r <= 'z' || '0' <= r && r <= '9') {
		return []Key{{Virtual: uint16(unicode.ToUpper(r))}}
	}
	found := k.Find(uint16(r))
	modifiers := found >> 8
	if r > 0xffff || modifiers < 0 || modifiers > 7 {
		return nil
	}
	if isAlone && k.HasCapsLock && unicode.ToUpper(r) != unicode.ToLower(r) {
		modifiers ^= 1
	}
	for bit, modifier := range []Key{shift, ctrl, alt} {
		if modifiers&(1<<bit) != 0 {
			keys = append(keys, modifier)
		}
	}
	return append(keys, Key{Virtual: uint16(found & 0xff)})
}
