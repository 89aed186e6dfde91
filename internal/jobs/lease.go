package jobs

import (
	"context"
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

// awaitLease holds a turn still while another worker might be taking its job.
func (s *shift) awaitLease(ctx context.Context) error {
	for ctx.Err() == nil && !s.hasLease() {
		pause(ctx, s.db.poll)
	}
	return context.Cause(ctx)
}

// A fenced desktop starts nothing, and takes no input, until mayAct has said so.
type fenced struct {
	desktop.Desktop
	mayAct func() error
}

func (f fenced) Start(c platform.Command, output *os.File) (platform.Process, error) {
	if err := f.mayAct(); err != nil {
		return nil, err
	}
	return f.Desktop.Start(c, output)
}

func (f fenced) Hold(ctx context.Context, holder string) (context.Context, platform.Hold, error) {
	ctx, hold, err := f.Desktop.Hold(ctx, holder)
	return ctx, fencedHold{hold, f.mayAct}, err
}

type fencedHold struct {
	platform.Hold
	mayAct func() error
}

func (h fencedHold) Check(ctx context.Context) error {
	if err := h.mayAct(); err != nil {
		return err
	}
	return h.Hold.Check(ctx)
}
