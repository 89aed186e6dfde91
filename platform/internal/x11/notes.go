//go:build linux

package x11

import (
	"strings"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// A note is a property of the root window.
func (d *Desktop) noteAtom(name string) xproto.Atom {
	return d.x.Atom("_RUN_TASK_NOTE_" + strings.ToUpper(name))
}

// Note implements [platform.Seat].
func (d *Desktop) Note(name string) ([]byte, error) {
	reply, err := xproto.GetProperty(d.x.Conn, false, d.x.Root, d.noteAtom(name), xproto.AtomAny, 0, platform.MaxNote/4).Reply()
	if err != nil || len(reply.Value) == 0 {
		return nil, d.gone(err)
	}
	return reply.Value, nil
}

// SetNote implements [platform.Seat].
func (d *Desktop) SetNote(name string, data []byte) error {
	if len(data) > platform.MaxNote {
		return fault.New(fault.Desktop, "a note on the desktop is limited to %d bytes", platform.MaxNote)
	}
	return d.gone(xproto.ChangePropertyChecked(d.x.Conn, xproto.PropModeReplace, d.x.Root, d.noteAtom(name), xproto.AtomString, 8, uint32(len(data)), data).Check())
}
