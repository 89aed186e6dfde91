package xconn

import (
	"errors"

	"github.com/jezek/xgb"
)

const (
	xkbName           = "XKEYBOARD"
	xkbUseExtension   = 0
	xkbGetState       = 4
	xkbLatchLockState = 5
	xkbCoreKeyboard   = 0x100
)

// Locks is what the keyboard has locked: modifiers such as Caps Lock, and one of its layouts.
type Locks struct{ Modifiers, Layout byte }

// EnableXKB must be called before Locks and SetLocks.
func (c *Conn) EnableXKB() error {
	if _, ok := c.Extension(xkbName); !ok {
		return errors.New("it lacks the XKEYBOARD extension")
	}
	_, err := c.xkbRequest(xkbUseExtension, true, 1, 0, 0, 0).Reply()
	return err
}

// Locks returns what is locked now.
func (c *Conn) Locks() (Locks, error) {
	reply, err := c.xkbRequest(xkbGetState, true, 0, xkbCoreKeyboard>>8, 0, 0).Reply()
	if err != nil {
		return Locks{}, err
	}
	return Locks{Modifiers: reply[11], Layout: reply[13]}, nil
}

// SetLocks locks exactly these.
func (c *Conn) SetLocks(l Locks) {
	const allModifiers, setLayout = 0xff, 1
	c.xkbRequest(xkbLatchLockState, false,
		0, xkbCoreKeyboard>>8, allModifiers, l.Modifiers, setLayout, l.Layout, 0, 0, 0, 0, 0, 0)
}

func (c *Conn) xkbRequest(opcode byte, hasReply bool, body ...byte) *xgb.Cookie {
	c.ExtLock.RLock()
	request := append([]byte{c.Extensions[xkbName], opcode, 0, 0}, body...)
	c.ExtLock.RUnlock()
	xgb.Put16(request[2:], uint16(len(request)/4))
	cookie := c.NewCookie(hasReply, hasReply)
	c.NewRequest(request, cookie)
	return cookie
}
