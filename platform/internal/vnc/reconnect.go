package vnc

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

// The pause between two attempts to dial doubles from the first to the longest.
const (
	firstBackOff   = 100 * time.Millisecond
	longestBackOff = 2 * time.Second
)

// reach returns a link that has just answered, which is a new one if the last is lost.
func (d *Desktop) reach(ctx context.Context) (*link, error) {
	ctx, done := d.untilClosed(ctx)
	defer done()
	l := d.link.Load()
	if err := l.roundTrip(ctx); l.lost() == nil {
		return l, err
	}
	return d.redial(ctx, l)
}

// redial replaces a lost link, unless another call has done so meanwhile.
func (d *Desktop) redial(ctx context.Context, lost *link) (*link, error) {
	trying, cancel := context.WithTimeout(ctx, d.config.patience.comeback)
	defer cancel()
	why := lost.lost()
	for backOff := firstBackOff; trying.Err() == nil; backOff = min(2*backOff, longestBackOff) {
		err := d.replace(trying, lost)
		if err == nil {
			return d.link.Load(), nil
		}
		if trying.Err() == nil { // or it would hide the last true reason
			why = err
		}
		if isFinal(err) {
			break
		}
		_ = hands.Pause(trying, backOff)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	last := explain(d.config.Address, why)
	return nil, fault.New(fault.Desktop, "the VNC server at %s is gone: %s", d.config.Address, describeLoss(lost.lost())).
		WithEvidence(last.Message).WithHint("%s", last.Hint)
}

func (d *Desktop) replace(ctx context.Context, lost *link) error {
	select {
	case d.dialling <- struct{}{}:
		defer func() { <-d.dialling }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if d.link.Load() != lost {
		return nil
	}
	l, err := dial(ctx, d.config)
	if err != nil {
		return err
	}
	return d.adopt(ctx, l, lost.mayBeHeld())
}

// adopt releases what an earlier link may have left held, and makes l the desktop's once it has the whole screen.
func (d *Desktop) adopt(ctx context.Context, l *link, held []uint32) error {
	for _, symbol := range slices.Backward(held) {
		_ = l.send(rfb.Key(symbol, false)) // a loss shows in the round trip
	}
	if !d.seat.IsAnothers() {
		d.releaseNoted(l)
		d.claimPointer(l)
	}
	go l.follow(d.watcher.Painted)
	if err := l.roundTrip(ctx); err != nil {
		l.drop(err)
		return err
	}
	d.link.Store(l)
	return nil
}

func describeLoss(err error) string {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return "it stopped answering"
	case isHangUp(err):
		return "the connection broke"
	}
	return "it sent " + err.Error()
}
