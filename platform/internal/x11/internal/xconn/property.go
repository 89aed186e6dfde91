package xconn

import (
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
)

const maxPropertyWords = 4096

// Atom returns the atom with a name, or 0 if the display is gone.
func (c *Conn) Atom(name string) xproto.Atom {
	if atom, ok := c.atoms.Load(name); ok {
		return atom.(xproto.Atom)
	}
	reply, err := xproto.InternAtom(c.Conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return 0
	}
	c.atoms.Store(name, reply.Atom)
	return reply.Atom
}

// A Property is a request for a window's property, so that many can be under
// way at once. Read it once. A missing property or window reads as empty.
type Property struct{ cookie xproto.GetPropertyCookie }

// Property asks for a property.
func (c *Conn) Property(w xproto.Window, name string) Property {
	return Property{xproto.GetProperty(c.Conn, false, w, c.Atom(name), xproto.AtomAny, 0, maxPropertyWords)}
}

// Bytes returns the raw value.
func (p Property) Bytes() []byte {
	reply, err := p.cookie.Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

// Text returns the value as UTF-8, which old programs write as Latin-1.
func (p Property) Text() string {
	value := p.Bytes()
	if !utf8.Valid(value) {
		value, _ = charmap.ISO8859_1.NewDecoder().Bytes(value)
	}
	return strings.TrimRight(string(value), "\x00")
}

// Numbers returns a list of windows, atoms or cardinals.
func (p Property) Numbers() []uint32 { return decode[uint32](p.Bytes()) }

// Atoms decodes a property's value.
func Atoms(value []byte) []xproto.Atom { return decode[xproto.Atom](value) }

func decode[N ~uint32](value []byte) (numbers []N) {
	for ; len(value) >= 4; value = value[4:] {
		numbers = append(numbers, N(xgb.Get32(value)))
	}
	return numbers
}

// Number returns the first of Numbers, or 0.
func (p Property) Number() uint32 { return append(p.Numbers(), 0)[0] }

// SetProperty sets a property to bytes.
func (c *Conn) SetProperty(w xproto.Window, name string, kind xproto.Atom, value []byte) {
	xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, w, c.Atom(name), kind, 8, uint32(len(value)), value)
}

// SetNumbers sets a property to a list of windows, atoms or cardinals.
func SetNumbers[N ~uint32](c *Conn, w xproto.Window, property, kind xproto.Atom, numbers ...N) {
	value := make([]byte, 4*len(numbers))
	for i, n := range numbers {
		xgb.Put32(value[4*i:], uint32(n))
	}
	xproto.ChangeProperty(c.Conn, xproto.PropModeReplace, w, property, kind, 32, uint32(len(numbers)), value)
}

// SendMessage sends a client message about one window to another.
func (c *Conn) SendMessage(to xproto.Window, mask uint32, about xproto.Window, kind string, data [5]uint32) {
	message := xproto.ClientMessageEvent{
		Format: 32, Window: about, Type: c.Atom(kind), Data: xproto.ClientMessageDataUnionData32New(data[:]),
	}
	xproto.SendEvent(c.Conn, false, to, mask, string(message.Bytes()))
}
