package jobs

import (
	"context"
	"database/sql"
	"slices"

	"github.com/runtask/runtask/fault"
)

// Submit hands a job over. Unless it may queue, it fails with fault.Busy where no desktop is free for it.
func (b *Board) Submit(ctx context.Context, spec Spec, mayQueue bool) (Brief, error) {
	if err := spec.Validate(); err != nil {
		return Brief{}, err
	}
	where := b.placeFor(spec.Private, spec.VNC)
	if where == private {
		spec.Private, spec.VNC = true, ""
	}
	if spec.Private && spec.Goal == nil && spec.Open == "" && len(spec.Launch) == 0 {
		return Brief{}, fault.New(fault.Usage, "a private desktop starts empty, and no app to launch is named").WithHint("name one with --launch, or in a tool with launch")
	}
	veil, err := b.veilOf(spec.Secrets)
	if err == nil {
		err = spec.hide(veil)
	}
	if err != nil {
		return Brief{}, err
	}
	now := b.db.now()
	j := &job{
		ID: newID(), Title: spec.title(), Submitted: now, Place: where, VNC: spec.VNC, Secrets: spec.Secrets,
		MayRestart: spec.MayRestart, Keep: spec.Keep, IsGoal: spec.Goal != nil, State: Queued, Order: order{Given: now, IsChecked: true},
	}
	if err := b.bury(ctx); err != nil { // a dead worker's jobs may be long past resuming, and take up no desktop
		return Brief{}, err
	}
	err = b.db.transactAlone(ctx, func(tx *sql.Tx) (err error) {
		if err := b.admit(ctx, tx, j.Place, mayQueue); err != nil {
			return err
		}
		if j.Number, err = next(ctx, tx, "jobs"); err != nil {
			return err
		}
		if err := execute(ctx, tx, "INSERT INTO specs VALUES ($1, $2)", j.ID, encode(spec)); err != nil {
			return err
		}
		if err := (change{j, b, tx}).route(ctx); err != nil {
			return err
		}
		return saveJob(ctx, tx, j)
	})
	b.nudge()
	return j.brief(), err
}

func (b *Board) admit(ctx context.Context, tx *sql.Tx, p place, mayQueue bool) error {
	var unended int
	if err := tx.QueryRowContext(ctx, "SELECT count(*) FROM jobs WHERE ended = 0").Scan(&unended); err != nil {
		return err
	}
	if unended >= maxUnended {
		return fault.New(fault.Busy, "the queue is full, with %d jobs", unended).WithHint("start more workers, or cancel some jobs")
	}
	if mayQueue {
		return nil
	}
	return b.checkRoom(ctx, tx, p)
}

// IsBusy reports whether a job would have to queue.
func (b *Board) IsBusy(ctx context.Context, isPrivate bool) (bool, error) {
	err := b.checkRoom(ctx, b.db, b.placeFor(isPrivate, b.options.VNC))
	if fault.CodeOf(err) == fault.Busy {
		return true, nil
	}
	return false, b.db.explain(err)
}

func (b *Board) checkRoom(ctx context.Context, q querier, p place) error {
	type occupant struct{ id, worker string }
	occupants, err := collect(ctx, q, func(o *occupant) []any { return []any{&o.id, &o.worker} },
		"SELECT id, worker FROM jobs WHERE ended = 0 AND place = $1 ORDER BY number", string(p))
	if err != nil {
		return err
	}
	desktops := 1
	if p == private {
		live, err := b.liveWorkers(ctx, q)
		if err != nil {
			return err
		}
		pool := b.poolOf(live)
		desktops = 0
		for _, o := range pool {
			desktops += o.Desktops
		}
		occupants = slices.DeleteFunc(occupants, func(o occupant) bool {
			return o.worker == "" && b.keepsToItself(p) || o.worker != "" && !slices.ContainsFunc(pool, func(w Offer) bool { return w.ID == o.worker })
		})
	}
	switch {
	case len(occupants) < desktops, desktops == 0 && b.mayHire(p, ""):
		return nil
	case desktops == 0:
		return fault.New(fault.Busy, "no worker offers a private desktop").WithHint("start one: run-task worker --desktops 1")
	case desktops == 1:
		return fault.New(fault.Busy, "the desktop is taken by the job %s", occupants[0].id)
	}
	return fault.New(fault.Busy, "all %d desktops are taken", desktops)
}

// poolOf returns the workers that might get a private job of this process's.
func (b *Board) poolOf(live []Offer) []Offer {
	if b.keepsToItself(private) {
		return []Offer{b.own.Load().Offer}
	}
	return slices.DeleteFunc(live, func(o Offer) bool { return o.IsExclusive })
}
