package jobs

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/runtask/runtask/fault"
)

// fetchCooldown is also how long River keeps quiet about a second ticket, which then waits for a poll.
const fetchCooldown = time.Millisecond

// redeem runs a ticket's job. Whatever goes wrong, the ticket is put back, since only the job knows whether it is still good.
func (s *shift) redeem(_ context.Context, offered *river.Job[ticket]) error {
	p := place(offered.Queue)
	if !s.awaitSlot(p) {
		return river.JobSnooze(0)
	}
	defer func() { <-s.slots[p] }()
	t := s.newTurn(offered.Args.Job)
	if t == nil {
		return river.JobSnooze(time.Second)
	}
	defer t.close()
	j, err := s.take(offered.Args.Job, func(j *job) bool { return j.Ticket == offered.ID && s.fits(j) })
	switch {
	case fault.CodeOf(err) == fault.NotFound:
	case err != nil || j.Ticket == offered.ID:
		s.warn(err)
		return river.JobSnooze(time.Second)
	case j.Worker == s.ID:
		t.work(j, func() bool { return true })
	}
	return nil
}

// awaitSlot has to wait where jobs that came with no ticket fill the desktops. It gives way to a worker that has room.
func (s *shift) awaitSlot(p place) bool {
	for s.working.Err() == nil {
		select {
		case s.slots[p] <- struct{}{}:
			return true
		case <-s.working.Done():
		case <-time.After(heartbeatEvery):
			if p == private && s.isRoomElsewhere() {
				return false
			}
		}
	}
	return false
}

func (s *shift) isRoomElsewhere() bool {
	live, _ := s.liveWorkers(s.working, s.db) // with an error there is no room
	taken, _ := column[string](s.working, s.db, "SELECT worker FROM jobs WHERE ended = 0 AND worker <> '' AND place = $1", string(private))
	return slices.ContainsFunc(live, func(o Offer) bool {
		return !o.IsExclusive && o.ID != s.ID && o.Desktops > len(slices.DeleteFunc(slices.Clone(taken), func(id string) bool { return id != o.ID }))
	})
}

// take makes a job the worker's own, if it is to be had.
func (s *shift) take(id string, isToBeHad func(*job) bool) (j *job, err error) {
	err = s.db.transact(s.working, func(tx *sql.Tx) error {
		// A worker that is being struck off would keep the job for ever.
		if own, err := column[string](s.working, tx, "SELECT id FROM workers WHERE id = $1"+s.db.forUpdate, s.ID); len(own) == 0 {
			return errors.Join(err, errLost)
		}
		j, err = s.changeIn(s.working, tx, id, func(c change) error {
			if isToBeHad(c.job) {
				c.Worker, c.Ticket, c.Doing = s.ID, 0, ""
			}
			return nil
		})
		return err
	})
	return j, err
}

// attend passes news on to the worker's turns, and begins one for a job that was handed to it. It returns how many jobs it has.
func (s *shift) attend() int {
	type held struct {
		id       string
		revision int64
	}
	all, err := collect(s.working, s.db, func(h *held) []any { return []any{&h.id, &h.revision} },
		"SELECT id, revision FROM jobs WHERE ended = 0 AND worker = $1 ORDER BY number", s.ID)
	if err != nil {
		return 1 // the heartbeat tells of it
	}
	hasBegun := false // one at a time, so that they line up for their desktops in order
	for _, h := range all {
		if t := s.turnOf(h.id); t != nil {
			t.notice(h.revision)
		} else if !hasBegun {
			hasBegun = s.begin(h.id)
		}
	}
	return len(all)
}

func (s *shift) begin(id string) bool {
	t := s.newTurn(id)
	if t == nil {
		return false
	}
	go func() {
		defer t.close()
		j, err := loadJob(s.working, s.db, id, "")
		if err != nil || j.Worker != s.ID {
			return
		}
		hasSlot := false
		t.work(j, func() bool {
			select {
			case s.slots[j.Place] <- struct{}{}:
				hasSlot = true
			case <-t.ctx.Done():
			}
			return hasSlot
		})
		if hasSlot {
			<-s.slots[j.Place]
		}
	}()
	return true
}

// sweep mends what dead workers have left, and adopts the strays of this machine.
func (s *shift) sweep() {
	ctx, horizon := s.working, s.db.now()
	if !s.isSteady() {
		horizon = horizon.Add(-grace)
	}
	if s.steadySince.Load() == forever {
		return
	}
	s.warn(s.buryBefore(ctx, horizon))
	strays, err := s.strays(ctx)
	for _, stray := range strays {
		if err == nil && (stray.Machine == s.machine || stray.IsBound) && s.fits(&stray) {
			_, err = s.take(stray.ID, (*job).isStray)
		}
	}
	s.warn(err)
	s.warn(s.tidy(ctx))
}

// tidy is done by one worker for all.
func (s *shift) tidy(ctx context.Context) error {
	const every = 3 * time.Second
	now := s.db.now()
	if now.Sub(s.tidied) < every {
		return nil
	}
	s.tidied = now
	isOurs, err := changes(ctx, s.db, "UPDATE board SET swept = $1 WHERE swept <= $2 OR swept > $3", now.UnixMilli(), now.Add(-every).UnixMilli(), now.Add(grace).UnixMilli())
	if isOurs {
		err = errors.Join(s.replaceTickets(ctx), s.expire(ctx))
	}
	return s.db.explain(err)
}

// replaceTickets is for those that a worker had fetched, and died before it had taken their jobs.
func (s *shift) replaceTickets(ctx context.Context) error {
	doubtful, err := jobsWhere(ctx, s.db, `ended = 0 AND worker = '' AND ticket <> 0 AND NOT EXISTS
		(SELECT 1 FROM river_job WHERE river_job.id = jobs.ticket AND river_job.state IN ('available', 'scheduled'))`)
	if len(doubtful) == 0 {
		return err
	}
	live, err := s.liveWorkers(ctx, s.db)
	for _, j := range doubtful {
		if err != nil {
			break
		}
		issued, missing := s.db.tickets.JobGet(ctx, j.Ticket)
		isHeldBy := func(o Offer) bool { return slices.Contains(last(issued.AttemptedBy, 1), o.ID) }
		if missing == nil && issued.FinalizedAt == nil && (issued.State != rivertype.JobStateRunning || slices.ContainsFunc(live, isHeldBy)) {
			continue
		}
		_, err = s.change(ctx, j.ID, func(c change) error {
			if c.Ticket != j.Ticket {
				return nil
			}
			return c.issueTicket(ctx)
		})
	}
	return err
}
