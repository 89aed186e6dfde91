package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/providers"
)

const (
	// lastWords is how long a worker that is told to end may take to record how its jobs have.
	lastWords = 10 * time.Second
	// idleLife is how long a hired worker waits for another job.
	idleLife = 2 * time.Second
)

var (
	errShutdown = errInterrupted("its worker was told to end")
	errLost     = errInterrupted("its worker had lost its lease")
)

// A Worker runs jobs.
type Worker struct {
	Offer
	// Desktop is what every desktop is opened with.
	Desktop desktop.Options
	// Task has the worker's own grants, exclusions, confirming and limits.
	Task         loop.Task
	PictureBytes int
	OCRLanguages []string
	// Model returns one that connects at its first use. Unless it is needed, it may be nil.
	Model func(ctx context.Context, named Model, isNeeded bool) providers.Model
	// MaxStored bounds the evidence on this machine, in bytes.
	MaxStored int64
	// Tell hears of each job's start and end, and Warn of faults that the worker outlives.
	Tell func(Brief)
	Warn func(error)
	// Halted hears that the person has stopped an agent's job on their own desktop.
	Halted func(platform.Seat)
}

// A shift is a worker under one lease.
type shift struct {
	*Board
	Worker
	// slots has a token for each desktop in use.
	slots map[place]chan struct{}
	queue *river.Client[*sql.Tx]
	wake  chan struct{}
	// leasedUntil and steadySince are Unix milliseconds. The second is since when every heartbeat has got through.
	leasedUntil, steadySince atomic.Int64
	isRetired                atomic.Bool
	// tidied and pruned are when each was last done.
	tidied time.Time
	pruned atomic.Int64

	// working ends when the turns are to, and duty when nothing more may be written.
	working, duty context.Context
	lose          func()
	dropPulse     func()

	mu       sync.Mutex
	turns    map[string]*turn
	isClosed bool
	running  sync.WaitGroup
}

// Work starts a worker, which goes on until ctx ends, or if it was hired, until it is idle. Wait returns once its jobs have stopped.
func (b *Board) Work(ctx context.Context, w Worker) (wait func() error, err error) {
	if w.ID == "" {
		w.ID = newID()
	}
	w.Machine, w.Display = b.machine, b.ownDisplay()
	s, err := b.beginShift(ctx, w)
	if err != nil {
		return nil, err
	}
	done := make(chan error, 1)
	go func() { done <- b.workShifts(ctx, s) }()
	return sync.OnceValue(func() error { return <-done }), nil
}

// workShifts begins anew, under another id, whenever the worker has been taken for dead.
func (b *Board) workShifts(ctx context.Context, s *shift) error {
	for w := s.Worker; s != nil; s = b.nextShift(ctx, w) {
		if err := s.run(); !errors.Is(err, errLost) {
			return err
		}
		w.Warn(errLost)
	}
	return nil
}

// nextShift returns nil once ctx has ended.
func (b *Board) nextShift(ctx context.Context, w Worker) *shift {
	w.ID = newID()
	for pause(ctx, time.Second); ctx.Err() == nil; pause(ctx, time.Second) {
		s, err := b.beginShift(ctx, w)
		if err == nil {
			return s
		}
		w.Warn(err)
	}
	return nil
}

func (b *Board) beginShift(ctx context.Context, w Worker) (_ *shift, err error) {
	s := &shift{
		Board: b, Worker: w, turns: map[string]*turn{}, wake: make(chan struct{}, 1),
		slots: map[place]chan struct{}{private: make(chan struct{}, w.Desktops), w.Display: make(chan struct{}, 1)},
	}
	if s.queue, err = s.newQueue(); err != nil {
		return nil, err
	}
	s.dropPulse = b.takePulse(w.ID)
	s.leasedUntil.Store(b.db.now().Add(leaseLife).UnixMilli())
	s.steadySince.Store(b.db.now().UnixMilli())
	if err := b.enrol(ctx, b.db, w.Offer); err != nil {
		s.dropPulse()
		return nil, b.db.explain(err)
	}
	duty, endDuty := context.WithCancelCause(context.WithoutCancel(ctx))
	working, stop := context.WithCancelCause(duty)
	unwatch := context.AfterFunc(ctx, func() {
		stop(errShutdown)
		time.AfterFunc(lastWords, s.lose)
	})
	s.duty, s.working, s.lose = duty, working, func() {
		unwatch()
		endDuty(errLost)
	}
	b.own.Store(s)
	return s, nil
}

func (s *shift) newQueue() (*river.Client[*sql.Tx], error) {
	queues := map[string]river.QueueConfig{}
	for p, slots := range s.slots {
		if p != "" && s.serves(p) {
			queues[string(p)] = river.QueueConfig{MaxWorkers: cap(slots)}
		}
	}
	if s.IsExclusive || len(queues) == 0 {
		return nil, nil
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(s.redeem))
	return river.NewClient(s.db.driver, &river.Config{
		ID: s.ID, Queues: queues, Workers: workers, FetchCooldown: fetchCooldown, Logger: slog.New(slog.DiscardHandler),
		// River's own rescue goes by age, so it only tidies up tickets that the board has long replaced.
		JobTimeout: 2 * maxTime, RescueStuckJobsAfter: 2 * maxTime,
	})
}

func (s *shift) run() error {
	defer s.dropPulse()
	defer s.lose()
	go s.beat()
	s.sweep() // a desktop goes to the job that was interrupted there, before any that is queued
	s.attend()
	var err error
	if s.queue != nil {
		err = s.db.explain(s.queue.Start(s.duty))
	}
	if err == nil {
		s.keepWatch()
	}
	s.mu.Lock()
	s.isClosed = true
	s.mu.Unlock()
	if s.queue != nil && err == nil {
		_ = s.queue.Stop(s.duty) // its turns are waited for below
	}
	s.running.Wait()
	if errors.Is(context.Cause(s.working), errLost) {
		return errLost
	}
	return errors.Join(err, s.leave())
}

// keepWatch returns when the shift is over.
func (s *shift) keepWatch() {
	const sweepEvery, idlePoll = time.Second, 250 * time.Millisecond
	for swept, busy := time.Now(), time.Now(); s.working.Err() == nil; {
		poll := s.db.poll
		if time.Since(busy) > idleLife {
			poll = idlePoll
		}
		select {
		case <-s.working.Done():
		case <-s.wake:
		case <-time.After(poll):
		}
		if time.Since(swept) >= sweepEvery {
			s.sweep()
			swept = time.Now()
		}
		if s.attend() > 0 {
			busy = time.Now()
		}
		if s.IsHired && time.Since(busy) > idleLife {
			if busy = time.Now(); s.retire() {
				return
			}
		}
	}
}

// nudge spares this process's own worker the wait for its next look.
func (b *Board) nudge() {
	if own := b.own.Load(); own != nil {
		signal(own.wake)
	}
}

func signal(event chan struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

func (s *shift) warn(err error) {
	if err != nil && s.working.Err() == nil {
		s.Warn(err)
	}
}

// retire strikes a hired worker off, unless there is a job for it. A submitter then either finds it, or hires another.
func (s *shift) retire() (isRetired bool) {
	err := s.db.transactAlone(s.duty, func(tx *sql.Tx) error {
		open, err := jobsWhere(s.duty, tx, "ended = 0 AND worker IN ('', $1)", s.ID)
		for _, j := range open {
			if j.Worker != "" || !s.IsExclusive && j.Ticket != 0 && s.fits(&j) {
				return nil
			}
		}
		if isRetired = err == nil; isRetired {
			s.isRetired.Store(true)
			err = execute(s.duty, tx, "DELETE FROM workers WHERE id = $1", s.ID)
		}
		return err
	})
	s.warn(err)
	return isRetired
}

// leave hands back what was never begun. A worker that was told to end leaves no desktop behind.
func (s *shift) leave() error {
	defer os.Remove(s.pulseOf(s.ID))
	if s.working.Err() == nil {
		return s.dismiss(s.duty, Offer{ID: s.ID, lease: forever})
	}
	s.isRetired.Store(true) // or the next heartbeat would cut the wait short
	unbegun, err := jobsWhere(s.duty, s.db, "ended = 0 AND worker = $1", s.ID)
	for _, j := range unbegun {
		err = errors.Join(err, s.abandon(s.duty, &j, errShutdown))
	}
	dropped, keptErr := s.dropKept(func(_ int, j job) bool { return j.LastWorker == s.ID })
	err = errors.Join(err, keptErr, s.dismiss(s.duty, Offer{ID: s.ID, lease: forever}))
	for _, address := range dropped {
		for s.duty.Err() == nil && exists(address) {
			pause(s.duty, 20*time.Millisecond) // its supervisor is no child of ours to wait for
		}
	}
	if err != nil {
		return fault.From(err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
