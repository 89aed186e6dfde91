//go:build linux

package x11

import (
	"encoding/json"
	"sync"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const ledgerProperty = "_RUN_TASK_OWED"

// debts is what must be undone to leave the keyboard and pointer as they were found.
type debts struct {
	// Debtor is a window that exists for as long as the process that owes this.
	Debtor   xproto.Window
	Held     []xproto.Keycode
	Button   byte
	Borrowed []xproto.Keycode
	Locks    *xconn.Locks
}

// A ledger keeps its debts on the root window, so that the next process to
// open the display can settle those of one that was killed.
type ledger struct {
	x    *xconn.Conn
	self xproto.Window

	mu   sync.Mutex
	owed debts
}

func openLedger(x *xconn.Conn) (*ledger, error) {
	l := &ledger{x: x}
	// This comes before our own window is made, which may get the dead debtor's id.
	if json.Unmarshal(x.Property(x.Root, ledgerProperty).Bytes(), &l.owed) == nil {
		if _, err := xproto.GetWindowAttributes(x.Conn, l.owed.Debtor).Reply(); err != nil {
			l.settle()
		}
	}
	l.owed = debts{}

	var err error
	l.self, err = x.NewHiddenWindow()
	return l, err
}

// note records a debt. Call it before running the debt up.
func (l *ledger) note(change func(*debts)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.owed.Debtor = l.self
	change(&l.owed)
	record, _ := json.Marshal(l.owed)
	l.x.SetProperty(l.x.Root, ledgerProperty, xproto.AtomString, record)
}

// settle undoes all that is owed.
func (l *ledger) settle() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.owed.Debtor == 0 {
		return
	}
	for _, key := range l.owed.Held {
		fake(l.x, xproto.KeyRelease, byte(key))
	}
	if l.owed.Button != 0 {
		fake(l.x, xproto.ButtonRelease, l.owed.Button)
	}
	for _, key := range l.owed.Borrowed {
		bindKey(l.x, key, noSymbol)
	}
	if l.owed.Locks != nil {
		l.x.SetLocks(*l.owed.Locks)
	}
	l.owed = debts{}
	xproto.DeleteProperty(l.x.Conn, l.x.Root, l.x.Atom(ledgerProperty))
	_ = l.x.Flush() // a display that is gone is owed nothing
}
