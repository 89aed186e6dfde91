//go:build linux

package x11

import (
	"context"
	"image"
	"sync"
	"sync/atomic"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/x11/internal/clipboard"
	"github.com/runtask/runtask/platform/internal/x11/internal/overlay"
)

// The lock is a selection, which the server takes back when its owner's connection ends.
const (
	seatSelection  = "_RUN_TASK_SEAT"
	holderProperty = "_RUN_TASK_HOLDER"
	restProperty   = "_RUN_TASK_RESTING"
	stopMessage    = "_RUN_TASK_STOP"
	longestHolder  = 200 // characters
)

// A hold is a [platform.Hold].
type hold struct {
	d         *Desktop
	token     xproto.Window // owns the selection
	stopped   func() error
	stop      context.CancelCauseFunc
	person    *person
	clipboard *clipboard.Keeper // may be nil
	overlay   *overlay.Overlay  // nil unless it shows
	release   sync.Once
	hasRested atomic.Bool
}

// Hold implements [platform.Seat].
func (d *Desktop) Hold(ctx context.Context, holder string) (context.Context, platform.Hold, error) {
	d.seat.Lock()
	defer d.seat.Unlock()
	last := d.hold.Load()
	if last != nil && !d.isResting(last.token) { // even one that has lost the selection
		return nil, nil, d.busy(last.token)
	}
	token, err := d.takeSeat(holder)
	if err != nil {
		return nil, nil, err
	}
	if last != nil {
		last.Release()
	}
	ctx, stop := context.WithCancelCause(ctx)
	h := &hold{d: d, token: token, stopped: ctx.Err, stop: stop}
	if h.person, err = d.watchPerson(h.stopBy); err != nil {
		h.free()
		return nil, nil, fault.New(fault.Desktop, "cannot watch display %q for Esc: %w", d.config.Env.Get("DISPLAY"), err).
			WithHint("add --headless to use a private desktop")
	}
	if h.clipboard = d.keeper(ctx); h.clipboard != nil {
		h.clipboard.Guard(h.person.lastActor)
	}
	if d.private == nil && d.overlay != nil {
		h.overlay = d.overlay
		h.overlay.Show()
	}
	d.hold.Store(h)
	return ctx, h, nil
}

// keeper serves all of this Desktop's runs, since it must go on serving what it has put back.
func (d *Desktop) keeper(ctx context.Context) *clipboard.Keeper {
	if d.clipboard == nil {
		if x, err := dial(ctx, d.config.Env); err == nil {
			d.clipboard, _ = clipboard.New(x) // a run can do without
		}
	}
	return d.clipboard
}

func (d *Desktop) leaveSeat() {
	d.seat.Lock()
	defer d.seat.Unlock()
	if h := d.hold.Load(); h != nil {
		h.Release()
	}
	if d.clipboard == nil {
		return
	}
	if d.private == nil {
		d.clipboard.Bequeath(d.config.Env)
	}
	d.clipboard.Close()
}

func (d *Desktop) takeSeat(holder string) (xproto.Window, error) {
	token, err := d.x.NewHiddenWindow()
	if err != nil {
		return 0, d.gone(err)
	}
	d.x.SetProperty(token, holderProperty, d.x.Atom("UTF8_STRING"), []byte(excerpt.Cut(holder, longestHolder)))
	err = d.x.Exclusively(func() error {
		switch owner, err := d.x.Owner(seatSelection); {
		case err != nil:
			return d.gone(err)
		case owner != 0 && !d.isResting(owner):
			return d.busy(owner)
		}
		return d.gone(xproto.SetSelectionOwnerChecked(d.x.Conn, token, d.x.Atom(seatSelection), xproto.TimeCurrentTime).Check())
	})
	if err != nil {
		xproto.DestroyWindow(d.x.Conn, token)
	}
	return token, err
}

func (d *Desktop) busy(owner xproto.Window) error {
	return fault.New(fault.Busy, "another run is driving this desktop").WithEvidence(d.holderOf(owner)).
		WithHint("wait for it, end it with `run-task stop`, or add --headless to use a private desktop")
}

// holderOf reads what any program may have written. It is never empty.
func (d *Desktop) holderOf(owner xproto.Window) string {
	if holder := excerpt.Line(d.x.Property(owner, holderProperty).Text()); holder != "" {
		return excerpt.Cut(holder, longestHolder)
	}
	return "an unnamed run"
}

// Stop implements [platform.Seat].
func (d *Desktop) Stop(context.Context) (holder string, err error) {
	err = d.x.Exclusively(func() error {
		owner, err := d.x.Owner(seatSelection)
		if owner == 0 {
			return err
		}
		holder = d.holderOf(owner)
		d.x.SendMessage(owner, xproto.EventMaskNoEvent, owner, stopMessage, [5]uint32{})
		return d.x.Flush()
	})
	return holder, d.gone(err)
}

func (d *Desktop) handleStop(e xproto.ClientMessageEvent) {
	if e.Type != d.x.Atom(stopMessage) {
		return
	}
	go func() {
		d.seat.Lock() // the hold may be still in the making
		defer d.seat.Unlock()
		if h := d.hold.Load(); h != nil && h.token == e.Window {
			h.stopBy("run-task stop")
		}
	}()
}

func (h *hold) stopBy(means string) { h.stop(fault.New(fault.Cancelled, "stopped by %s", means)) }

// Check implements [platform.Hold].
func (h *hold) Check(ctx context.Context) error {
	if err := h.checkOwner(); err != nil {
		return err
	}
	return h.d.checkUnlocked(ctx)
}

func (h *hold) checkOwner() error {
	switch owner, err := h.d.x.Owner(seatSelection); {
	case err != nil:
		return h.d.gone(err)
	case owner == 0:
		return fault.New(fault.Busy, "this run no longer holds the desktop")
	case owner != h.token:
		return h.d.busy(owner)
	}
	return nil
}

// InUse implements [platform.Hold].
func (h *hold) InUse() bool { return h.person.isBusy() }

// AwaitIdle implements [platform.Hold].
func (h *hold) AwaitIdle(ctx context.Context) error {
	for h.InUse() {
		if err := hands.Pause(ctx, glanceEvery); err != nil {
			return err
		}
	}
	return ctx.Err() // their last move may have been a stop
}

// Aim implements [platform.Hold].
func (h *hold) Aim(at image.Point) {
	if h.overlay != nil {
		h.overlay.Aim(at)
	}
}

// Release implements [platform.Hold].
func (h *hold) Release() {
	h.release.Do(func() {
		if h.mindsClipboard() {
			h.clipboard.Restore()
		}
		if h.overlay != nil {
			h.overlay.Hide()
		}
		h.person.unwatch()
		h.d.hold.CompareAndSwap(h, nil)
		h.free()
	})
}

func (h *hold) free() {
	h.stop(nil)
	xproto.DestroyWindow(h.d.x.Conn, h.token)
	_ = h.d.x.Flush() // a display that is gone is held by nobody
}
