package xconn

import (
	"github.com/jezek/xgb/xproto"
)

// Exclusively runs do while the server serves no other client, so that what do
// finds still holds when it acts. The whole desktop stands still: do must not wait.
func (c *Conn) Exclusively(do func() error) error {
	c.grab.Lock()
	defer c.grab.Unlock()
	xproto.GrabServer(c.Conn)
	defer xproto.UngrabServer(c.Conn)
	return do()
}

// NewHiddenWindow makes a window that is never shown, to own things and get messages.
func (c *Conn) NewHiddenWindow() (xproto.Window, error) {
	w, err := xproto.NewWindowId(c.Conn)
	if err != nil {
		return 0, err
	}
	return w, xproto.CreateWindowChecked(c.Conn, 0, w, c.Root, -1, -1, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil).Check()
}

// KeyboardGrabbed reports whether another client has grabbed the keyboard. It
// asks for a grab on a hidden window, which is always refused, and reads why.
func (c *Conn) KeyboardGrabbed(hidden xproto.Window) bool {
	reply, err := xproto.GrabKeyboard(c.Conn, false, hidden, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	return err == nil && reply.Status == xproto.GrabStatusAlreadyGrabbed
}

// Owner returns the window that owns a selection, or 0.
func (c *Conn) Owner(selection string) (xproto.Window, error) {
	reply, err := xproto.GetSelectionOwner(c.Conn, c.Atom(selection)).Reply()
	if err != nil {
		return 0, err
	}
	return reply.Owner, nil
}
