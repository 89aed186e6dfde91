package tools

import (
	"cmp"
	"context"

	"github.com/runtask/runtask/internal/secret"
)

// prepare fails while the tools are stopped. Otherwise it opens the desktop, and what the person has named, unless that is done.
func (c *call) prepare(ctx context.Context) error {
	if c.desktop == nil {
		if err := c.open(ctx); err != nil {
			return err
		}
	}
	if err := c.brake.check(); err != nil {
		return err
	}
	for len(c.toLaunch) > 0 {
		next := c.toLaunch[:1]
		if err := c.beginNamed(ctx); err != nil {
			return err
		}
		c.toLaunch = c.toLaunch[1:] // even one that fails may have started
		if err := c.openNamed(ctx, next, nil); err != nil {
			return err
		}
	}
	if len(c.toJoin) == 0 {
		return nil
	}
	if err := c.beginNamed(ctx); err != nil {
		return err
	}
	if err := c.openNamed(ctx, nil, c.toJoin); err != nil {
		return err
	}
	c.toJoin = nil
	return nil
}

func (c *call) open(ctx context.Context) error {
	if err := c.brake.check(); err != nil {
		return err
	}
	opened, err := c.config.Open(ctx)
	if err != nil {
		return err
	}
	c.brake.mind(opened)
	c.trust = newTrusting(opened, c.config.Private)
	c.desktop = secret.NewVeil(c.trust, c.secrets)
	c.desktop.Restore(readNote[secret.Covers](opened, coversNote))
	c.toLaunch, c.toJoin = c.config.Task.Launch, c.config.Task.Windows
	c.roster = readNote[roster](opened, rosterNote)
	if c.config.OneCall {
		c.view = readNote[view](opened, viewNote)
	}
	return nil
}

func (c *call) beginNamed(ctx context.Context) error {
	if err := c.survey(ctx); err != nil {
		return err
	}
	return c.takeSeat()
}

func (c *call) openNamed(ctx context.Context, launch, windows []string) error {
	if err := c.ws.Open(ctx, launch, windows); err != nil {
		return err
	}
	stack, err := c.ws.Stack(ctx)
	c.trust.admit(c.ws.Own(stack))
	c.view.Scene, c.view.Focus = nil, nil // the person has said where to work
	return err
}

// noteCovers lets a later process hide the secrets that this one has typed.
func (c *call) noteCovers() {
	if c.secrets.IsEmpty() {
		return
	}
	if covers := c.desktop.Covers(); len(covers.Fields)+len(covers.Areas) > 0 {
		_ = writeNote(c.desktop, coversNote, covers) // a desktop that is gone shows nothing
	}
}

// leave lets go of the desktop, and of all that was known of it.
func (d *Desk) leave() error {
	if d.desktop == nil {
		return nil
	}
	d.heedSeat()
	d.seat.release()
	var noted error
	if d.config.OneCall {
		noted = writeNote(d.desktop, viewNote, d.view)
	}
	d.brake.mind(nil)
	recorded, closed := d.journal.close(), d.desktop.Close()
	d.desktop, d.view = nil, view{}
	return cmp.Or(recorded, noted, closed)
}
