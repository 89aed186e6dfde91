//go:build linux

package x11

import (
	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
)

// Rest implements [platform.Hold].
func (h *hold) Rest() {
	if h.mindsClipboard() {
		h.clipboard.Leave()
	}
	h.hasRested.Store(true)
	h.d.x.SetProperty(h.token, restProperty, xproto.AtomString, []byte("yes"))
	_ = h.d.x.Flush() // a display that is gone is held by nobody
}

// Wake implements [platform.Hold].
func (h *hold) Wake() error {
	return h.d.x.Exclusively(func() error {
		xproto.DeleteProperty(h.d.x.Conn, h.token, h.d.x.Atom(restProperty))
		return h.checkOwner()
	})
}

func (h *hold) mindsClipboard() bool { return h.clipboard != nil && !h.hasRested.Load() }

func (d *Desktop) isResting(token xproto.Window) bool {
	return d.x.Property(token, restProperty).Text() != ""
}

// handleTakeover ends a resting hold before it can take the next run's Esc for the person's.
func (d *Desktop) handleTakeover(e xproto.SelectionClearEvent) {
	if h := d.hold.Load(); h != nil && h.token == e.Owner && h.hasRested.Load() {
		h.stop(fault.New(fault.Busy, "another run has taken the desktop"))
	}
}
