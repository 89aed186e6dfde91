package jobs

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
)

// A turn is a worker at one job, from taking it until its next end.
type turn struct {
	*shift
	liaison
	id string
	// ctx ends when the run is to stop.
	ctx  context.Context
	stop context.CancelCauseFunc
	spec Spec
	// turnsBefore is how many accounts the job had while this turn's run was still to come.
	turnsBefore int
}

// newTurn returns nil if the job has one, or the shift is over.
func (s *shift) newTurn(id string) *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turns[id] != nil || s.isClosed {
		return nil
	}
	t := &turn{shift: s, id: id, liaison: liaison{poke: make(chan struct{}, 1), heeded: make(chan struct{}, 1)}}
	t.ctx, t.stop = context.WithCancelCause(s.working)
	s.turns[id] = t
	s.running.Add(1)
	return t
}

func (s *shift) turnOf(id string) *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.turns[id]
}

func (t *turn) close() {
	t.stop(nil)
	t.shift.mu.Lock()
	delete(t.turns, t.id)
	t.shift.mu.Unlock()
	t.running.Done()
}

// work takes a job as far as it goes, once awaitSlot has got it a desktop.
func (t *turn) work(j *job, awaitSlot func() bool) {
	t.turnsBefore = j.Turns
	defer t.keepInTouch(j)()
	var err error
	if awaitSlot() {
		err = t.proceed()
	}
	if j := t.job(); t.ctx.Err() != nil && j.Worker == t.ID && j.Turns == t.turnsBefore {
		err = t.withdraw()
	}
	if t.duty.Err() == nil && err != nil && !errors.Is(err, errLost) && !errors.Is(context.Cause(t.ctx), errLost) {
		t.Warn(err)
		pause(t.working, time.Second) // it is tried again
	}
}

func (t *turn) proceed() (err error) {
	if t.spec, err = t.specOf(t.ctx, t.id); err != nil {
		return err
	}
	if t.job().RunDir != "" {
		if mayGoOn, err := t.takeUp(); !mayGoOn {
			return err
		}
	}
	d, err := t.openDesktop()
	switch {
	case t.ctx.Err() != nil && err != nil:
		return err
	case fault.CodeOf(err) == fault.Code(loop.Interrupted):
		return t.abandon(t.duty, t.job(), err)
	case err != nil:
		return t.conclude(loop.Unstarted(err))
	}
	t.warn(t.importRecipes(t.ctx))
	began := time.Now()
	result := t.runWhenFree(d)
	isHalted := result.Reason == loop.Cancelled && t.ctx.Err() == nil && t.job().Place != private
	if isHalted {
		t.halt(d)
	}
	t.warn(d.Close())
	if result.Recipe == loop.Learned || result.Recipe == loop.Repaired {
		t.warn(persist(t.working, func() error { return t.exportRecipes(t.duty, began) }))
	}
	if result.RunDir == "" && t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return t.conclude(result)
}

// withdraw is for a job that was stopped before its run began. One that any worker could run is left for them.
func (t *turn) withdraw() error {
	j, cause := t.job(), context.Cause(t.ctx)
	switch {
	case errors.Is(cause, errLost):
		return nil
	case j.State == Queued && t.IsExclusive:
		return t.conclude(loop.Unstarted(cause))
	}
	return t.abandon(t.duty, j, cause)
}

// takeUp closes the turn that a crash broke off, and reports whether the job can go on from there.
func (t *turn) takeUp() (mayGoOn bool, err error) {
	j := t.job()
	broken, run := t.salvage(t.duty, j)
	switch {
	case j.Order.Crashes >= maxCrashes:
		return false, t.abandon(t.duty, j, errInterrupted("its worker has died %d times", j.Order.Crashes+1))
	case run == nil || run.Ended || !run.CanContinue() && run.HasSent():
		return false, t.abandon(t.duty, j, errInterrupted("its worker died where it cannot be resumed"))
	}
	err = t.insist(func(c change) error {
		err := c.closeTurn(t.duty, *broken)
		if run.CanContinue() {
			c.Order.Resumes = c.Turns
		}
		c.observe("taken up by another worker")
		return err
	})
	t.turnsBefore = t.job().Turns
	return err == nil, err
}

// openDesktop fails as interrupted where a crash has taken the job's desktop.
func (t *turn) openDesktop() (desktop.Desktop, error) {
	j, options := t.job(), t.Desktop
	options.Private, options.Address, options.VNC = j.Place == private, j.Desktop, j.VNC
	if size := image.Pt(t.spec.Screen[0], t.spec.Screen[1]); size != (image.Point{}) {
		options.Size = size
	}
	options.Monitor, options.KeyDelay = cmp.Or(t.spec.Monitor, options.Monitor), max(t.spec.KeyDelay, options.KeyDelay)
	if options.Private {
		options.Monitor = ""
	}
	if options.Private && j.Desktop == "" && j.State != Interrupted {
		return desktop.Open(t.ctx, options)
	}
	var d desktop.Desktop
	err := errors.New("it had none")
	if !options.Private || j.Desktop != "" {
		d, err = desktop.Open(t.ctx, options)
	}
	switch isUntouched := j.Order.Resumes == 0 && j.Order.Follows == 0; {
	case err != nil && j.State == Interrupted:
		return nil, errInterrupted("its worker died, and its desktop is gone")
	case !options.Private, err == nil && !isUntouched:
		return d, err
	case err == nil: // an app may be half started there
		_ = d.Close()
	}
	err = t.insist(func(c change) error {
		c.dropDesktop()
		return nil
	})
	if options.Address = ""; err != nil {
		return nil, err
	}
	return desktop.Open(t.ctx, options)
}

// open records the run before it does anything. Only then is the desktop leased, so that none stands that no job knows of.
func (t *turn) open(runDir, address string) {
	err := t.insist(func(c change) error {
		if c.State != Stopping {
			c.State = Running
		}
		c.RunDir, c.Machine, c.Desktop, c.LastWorker = runDir, t.machine, address, t.ID
		return nil
	})
	if err != nil {
		t.stop(errLost)
		return
	}
	t.renewDesktop()
	t.Tell(t.job().brief())
}

// halt keeps the next job from taking the desktop that the person has just taken back.
func (t *turn) halt(d desktop.Desktop) {
	if t.spec.IsOfAgent {
		t.Halted(d)
	}
	_, err := t.cancelWhere(t.duty, "ended = 0 AND place = $1 AND id <> $2", string(t.job().Place), t.id)
	t.warn(err)
}

func (t *turn) conclude(result loop.Result) error {
	if errors.Is(context.Cause(t.ctx), errLost) {
		return nil
	}
	t.showPicture(t.duty)
	a := t.collect(t.duty, t.job(), result)
	err := t.insist(func(c change) error {
		if a.Reason != loop.Interrupted || c.State == Stopping || !c.mayRestart(context.Cause(t.ctx)) {
			return c.end(t.duty, a)
		}
		return cmp.Or(c.closeTurn(t.duty, a), c.restart(t.duty, a.Error))
	})
	if err != nil {
		return err
	}
	t.Tell(t.job().brief())
	const leastKept = 4
	_, err = t.dropKept(func(newer int, _ job) bool { return newer >= max(leastKept, t.Desktops) })
	return errors.Join(err, t.pruneEvidence())
}
