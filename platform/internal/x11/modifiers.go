//go:build linux

package x11

import (
	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// keycodesOf borrows no spare key, since that would be no modifier.
func (d *Desktop) keycodesOf(modifiers []platform.Key) (codes []xproto.Keycode, err error) {
	if len(modifiers) == 0 {
		return nil, nil
	}
	layout, err := readKeymap(d.x)
	if err != nil {
		return nil, d.gone(err)
	}
	for _, modifier := range modifiers {
		keys := layout.keysFor[keysymOf(modifier)]
		if len(keys) != 1 {
			return nil, fault.New(fault.Unsupported, "the keyboard's layout has no key for %q", modifier)
		}
		codes = append(codes, keys[0])
	}
	return codes, nil
}

// holdKeys leaves keys down until the ledger is settled.
func (g *gesture) holdKeys(codes []xproto.Keycode) {
	if len(codes) > 0 {
		g.ledger.note(func(owed *debts) { owed.Held = codes })
	}
	for _, code := range codes {
		g.push(xproto.KeyPress, byte(code))
	}
}
