// Package keymap is the layout of a keyboard that is ours alone, and so can type any character.
//
// It is an American keyboard, since apps such as Chromium also go by which key was struck. Other characters
// take places on its third and fourth levels as they are needed. Ask [Keymap.Learn] before [Keymap.Strokes].
package keymap

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/keysym"
)

// The masks of the modifiers.
const (
	shift, control, alt, super, altGr = 1 << 0, 1 << 2, 1 << 3, 1 << 6, 1 << 7
)

var modifiers = map[platform.Key]uint32{
	"shift": shift, "shift_r": shift, "ctrl": control, "ctrl_r": control, "alt": alt, "alt_r": alt,
	"super": super, "super_r": super, "altgr": altGr,
}

// rows are the keys that type, by the kernel's number for the first in each.
var rows = []struct {
	first          int
	plain, shifted string
}{
	{2, "1234567890-=", "!@#$%^&*()_+"}, {16, "qwertyuiop[]", "QWERTYUIOP{}"},
	{30, "asdfghjkl;'`", `ASDFGHJKL:"~`}, {43, `\zxcvbnm,./`, "|ZXCVBNM<>?"},
}

// named are the other keys. A keyboard has one right Alt key, so AltGr takes the number of the key beside the left Shift.
var named = map[platform.Key]int{
	"escape": 1, "backspace": 14, "tab": 15, "enter": 28, " ": 57, "capslock": 58, "numlock": 69, "scrolllock": 70,
	"ctrl": 29, "shift": 42, "shift_r": 54, "alt": 56, "altgr": 86, "ctrl_r": 97, "alt_r": 100, "super": 125, "super_r": 126,
	"print": 99, "home": 102, "up": 103, "pageup": 104, "left": 105, "right": 106, "end": 107, "down": 108, "pagedown": 109,
	"insert": 110, "delete": 111, "pause": 119, "menu": 127,
	"kp_7": 71, "kp_8": 72, "kp_9": 73, "kp_4": 75, "kp_5": 76, "kp_6": 77, "kp_1": 79, "kp_2": 80, "kp_3": 81, "kp_0": 82,
	"kp_multiply": 55, "kp_subtract": 74, "kp_add": 78, "kp_decimal": 83, "kp_enter": 96, "kp_divide": 98, "kp_equal": 117,
	"f1": 59, "f2": 60, "f3": 61, "f4": 62, "f5": 63, "f6": 64, "f7": 65, "f8": 66, "f9": 67, "f10": 68, "f11": 87, "f12": 88,
	"f13": 183, "f14": 184, "f15": 185, "f16": 186, "f17": 187, "f18": 188, "f19": 189, "f20": 190, "f21": 191, "f22": 192, "f23": 193, "f24": 194,
}

// A place is a key, and the modifiers that choose one of its symbols.
type place struct {
	code  int
	level uint32
}

// A Keymap is the fixed keys, and the characters that have been learnt.
type Keymap struct {
	// Name is its layout's, and no other keymap's.
	Name string

	fixed, learnt map[platform.Key]place
	spare         []place
}

// New returns a keymap that has learnt nothing.
func New() *Keymap {
	k := &Keymap{Name: "run-task " + rand.Text()[:6], fixed: map[platform.Key]place{}, learnt: map[platform.Key]place{}}
	for key, code := range named {
		k.fixed[key] = place{code, 0}
	}
	for _, row := range rows {
		for i := range len(row.plain) {
			code := row.first + i
			k.fixed[platform.Key(row.plain[i:i+1])], k.fixed[platform.Key(row.shifted[i:i+1])] = place{code, 0}, place{code, shift}
			k.spare = append(k.spare, place{code, altGr}, place{code, altGr | shift})
		}
	}
	return k
}

// Knows reports whether a key has a place.
func (k *Keymap) Knows(key platform.Key) bool { return k.placeOf(key) != place{} }

func (k *Keymap) placeOf(key platform.Key) place { return cmp.Or(k.fixed[key], k.learnt[key]) }

// IsFull reports whether the next Learn must first forget all that was learnt.
func (k *Keymap) IsFull() bool { return len(k.learnt) == len(k.spare) }

// Learn gives places to characters in turn: to the first always, and to the rest for as long as there is room.
func (k *Keymap) Learn(first platform.Key, rest ...platform.Key) {
	if k.IsFull() {
		clear(k.learnt)
	}
	for _, key := range slices.Concat([]platform.Key{first}, rest) {
		if !k.Knows(key) && !k.IsFull() {
			k.learnt[key] = k.spare[len(k.learnt)]
		}
	}
}

// A Stroke is a key that goes down or up, by the kernel's number for it, and the modifiers that hold from then on.
// With no key, only they change.
type Stroke struct {
	Code      int
	IsDown    bool
	Modifiers uint32
}

// Strokes presses and releases a chord of known keys.
func (k *Keymap) Strokes(chord platform.Chord) []Stroke {
	var downs, ups []Stroke
	var held uint32
	for _, key := range chord {
		p := k.placeOf(key)
		if held|p.level != held {
			downs, ups = append(downs, Stroke{Modifiers: held | p.level}), append(ups, Stroke{Modifiers: held})
			held |= p.level
		}
		downs, ups = append(downs, Stroke{p.code, true, held | modifiers[key]}), append(ups, Stroke{p.code, false, held})
		held |= modifiers[key]
	}
	slices.Reverse(ups)
	return append(downs, ups...)
}

// Twitch returns strokes that mean nothing to any app: of no key, and a modifier that no key has.
func Twitch() []Stroke {
	const mod3 = 1 << 5
	return []Stroke{{Modifiers: mod3}, {}}
}

// xkb has the layout's own types and modifiers, so that the compositor needs no file to read it. XWayland wants its one action and light.
const xkb = `xkb_keymap {
xkb_keycodes "run-task" { minimum = 8; maximum = 255; indicator 1 = "Caps Lock";
%s};
xkb_types "run-task" {
	virtual_modifiers Alt = Mod1, Super = Mod4, LevelThree = Mod5;
	type "ONE_LEVEL" { modifiers = none; };
	type "TWO_LEVEL" { modifiers = Shift; map[Shift] = 2; };
	type "FOUR_LEVEL" { modifiers = Shift+Mod5; map[Shift] = 2; map[Mod5] = 3; map[Shift+Mod5] = 4; };
};
xkb_compatibility "run-task" { interpret Any+AnyOf(all) { action = SetMods(modifiers = modMapMods); }; };
xkb_symbols "run-task" { name[1] = %q;
%s	modifier_map Shift { Shift_L, Shift_R }; modifier_map Control { Control_L, Control_R }; modifier_map Mod1 { Alt_L, Alt_R };
	modifier_map Mod4 { Super_L, Super_R }; modifier_map Mod5 { ISO_Level3_Shift };
};
};
`

// XKB returns the keymap as a compositor takes it.
func (k *Keymap) XKB() string {
	const xkbOffset, backTab = 8, "ISO_Left_Tab"
	levels := []uint32{0, shift, altGr, altGr | shift}
	symbols := map[int][]string{}
	for _, places := range []map[platform.Key]place{k.fixed, k.learnt} {
		for key, p := range places {
			if named[key] != 0 {
				symbols[p.code] = make([]string, 1)
			} else if symbols[p.code] == nil {
				symbols[p.code] = slices.Repeat([]string{"NoSymbol"}, len(levels))
			}
			symbols[p.code][slices.Index(levels, p.level)] = fmt.Sprintf("%#x", keysym.Of(key))
		}
	}
	symbols[named["tab"]] = append(symbols[named["tab"]], backTab)
	var codes, keys strings.Builder
	for _, code := range slices.Sorted(maps.Keys(symbols)) {
		kind := map[int]string{1: "ONE_LEVEL", 2: "TWO_LEVEL", 4: "FOUR_LEVEL"}[len(symbols[code])]
		fmt.Fprintf(&codes, "\t<K%d> = %d;\n", code, code+xkbOffset)
		fmt.Fprintf(&keys, "\tkey <K%d> { type = %q, [ %s ] };\n", code, kind, strings.Join(symbols[code], ", "))
	}
	return fmt.Sprintf(xkb, &codes, k.Name, &keys)
}
