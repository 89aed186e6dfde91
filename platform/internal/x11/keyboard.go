//go:build linux

package x11

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/ime"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const (
	// A burst is the keys that an app has yet to handle, and would pass on to a dialog that it
	// opens just then. So it is one key, unless each burst costs a wait or a rebinding.
	maxBurst = 32
	// comingUp is how long a new window may take to get the keyboard.
	comingUp = 250 * time.Millisecond
	// echoQuiet ends the wait for keys that go on to an input method and back.
	echoQuiet = 200 * time.Millisecond
	// moveQuiet ends the wait for a Tab or an Enter on its own, which Calc carries out only once it is idle.
	moveQuiet = 50 * time.Millisecond
	// unpingedWait is given to an app that cannot say when it has read its keys.
	unpingedWait = 100 * time.Millisecond
)

// A stroke is symbols that are held together.
type stroke []xproto.Keysym

func (s stroke) movesOn() bool { return s[0] == keysymOf("tab") || s[0] == keysymOf("enter") }

// Press implements [platform.Input].
func (d *Desktop) Press(ctx context.Context, w platform.Window, chord platform.Chord) error {
	var held stroke
	for _, key := range chord {
		held = append(held, keysymOf(key))
	}
	return d.perform(ctx, func(g *gesture) error { return g.strike(ctx, w, []stroke{held}) })
}

// Type implements [platform.Input].
func (d *Desktop) Type(ctx context.Context, w platform.Window, text string) error {
	characters, err := hands.Typeable(text)
	if err != nil {
		return err
	}
	var strokes []stroke
	for _, r := range characters {
		strokes = append(strokes, stroke{keysymOf(platform.Key(r))})
	}
	return d.perform(ctx, func(g *gesture) error {
		if resume := ime.Suspend(ctx, d.config.Env); resume != nil {
			defer resume()
			defer d.awaitQuiet(w, echoQuiet)
		}
		return g.strike(ctx, w, strokes)
	})
}

// awaitQuiet waits until a window has painted nothing for a while, for work that goes on after it has answered a ping.
func (d *Desktop) awaitQuiet(w platform.Window, quiet time.Duration) {
	for deadline := time.After(10 * quiet); ; {
		select {
		case <-d.NextChange(w):
		case <-time.After(quiet):
			return
		case <-deadline:
			return
		}
	}
}

// strike sends strokes in bursts. Symbols that the layout lacks are bound to
// spare keycodes, which are not bound anew until the app has read them.
func (g *gesture) strike(ctx context.Context, w platform.Window, strokes []stroke) error {
	layout, err := readKeymap(g.x)
	if err != nil {
		return g.gone(err)
	}
	defer g.ledger.settle()
	if err := g.liftLocks(strokes); err != nil {
		return err
	}
	wasGrabbed := g.keyboardGrabbed()
	hasFocus := func() error { return g.checkFocus(ctx, w, wasGrabbed) }
	if err := g.Sync(ctx, w); err != nil {
		return err
	}
	cutShort := func(done int, err error) error {
		if len(strokes) == 1 {
			return err
		}
		return platform.CutShort{Typed: done, Of: len(strokes), Err: err}
	}
	for done, pings := 0, g.answersPings(w); done < len(strokes); {
		burst, borrowed := planBurst(layout, strokes[done:min(len(strokes), done+maxBurst)])
		if g.config.KeyDelay > 0 || pings && len(borrowed) == 0 {
			burst, borrowed = planBurst(layout, strokes[done:done+1])
		}
		if len(burst) == 0 {
			return cutShort(done, fault.New(fault.Desktop, "cannot type a character that the layout lacks: the keyboard has no spare key"))
		}
		if err := g.borrow(ctx, w, layout.spare, borrowed); err != nil {
			return cutShort(done, err)
		}
		// A toolkit gives its keys to a modal dialog as soon as it has made one, well before X does.
		_ = hands.Pause(ctx, time.Until(g.watcher.lastMadeBeside(w).Add(comingUp)))
		if err := g.send(ctx, hasFocus, func() { g.tapKeys(burst) }); err != nil {
			return cutShort(done, err)
		}
		done += len(burst)
		more := done < len(strokes)
		_ = hands.Pause(ctx, g.config.KeyDelay) // the next burst sees a cancellation
		if len(borrowed) > 0 || more {
			// Even after a stop, keys must be read before they lose their meaning.
			if err := g.awaitKeysRead(context.WithoutCancel(ctx), w); err != nil {
				return cutShort(done, err)
			}
		}
		if more && strokes[done-1].movesOn() && (done == 1 || strokes[done-2].movesOn()) {
			g.awaitQuiet(w, moveQuiet)
		}
	}
	return nil
}

// borrow binds spare keys, and waits for the app to hear of it: Chromium may otherwise read a key by its last binding.
func (d *Desktop) borrow(ctx context.Context, w platform.Window, spare []xproto.Keycode, symbols []xproto.Keysym) error {
	if len(symbols) == 0 {
		return nil
	}
	d.ledger.note(func(owed *debts) { owed.Borrowed = spare[:max(len(symbols), len(owed.Borrowed))] })
	for i, sym := range symbols {
		bindKey(d.x, spare[i], sym)
	}
	return d.awaitKeysRead(ctx, w)
}

// liftLocks turns off Caps Lock and any second layout until the ledger is settled.
func (d *Desktop) liftLocks(strokes []stroke) error {
	locks, err := d.x.Locks()
	if err != nil {
		return d.gone(err)
	}
	lifted := xconn.Locks{Modifiers: locks.Modifiers &^ (xproto.ModMaskLock | xproto.ModMaskShift)}
	if lifted != locks && !slices.Contains(slices.Concat(strokes...), keysymOf("capslock")) {
		d.ledger.note(func(owed *debts) { owed.Locks = &locks })
		d.x.SetLocks(lifted)
	}
	return nil
}

// planBurst returns the keycodes of as many strokes as one binding of the spare
// keys can serve, and the symbol for each spare key that it uses.
func planBurst(layout keymap, strokes []stroke) (burst [][]xproto.Keycode, borrowed []xproto.Keysym) {
	for _, symbols := range strokes {
		var codes []xproto.Keycode
		for _, sym := range symbols {
			if keys := layout.keysFor[sym]; keys != nil {
				codes = append(codes, keys...)
				continue
			}
			if !slices.Contains(borrowed, sym) {
				if len(borrowed) == len(layout.spare) {
					return burst, borrowed
				}
				borrowed = append(borrowed, sym)
			}
			codes = append(codes, layout.spare[slices.Index(borrowed, sym)])
		}
		burst = append(burst, codes)
		if symbols.movesOn() {
			break // an app may move its focus in its own time, and the next key must not overtake that
		}
	}
	return burst, borrowed
}

// tapKeys leaves no key down.
func (g *gesture) tapKeys(burst [][]xproto.Keycode) {
	g.ledger.note(func(owed *debts) { owed.Held = slices.Compact(slices.Sorted(slices.Values(slices.Concat(burst...)))) })
	for _, codes := range burst {
		for _, code := range codes {
			g.push(xproto.KeyPress, byte(code))
		}
		for _, code := range slices.Backward(codes) {
			fake(g.x, xproto.KeyRelease, byte(code))
		}
	}
	g.ledger.note(func(owed *debts) { owed.Held = nil })
}

func (d *Desktop) awaitKeysRead(ctx context.Context, w platform.Window) error {
	if !d.answersPings(w) {
		return hands.Pause(ctx, unpingedWait)
	}
	return d.Sync(ctx, w)
}
