package jobs

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/riverqueue/river"

	"github.com/runtask/runtask/fault"
)

const (
	// hiredDesktops lets a second job go on while one waits for a person.
	hiredDesktops = 2
	maxHired      = 8
)

// A ticket offers a job to the workers of its place. Only the one that the job names is good.
type ticket struct {
	Job string `json:"job"`
}

func (ticket) Kind() string { return "job" }

// issueTicket has one attempt, since it is the board that knows whether to try again.
func (c change) issueTicket(ctx context.Context) error {
	issued, err := c.board.db.tickets.InsertTx(ctx, c.tx, ticket{c.ID}, &river.InsertOpts{Queue: string(c.Place), MaxAttempts: 1})
	if err == nil {
		c.Worker, c.Ticket = "", issued.Job.ID
	}
	return err
}

// isFleets reports whether a place's jobs are for any machine.
func (b *Board) isFleets(p place) bool { return b.db.isShared && p == private }

func (b *Board) keepsToItself(p place) bool {
	own := b.own.Load()
	return own != nil && own.IsExclusive && own.serves(p) && !b.isFleets(p)
}

func (b *Board) mayHire(p place, vnc string) bool {
	return b.options.Hire != nil && !b.isFleets(p) && (p == private || p == b.displayOr(vnc))
}

// route finds a queued job its worker or its ticket, and hires a worker if it must. The transaction must be alone.
func (c change) route(ctx context.Context) error {
	b := c.board
	live, err := b.liveWorkers(ctx, c.tx)
	if err != nil {
		return err
	}
	fit := slices.DeleteFunc(slices.Clone(live), func(o Offer) bool { return !o.fits(c.job) })
	_, hasSecrets := b.secretsOf(c.Secrets)
	if c.Doing, c.IsBound = "", b.keepsToItself(c.Place) && b.own.Load().fits(c.job); c.Desktop != "" {
		if c.Worker = c.keeperAmong(fit); c.Worker != "" {
			return nil
		}
	}
	if c.Machine != b.machine {
		c.Desktop = ""
	}
	switch {
	case c.IsBound:
		c.Worker = b.own.Load().ID
		return nil
	case c.Desktop == "" && slices.ContainsFunc(fit, func(o Offer) bool { return !o.IsHired && !o.IsExclusive }):
	case b.mayHire(c.Place, c.VNC) && hasSecrets:
		return c.hire(ctx, live)
	case len(c.Secrets) > 0 && !hasSecrets:
		return fault.New(fault.Usage, "the job needs the secret %s, which is not set here, and no worker has it", strings.Join(c.Secrets, ", ")).
			WithHint("set it in the environment, or start a worker with --secret %s", c.Secrets[0])
	default:
		c.Doing = "waiting for a worker"
	}
	c.Desktop = ""
	return c.issueTicket(ctx)
}

// keeperAmong returns a worker on the machine that has the job's desktop, or "".
func (c change) keeperAmong(fit []Offer) (id string) {
	own := c.board.own.Load()
	for _, o := range fit {
		switch {
		case o.Machine != c.Machine:
		case o.ID == c.LastWorker:
			return o.ID
		case own != nil && o.ID == own.ID, id == "" && !o.IsExclusive && !o.IsHired:
			id = o.ID
		}
	}
	return id
}

// hire shares a worker between the jobs of processes that are alike. Values of secrets cannot be compared, so a job with any has its own.
func (c change) hire(ctx context.Context, live []Offer) error {
	b := c.board
	hired := slices.DeleteFunc(live, func(o Offer) bool { return !o.IsHired || o.Machine != b.machine })
	i := slices.IndexFunc(hired, func(o Offer) bool { return o.Profile == b.options.Profile && len(o.Secrets) == 0 && o.fits(c.job) })
	if i < 0 && len(hired) >= maxHired {
		return fault.New(fault.Busy, "%d workers have been started, for jobs with secrets or unlike environments", len(hired)).
			WithHint("wait for those, or start one that takes them all: run-task worker")
	}
	if i < 0 {
		fresh := Offer{
			ID: newID(), Desktops: hiredDesktops, Secrets: c.Secrets, IsHired: true, Profile: b.options.Profile, Machine: b.machine,
			VNC: c.VNC, Display: b.displayOr(c.VNC),
			// Two that differ must not take each other's jobs.
			IsExclusive: len(c.Secrets) > 0 || b.db.isShared || slices.ContainsFunc(hired, func(o Offer) bool { return !o.IsExclusive }),
		}
		if err := b.enrol(ctx, c.tx, fresh); err != nil {
			return err
		}
		if err := b.options.Hire(fresh); err != nil {
			return fault.New(fault.Desktop, "cannot start a worker: %w", err).WithHint("start one by hand: run-task worker")
		}
		hired, i = []Offer{fresh}, 0
	}
	if c.IsHired = true; hired[i].IsExclusive || c.Desktop != "" || c.State != Queued {
		c.Worker, c.Ticket = hired[i].ID, 0
		return nil
	}
	if c.Ticket != 0 {
		return nil
	}
	return c.issueTicket(ctx)
}

// rehire starts a worker for a job that has outlived the one that was hired for it.
func (b *Board) rehire(ctx context.Context, j *job) error {
	isNeeded := func(q querier, j *job) (live []Offer, _ bool, err error) {
		_, hasSecrets := b.secretsOf(j.Secrets)
		if !j.IsHired || j.State.HasEnded() || j.Worker != "" || !b.mayHire(j.Place, j.VNC) || !hasSecrets {
			return nil, false, nil
		}
		live, err = b.liveWorkers(ctx, q)
		return live, err == nil && !slices.ContainsFunc(live, func(o Offer) bool { return o.fits(j) && (j.isStray() || !o.IsExclusive) }), err
	}
	if _, needed, err := isNeeded(b.db, j); !needed {
		return b.db.explain(err)
	}
	err := b.db.transactAlone(ctx, func(tx *sql.Tx) error {
		_, err := b.changeIn(ctx, tx, j.ID, func(c change) error {
			live, needed, err := isNeeded(tx, c.job)
			if !needed {
				return err
			}
			return c.hire(ctx, live)
		})
		return err
	})
	if fault.CodeOf(err) == fault.Busy { // the next look tries again
		return nil
	}
	return err
}
