// Package keysym has X's numbers for the symbols on keys, which VNC uses too.
package keysym

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/platform"
)

var named = map[platform.Key]uint32{
	"shift": 0xffe1, "shift_r": 0xffe2, "ctrl": 0xffe3, "ctrl_r": 0xffe4, "alt": 0xffe9, "alt_r": 0xffea,
	"super": 0xffeb, "super_r": 0xffec, "altgr": 0xfe03,
	"backspace": 0xff08, "tab": 0xff09, "\t": 0xff09, "enter": 0xff0d, "\n": 0xff0d, "escape": 0xff1b,
	"delete": 0xffff, "insert": 0xff63, "home": 0xff50, "end": 0xff57, "pageup": 0xff55, "pagedown": 0xff56,
	"left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54,
	"menu": 0xff67, "print": 0xff61, "pause": 0xff13, "capslock": 0xffe5, "numlock": 0xff7f, "scrolllock": 0xff14,
	"kp_enter": 0xff8d, "kp_multiply": 0xffaa, "kp_add": 0xffab, "kp_subtract": 0xffad,
	"kp_decimal": 0xffae, "kp_divide": 0xffaf, "kp_equal": 0xffbd,
}

// Of returns the symbol of a key from [platform.ParseChord], or of any character.
func Of(key platform.Key) uint32 {
	const keypad0, f1, unicodeBase = 0xffb0, 0xffbe, 0x01000000
	if sym, ok := named[key]; ok {
		return sym
	}
	if r, size := utf8.DecodeRuneInString(string(key)); size == len(key) {
		if r <= 0xff {
			return uint32(r)
		}
		return uint32(unicodeBase + r)
	}
	if digit, ok := strings.CutPrefix(string(key), "kp_"); ok {
		return keypad0 + uint32(digit[0]-'0')
	}
	n, _ := strconv.Atoi(string(key[1:]))
	return f1 + uint32(n-1)
}
