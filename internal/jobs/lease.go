package jobs

import (
	"context"
	"errors"
	"math"
	"os"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

const forever = math.MaxInt64

// beat renews the lease. A worker that finds itself struck off has lost all its jobs.
func (s *shift) beat() {
	for pause(s.duty, heartbeatEvery); s.duty.Err() == nil; pause(s.duty, heartbeatEvery) {
		ctx, cancel := context.WithTimeout(s.duty, leaseLife)
		_ = s.db.setClock(ctx) // the renewal meets the same error
		now := s.db.now()
		until := now.Add(leaseLife).UnixMilli()
		isEnrolled, err := changes(ctx, s.db, "UPDATE workers SET lease = $1 WHERE id = $2", until, s.ID)
		cancel()
		switch {
		case err != nil:
			s.steadySince.Store(forever)
			s.warn(s.db.explain(err))
		case !isEnrolled && !s.isRetired.Load():
			s.lose()
		default:
			if wasUntil := s.leasedUntil.Swap(until); wasUntil < s.db.now().UnixMilli() || s.steadySince.Load() == forever {
				s.steadySince.Store(s.db.now().UnixMilli())
			}
		}
	}
}

// isSteady reports whether the others have had time to renew their leases, after whatever kept us from the database.
func (s *shift) isSteady() bool {
	return s.hasLease() && s.steadySince.Load() < s.db.now().Add(-2*heartbeatEvery).UnixMilli()
}

// hasLease leaves a margin for the input that is about to go out.
func (s *shift) hasLease() bool {
	return s.db.now().Add(heartbeatEvery).UnixMilli() < s.leasedUntil.Load()
}

// awaitLease holds a turn still while another worker might be taking its job. One that was cancelled may still tidy up.
func (t *turn) awaitLease(ctx context.Context) error {
	for {
		switch {
		case t.duty.Err() != nil || errors.Is(context.Cause(t.ctx), errLost):
			return errLost
		case t.hasLease():
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
		pause(ctx, t.db.poll)
	}
}

// A fenced desktop starts nothing, and takes no input, without its turn's lease.
type fenced struct {
	desktop.Desktop
	turn *turn
}

func (f fenced) Start(c platform.Command, output *os.File) (platform.Process, error) {
	if err := f.turn.awaitLease(f.turn.ctx); err != nil {
		return nil, err
	}
	return f.Desktop.Start(c, output)
}

func (f fenced) Hold(ctx context.Context, holder string) (context.Context, platform.Hold, error) {
	ctx, hold, err := f.Desktop.Hold(ctx, holder)
	return ctx, fencedHold{hold, f.turn}, err
}

type fencedHold struct {
	platform.Hold
	turn *turn
}

func (h fencedHold) Check(ctx context.Context) error {
	if err := h.turn.awaitLease(ctx); err != nil {
		return err
	}
	return h.Hold.Check(ctx)
}
