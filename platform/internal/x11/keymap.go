//go:build linux

package x11

import (
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/keysym"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const noSymbol xproto.Keysym = 0

func keysymOf(key platform.Key) xproto.Keysym { return xproto.Keysym(keysym.Of(key)) }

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
		if row[0] == keysymOf("escape") {
			m.escapes = append(m.escapes, code)
		}
		if slices.Max(row) == noSymbol && code > 8 { // toolkits take keycode 8 for "none"
			m.spare = append(m.spare, code)
		} else if m.keysFor[row[0]] == nil {
			m.keysFor[row[0]] = []xproto.Keycode{code}
		}
	}
	shift := m.keysFor[keysymOf("shift")]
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
