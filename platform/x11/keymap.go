//go:build linux

package x11

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/x11/internal/xconn"
)

const noSymbol xproto.Keysym = 0

var keysyms = map[platform.Key]xproto.Keysym{
	"shift": 0xffe1, "shift_r": 0xffe2, "ctrl": 0xffe3, "ctrl_r": 0xffe4, "alt": 0xffe9, "alt_r": 0xffea,
	"super": 0xffeb, "super_r": 0xffec, "altgr": 0xfe03,
	"backspace": 0xff08, "tab": 0xff09, "\t": 0xff09, "enter": 0xff0d, "\n": 0xff0d, "escape": 0xff1b,
	"delete": 0xffff, "insert": 0xff63, "home": 0xff50, "end": 0xff57, "pageup": 0xff55, "pagedown": 0xff56,
	"left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54,
	"menu": 0xff67, "print": 0xff61, "pause": 0xff13, "capslock": 0xffe5, "numlock": 0xff7f, "scrolllock": 0xff14,
	"kp_enter": 0xff8d, "kp_multiply": 0xffaa, "kp_add": 0xffab, "kp_subtract": 0xffad,
	"kp_decimal": 0xffae, "kp_divide": 0xffaf, "kp_equal": 0xffbd,
}

func keysymOf(key platform.Key) xproto.Keysym {
	const keypad0, f1, unicodeBase = 0xffb0, 0xffbe, 0x01000000
	if sym, ok := keysyms[key]; ok {
		return sym
	}
	if r, size := utf8.DecodeRuneInString(string(key)); size == len(key) {
		if r <= 0xff {
			return xproto.Keysym(r)
		}
		return xproto.Keysym(unicodeBase + r)
	}
	if digit, ok := strings.CutPrefix(string(key), "kp_"); ok {
		return keypad0 + xproto.Keysym(digit[0]-'0')
	}
	n, _ := strconv.Atoi(string(key[1:]))
	return f1 + xproto.Keysym(n-1)
}

// A keymap says which keys to hold for a symbol, in the first layout.
type keymap struct {
	keysFor map[xproto.Keysym][]xproto.Keycode
	// spare holds the keycodes that mean nothing, and can be bound to anything.
	spare []xproto.Keycode
	// escapes holds every key that is Esc, as Caps Lock may be too.
	escapes []xproto.Keycode
}

func readKeymap(x *xconn.Conn) (keymap, error) {
	first, count := x.Setup.MinKeycode, int(x.Setup.MaxKeycode-x.Setup.MinKeycode)+1
	reply, err := xproto.GetKeyboardMapping(x.Conn, first, byte(count)).Reply()
	if err != nil {
		return keymap{}, err
	}
	m := keymap{keysFor: map[xproto.Keysym][]xproto.Keycode{}}
	rows := slices.Collect(slices.Chunk(reply.Keysyms, int(reply.KeysymsPerKeycode)))
	for i, row := range rows {
		code := first + xproto.Keycode(i)
		if row[0] == keysyms["escape"] {
			m.escapes = append(m.escapes, code)
		}
		if slices.Max(row) == noSymbol && code > 8 { // toolkits take keycode 8 for "none"
			m.spare = append(m.spare, code)
		} else if m.keysFor[row[0]] == nil {
			m.keysFor[row[0]] = []xproto.Keycode{code}
		}
	}
	shift := m.keysFor[keysyms["shift"]]
	for i, row := range slices.Backward(rows) {
		if shift != nil && len(row) > 1 && !isKeypad(row[1]) && !m.isMainKey(row[1]) {
			m.keysFor[row[1]] = []xproto.Keycode{shift[0], first + xproto.Keycode(i)}
		}
	}
	return m, nil
}

// isMainKey reports whether a symbol needs no Shift on a key that every keyboard
// has. Browsers ignore the exotic ones, such as the keypad's parentheses.
func (m keymap) isMainKey(sym xproto.Keysym) bool {
	const lastOrdinaryKeycode = 135
	keys := m.keysFor[sym]
	return len(keys) == 1 && (keys[0] <= lastOrdinaryKeycode || sym > 0xff)
}

// isKeypad reports whether a symbol's level depends on Num Lock.
func isKeypad(sym xproto.Keysym) bool { return 0xff80 <= sym && sym <= 0xffbd }

// bindKey gives both levels the same symbol, so that a capital stays one.
func bindKey(x *xconn.Conn, code xproto.Keycode, sym xproto.Keysym) {
	xproto.ChangeKeyboardMapping(x.Conn, 1, code, 2, []xproto.Keysym{sym, sym})
}
