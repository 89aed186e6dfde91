//go:build linux

package x11

import (
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

// A watcher turns XDamage and the root's events into "something changed".
// It watches windows, not the root: our own terminal paints all the time, and
// under a compositor the root's damage says nothing of who painted.
type watcher struct {
	x           *xconn.Conn
	damageEvent byte
	// overlooked is the request that last moved the overlay. What that uncovers is reported as damage.
	overlooked *uint16

	mu      sync.Mutex
	watched map[xproto.Window]uint16 // the request that began each watch
	specks  []image.Rectangle        // the last few tiny areas that were painted
	changed chan struct{}
	// made is when each program, known by the base of its ids, last made a window, and which.
	made map[uint32]birth
}

type birth struct {
	window xproto.Window
	at     time.Time
}

func newWatcher(x *xconn.Conn) (*watcher, error) {
	firstEvent, ok := x.Extension("DAMAGE")
	if !ok {
		return nil, errors.New("it lacks the DAMAGE extension")
	}
	if _, err := damage.QueryVersion(x.Conn, 1, 1).Reply(); err != nil {
		return nil, err
	}
	// Qt answers a ping only to those who listen for StructureNotify.
	const events = xproto.EventMaskSubstructureNotify | xproto.EventMaskStructureNotify | xproto.EventMaskPropertyChange
	xproto.ChangeWindowAttributes(x.Conn, x.Root, xproto.CwEventMask, []uint32{events})
	return &watcher{
		x: x, damageEvent: firstEvent + damage.Notify,
		watched: map[xproto.Window]uint16{}, changed: make(chan struct{}), made: map[uint32]birth{},
	}, nil
}

// NextChange implements [platform.Screen].
func (d *Desktop) NextChange(windows ...platform.Window) <-chan struct{} {
	d.watcher.mu.Lock()
	defer d.watcher.mu.Unlock()
	for _, w := range windows {
		d.watcher.watch(xproto.Window(w.ID))
	}
	return d.watcher.changed
}

func (d *Desktop) handleEvents() {
	for {
		event, err := d.x.WaitForEvent()
		switch event := event.(type) {
		case nil:
			if err == nil { // the connection is closed; errors are of windows that went away
				d.watcher.handle(xproto.UnmapNotifyEvent{})
				return
			}
		case xproto.ClientMessageEvent:
			d.pinger.handle(event)
			d.handleStop(event)
		case xproto.CreateNotifyEvent:
			d.pinger.forget(event.Window) // its id may be that of a window which died with a ping unanswered
			d.watcher.handle(event)
		case xproto.SelectionClearEvent:
			d.handleTakeover(event)
		default:
			if window, request := subjectOf(event); d.overlay.Owns(window) {
				d.watcher.overlooked = &request
			} else {
				d.watcher.handle(event)
			}
		}
	}
}

// subjectOf returns the window that opened, closed or moved, or 0, and our last request at the time.
func subjectOf(event any) (window xproto.Window, request uint16) {
	switch event := event.(type) {
	case xproto.MapNotifyEvent:
		return event.Window, event.Sequence
	case xproto.UnmapNotifyEvent:
		return event.Window, event.Sequence
	case xproto.ConfigureNotifyEvent:
		return event.Window, event.Sequence
	}
	return 0, 0
}

func (w *watcher) handle(event any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := false
	switch event := event.(type) {
	case xconn.ExtensionEvent:
		changed = event.Code() == w.damageEvent && w.matters(damage.NotifyEventNew(event).(damage.NotifyEvent))
	case xproto.CreateNotifyEvent:
		if !event.OverrideRedirect {
			w.made[w.programOf(event.Window)] = birth{event.Window, time.Now()}
		}
	case xproto.MapNotifyEvent:
		w.watch(event.Window)
		changed = true
	case xproto.UnmapNotifyEvent, xproto.ConfigureNotifyEvent:
		changed = true
	case xproto.DestroyNotifyEvent:
		delete(w.watched, event.Window)
	case xproto.PropertyNotifyEvent:
		changed = event.Atom == w.x.Atom("_NET_ACTIVE_WINDOW") || event.Atom == w.x.Atom("_NET_CLIENT_LIST")
	}
	if changed {
		close(w.changed)
		w.changed = make(chan struct{})
	}
}

func (w *watcher) programOf(window xproto.Window) uint32 {
	return uint32(window) &^ w.x.Setup.ResourceIdMask
}

// lastMadeBeside returns when a window's program made another, if that is its newest.
func (w *watcher) lastMadeBeside(window platform.Window) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	if newest := w.made[w.programOf(xproto.Window(window.ID))]; newest.window != xproto.Window(window.ID) {
		return newest.at
	}
	return time.Time{}
}

// watch begins to watch a window. The server ends the watch with the window.
func (w *watcher) watch(window xproto.Window) {
	if _, ok := w.watched[window]; ok {
		return
	}
	id, err := damage.NewDamageId(w.x.Conn)
	if err != nil {
		return
	}
	w.watched[window] = damage.Create(w.x.Conn, id, xproto.Drawable(window), damage.ReportLevelRawRectangles).Sequence
	// This also moves the sequence on, which tells later damage from the first report.
	xproto.ChangeWindowAttributes(w.x.Conn, window, xproto.CwEventMask, []uint32{xproto.EventMaskStructureNotify})
}

// matters is false for the report that opens each watch, for the overlay's wake, and for a blinking caret.
func (w *watcher) matters(e damage.NotifyEvent) bool {
	const caretWidth, speckWidth, speckHeight, specksKept = 3, 12, 48, 4
	area := rect(e.Area.X, e.Area.Y, e.Area.Width, e.Area.Height)
	if w.overlooked != nil && *w.overlooked != e.Sequence {
		w.overlooked = nil // its number will come round again
	}
	switch {
	case e.Sequence == w.watched[xproto.Window(e.Drawable)], w.overlooked != nil:
		return false
	case area.Dx() > speckWidth || area.Dy() > speckHeight:
		return true
	case area.Dx() <= caretWidth || slices.Contains(w.specks, area):
		return false
	}
	w.specks = append(w.specks[max(0, len(w.specks)-specksKept):], area)
	return true
}
