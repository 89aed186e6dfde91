package xconn

import "errors"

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
	_, err := c.request(xkbName, xkbUseExtension, true, 1, 0, 0, 0).Reply()
	return err
}

// Locks returns what is locked now.
func (c *Conn) Locks() (Locks, error) {
	reply, err := c.request(xkbName, xkbGetState, true, 0, xkbCoreKeyboard>>8, 0, 0).Reply()
	if err != nil {
		return Locks{}, err
	}
	return Locks{Modifiers: reply[11], Layout: reply[13]}, nil
}

// SetLocks locks exactly these.
func (c *Conn) SetLocks(l Locks) {
	const allModifiers, setLayout = 0xff, 1
	c.request(xkbName, xkbLatchLockState, false,
		0, xkbCoreKeyboard>>8, allModifiers, l.Modifiers, setLayout, l.Layout, 0, 0, 0, 0, 0, 0)
}
