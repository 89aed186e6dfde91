package tools

import (
	"context"
	"sync"
	"time"

	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

// linger is how long after an action the border stays and Esc still stops, since an agent spends most of its time between calls.
const linger = 15 * time.Second

// A seat is the desk's hold on the desktop. Between calls it rests, so that any run may take it.
type seat struct {
	hold platform.Hold // nil unless it is held
	// ended is the error of the hold's context, and pull pulls the brake if that is the person's doing.
	ended   func() error
	pull    func()
	unwatch func() bool
	isAwake bool
	expiry  *time.Timer
}

// takeSeat stands before all input.
func (c *call) takeSeat() error {
	s := &c.seat
	if s.hold != nil && !s.isAwake && s.hold.Wake() != nil {
		s.release()
	}
	if s.hold == nil {
		held, hold, err := c.desktop.Hold(context.Background(), c.config.Name)
		if err != nil {
			return err
		}
		d := c.Desk
		pull := sync.OnceFunc(func() { d.brake.pull(context.Cause(held)) }) // a second would outlast a resuming
		*s = seat{hold: hold, ended: held.Err, pull: pull}
		s.unwatch = context.AfterFunc(held, func() {
			pull()
			d.betweenCalls(d.heedSeat)
		})
	}
	s.isAwake = true
	c.ws.Hold = s.hold
	c.ws.Paused = func() { c.tell(loop.Event{Busy: "paused while you use the keyboard or the mouse"}) }
	return c.brake.check() // a stop that came before the hold has not reached it
}

// heedSeat lets go of a hold that the person has stopped, or that another run has taken.
func (d *Desk) heedSeat() {
	if d.seat.hold != nil && d.seat.ended() != nil {
		d.seat.pull()
		d.seat.release()
	}
}

// rest follows each call.
func (d *Desk) rest() {
	s := &d.seat
	d.heedSeat()
	if !s.isAwake {
		return
	}
	s.hold.Rest()
	s.isAwake = false
	if s.expiry != nil {
		s.expiry.Stop()
	}
	var expiry *time.Timer
	expiry = time.AfterFunc(linger, func() {
		d.betweenCalls(func() {
			d.heedSeat()
			if s.expiry == expiry {
				s.release()
			}
		})
	})
	s.expiry = expiry
}

func (s *seat) release() {
	if s.hold != nil {
		s.unwatch()
		s.hold.Release()
	}
	*s = seat{}
}
