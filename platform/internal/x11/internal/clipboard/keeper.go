//go:build linux

// Package clipboard leaves a person's clipboard as they left it, though a run may copy things.
//
// Between [Keeper.Guard] and [Keeper.Restore], call [Keeper.Save] before each
// input. X has no store for a clipboard, so the Keeper serves what it has put
// back, and [Keeper.Bequeath] passes that on to a program that will outlive it.
package clipboard

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const (
	selection = "CLIPBOARD"
	// What does not fit these limits, in all its forms together, is not saved.
	maxBytes   = 16 << 20
	saveWithin = time.Second
)

// An Actor is who is behind a change of the clipboard.
type Actor int

// The actors.
const (
	Nobody Actor = iota // a program, of its own accord
	Person
	Run
)

// A form is the clipboard's content in one format, which X calls a target.
type form struct {
	name string
	kind xproto.Atom
	data []byte
}

// A Keeper has a connection of its own, so that a large paste holds up no input.
type Keeper struct {
	x          *xconn.Conn
	window     xproto.Window
	ownerEvent byte
	ticking    sync.Mutex // one tick is asked for at a time
	ticks      chan xproto.Timestamp
	closed     chan struct{}
	outgoing   map[slot]*form // what is left of each long paste; the event loop's alone

	mu       sync.Mutex
	blame    func() Actor // nil between runs
	changes  int
	saved    []form
	isSaved  bool // saved is what the person left, which may be nothing
	isTaken  bool // the run has replaced it
	incoming map[xproto.Atom]*transfer
	offered  []form
	since    xproto.Timestamp
}

// New takes over a connection, and closes it if it fails.
func New(x *xconn.Conn) (*Keeper, error) {
	k := &Keeper{
		x: x, ticks: make(chan xproto.Timestamp, 1), closed: make(chan struct{}),
		outgoing: map[slot]*form{}, incoming: map[xproto.Atom]*transfer{},
	}
	if err := k.subscribe(); err != nil {
		x.Close()
		return nil, err
	}
	go k.handleEvents()
	return k, nil
}

func (k *Keeper) subscribe() (err error) {
	firstEvent, ok := k.x.Extension("XFIXES")
	if !ok {
		return errors.New("it lacks the XFIXES extension")
	}
	k.ownerEvent = firstEvent + xfixes.SelectionNotify
	xfixes.QueryVersion(k.x.Conn, 1, 0)
	if k.window, err = k.x.NewHiddenWindow(); err != nil {
		return err
	}
	k.watchProperties(k.window)
	const everyChange = xfixes.SelectionEventMaskSetSelectionOwner | xfixes.SelectionEventMaskSelectionWindowDestroy |
		xfixes.SelectionEventMaskSelectionClientClose
	return xfixes.SelectSelectionInputChecked(k.x.Conn, k.window, k.x.Atom(selection), everyChange).Check()
}

func (k *Keeper) watchProperties(w xproto.Window) {
	xproto.ChangeWindowAttributes(k.x.Conn, w, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
}

// Guard begins a run. At each change of the clipboard, blame is asked who made it.
func (k *Keeper) Guard(blame func() Actor) {
	k.catchUp()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.blame = blame
}

// Save copies the clipboard, unless it has what the person left there already.
func (k *Keeper) Save(ctx context.Context) {
	k.catchUp()
	k.mu.Lock()
	isSaved, changes := k.isSaved, k.changes
	k.mu.Unlock()
	if isSaved {
		return
	}
	forms := k.fetchAll(ctx)
	k.mu.Lock()
	defer k.mu.Unlock()
	if ctx.Err() == nil && k.blame != nil && k.changes == changes {
		k.saved, k.isSaved = forms, true
	}
}

// Restore ends a run, and puts back what was saved if the run has replaced it.
func (k *Keeper) Restore() {
	now := k.catchUp()
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.isTaken {
		owner := k.window
		if k.offered, k.since = k.saved, now; len(k.saved) == 0 {
			owner = xproto.WindowNone
		}
		// As of now: what the person copies from here on stays.
		_ = xproto.SetSelectionOwnerChecked(k.x.Conn, owner, k.x.Atom(selection), now).Check()
	}
	k.forget()
}

// Leave ends a run, and puts nothing back.
func (k *Keeper) Leave() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.forget()
}

func (k *Keeper) forget() { k.blame, k.saved, k.isSaved, k.isTaken = nil, nil, false, false }

// catchUp waits until every event so far is handled, and returns the server's time.
func (k *Keeper) catchUp() xproto.Timestamp {
	k.ticking.Lock()
	defer k.ticking.Unlock()
	k.x.SetProperty(k.window, "WM_NAME", xproto.AtomString, []byte("run-task clipboard"))
	select {
	case now := <-k.ticks:
		return now
	case <-k.closed:
		return xproto.TimeCurrentTime
	}
}

func (k *Keeper) handleEvents() {
	defer close(k.closed)
	for {
		event, err := k.x.WaitForEvent()
		switch e := event.(type) {
		case nil:
			if err == nil { // the connection is closed; errors are of windows that went away
				return
			}
		case xconn.ExtensionEvent:
			if e.Code() == k.ownerEvent {
				k.changedHands(xfixes.SelectionNotifyEventNew(e).(xfixes.SelectionNotifyEvent).Owner)
			}
		case xproto.SelectionRequestEvent:
			k.serve(e)
		case xproto.SelectionNotifyEvent:
			k.receive(e)
		case xproto.PropertyNotifyEvent:
			k.propertyChanged(e)
		}
	}
}

func (k *Keeper) propertyChanged(e xproto.PropertyNotifyEvent) {
	switch {
	case e.State == xproto.PropertyDelete:
		k.serveMore(slot{e.Window, e.Atom})
	case e.Window != k.window:
	case e.Atom == xproto.AtomWmName:
		select {
		case k.ticks <- e.Time:
		default:
		}
	default:
		k.receiveMore(e.Atom)
	}
}

func (k *Keeper) changedHands(owner xproto.Window) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if owner != k.window {
		k.offered = nil
	}
	if k.changes++; k.blame == nil {
		return
	}
	switch actor := k.blame(); {
	case actor == Run:
		k.isTaken = k.isSaved
	case actor == Person || !k.isTaken: // a clipboard manager that takes over the run's copy does not make it theirs
		k.saved, k.isSaved, k.isTaken = nil, false, false
	}
}
