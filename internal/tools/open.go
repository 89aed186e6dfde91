package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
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
	c.eye.Album.Reload() // a server outlasts much learning
	if err := c.launchNamed(ctx); err != nil {
		return err
	}
	return c.joinNamed(ctx)
}

func (c *call) open(ctx context.Context) error {
	if c.config.Private { // any other may have a later word than the home folder's
		if err := c.brake.check(); err != nil {
			return err
		}
	}
	opened, err := c.config.Open(ctx)
	if err != nil {
		return err
	}
	c.brake.mind(opened)
	c.trust = newTrusting(opened, c.config.Private)
	c.desktop = secret.NewVeil(c.trust, c.secrets)
	ignore := func(string) {} // without words or names, the marks still serve
	c.eye = eye.New(c.desktop, c.config.OCRLanguages, experience.PagesIn(c.config.Home, ignore), ignore)
	c.eye.Album.IsSilent = c.config.Task.Replay == loop.NoReplay
	c.toLaunch, c.toJoin = c.config.Task.Launch, c.config.Task.Windows
	c.roster = readNote[roster](opened, rosterNote)
	if c.config.OneCall {
		c.view = readNote[view](opened, viewNote)
	}
	return nil
}

func (c *call) launchNamed(ctx context.Context) error {
	for len(c.toLaunch) > 0 {
		if err := c.survey(ctx); err != nil {
			return err
		}
		if err := c.takeSeat(); err != nil {
			return err
		}
		next := c.toLaunch[:1]
		c.toLaunch = c.toLaunch[1:] // even one that fails may have started
		if err := c.ws.Open(ctx, next, nil); err != nil {
			return err
		}
		stack, _ := c.ws.Stack(ctx) // the call meets the same error
		c.trust.admit(c.ws.Own(stack)...)
		c.view = view{} // the person has said where to work
	}
	return nil
}

// joinNamed looks only once, since a window that comes later may have chosen its own title.
func (c *call) joinNamed(ctx context.Context) (missed error) {
	if len(c.toJoin) == 0 {
		return nil
	}
	if err := c.survey(ctx); err != nil {
		return err
	}
	var named []platform.Window
	for _, title := range c.toJoin {
		if w, err := c.ws.Find(ctx, title); err != nil {
			missed = err
		} else {
			named = append(named, w)
		}
	}
	c.trust.admit(named...)
	c.toJoin = nil
	if missed != nil {
		return missed
	}
	return c.bringForward(ctx, named)
}

// bringForward leaves the windows as they are if one of those named is in front, since each call from a shell names them again.
func (c *call) bringForward(ctx context.Context, named []platform.Window) error {
	if !slices.ContainsFunc(named, func(w platform.Window) bool { return w.ID == c.front.ID || w.ID == c.front.Owner }) {
		if err := c.takeSeat(); err != nil {
			return err
		}
		if err := c.ws.Enter(ctx, named[len(named)-1]); err != nil {
			return err
		}
		if err := c.survey(ctx); err != nil {
			return err
		}
	}
	isOfApp := func(w placed) bool { return w.ID == c.view.Scene.Front && w.PID == c.front.PID }
	if c.view.Scene != nil && !isDialog(c.front) && !slices.ContainsFunc(c.view.Scene.Windows, isOfApp) {
		c.view = view{Shot: c.view.Shot} // the person has said where to work
	}
	return nil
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
	d.eye.Close()
	recorded, closed := d.journal.close(), d.desktop.Close()
	d.desktop, d.view = nil, view{}
	return cmp.Or(recorded, noted, closed)
}
