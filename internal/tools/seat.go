package tools

import (
	"context"
	"time"

	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

// linger is how long after an action the border stays and Esc still stops, since an agent spends most of its time between calls.
const linger = 15 * time.Second

// A seat is the desk's hold on the desktop. Between calls it rests, so that any run may take it.
type seat struct {
	hold platform.Hold // nil unless it is held
	// ended returns why the hold has ended, or nil.
	ended   func() error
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
		*s = seat{hold: hold, ended: func() error { return context.Cause(held) }}
		s.unwatch = context.AfterFunc(held, func() {
			d.brake.pull(context.Cause(held))
			d.betweenCalls(d.heedSeat)
		})
	}
	s.isAwake = true
	c.ws.Hold = s.hold
	c.ws.Paused = func() { c.tell(loop.Event{Busy: "paused while you use the keyboard or the mouse"}) }
	return nil
}

// heedSeat lets go of a hold that the person has stopped, or that another run has taken.
func (d *Desk) heedSeat() {
	if d.seat.hold != nil && d.seat.ended() != nil {
		d.brake.pull(d.seat.ended())
		d.seat.release()
	}
}

// rest follows each call.
func (d *Desk) rest() {
	s := &d.seat
	if d.heedSeat(); !s.isAwake {
		return
	}
	s.hold.Rest()
	if s.isAwake = false; s.expiry != nil {
		s.expiry.Stop()
	}
	var expiry *time.Timer
	expiry = time.AfterFunc(linger, func() {
		d.betweenCalls(func() {
			if d.heedSeat(); s.expiry == expiry {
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

func (d *Desk) betweenCalls(do func()) {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	do()
}
