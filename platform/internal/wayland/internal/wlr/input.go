//go:build linux

package wlr

import (
	"cmp"
	"context"
	"image"

	"golang.org/x/sys/unix"

	"github.com/runtask/runtask/platform/internal/wayland/internal/keymap"
)

// The kernel's numbers for the buttons.
const (
	LeftButton  = 0x110
	RightButton = 0x111
)

// SetKeymap gives our keyboard a keymap. The person's keyboards keep theirs.
func (c *Client) SetKeymap(ctx context.Context, k *keymap.Keymap) error {
	text := k.XKB()
	file, err := share([]byte(text), len(text)+1)
	if err != nil {
		return err
	}
	defer file.Close()
	return c.input(ctx, func(uint32) { c.keyboard.Send(keyboardKeymap, xkbKeymap, file, len(text)+1) })
}

// Keys sends all the strokes, even if ctx ends meanwhile.
func (c *Client) Keys(ctx context.Context, strokes []keymap.Stroke) error {
	return c.input(ctx, func(now uint32) { c.strike(now, strokes, 0) })
}

// strike takes the modifiers that are down before the strokes, and returns those after.
func (c *Client) strike(now uint32, strokes []keymap.Stroke, modifiers uint32) uint32 {
	for _, s := range strokes {
		if s.Code != 0 {
			c.keyboard.Send(keyboardKey, now, s.Code, state(s.IsDown))
		}
		if s.Modifiers != modifiers {
			modifiers = s.Modifiers
			c.keyboard.Send(keyboardModifiers, modifiers, 0, 0, 0)
		}
	}
	return modifiers
}

// ClickWithin clicks at a pixel halfway through the strokes of a chord, and sends them all as Keys does.
func (c *Client) ClickWithin(ctx context.Context, strokes []keymap.Stroke, at image.Point, button int) error {
	return c.input(ctx, func(now uint32) {
		held := c.strike(now, strokes[:len(strokes)/2], 0)
		c.place(now, at)
		for _, isDown := range []bool{true, false} {
			c.pointer.Send(pointerButton, now, button, state(isDown))
			c.pointer.Send(pointerFrame)
		}
		c.strike(now, strokes[len(strokes)/2:], held)
	})
}

// Move puts the pointer on a pixel.
func (c *Client) Move(ctx context.Context, to image.Point) error {
	return c.input(ctx, func(now uint32) { c.place(now, to) })
}

// Press pushes a button at a pixel, wherever the pointer was.
func (c *Client) Press(ctx context.Context, at image.Point, button int) error {
	return c.input(ctx, func(now uint32) {
		c.place(now, at)
		c.pointer.Send(pointerButton, now, button, pressed)
		c.pointer.Send(pointerFrame)
	})
}

// Release lets go of a button.
func (c *Client) Release(ctx context.Context, button int) error {
	return c.input(ctx, func(now uint32) {
		c.pointer.Send(pointerButton, now, button, released)
		c.pointer.Send(pointerFrame)
	})
}

// Turn turns the wheel at a pixel, a notch at a time: positive is right and down.
func (c *Client) Turn(ctx context.Context, at, notches image.Point) error {
	const notch = 15 << 8 // degrees, in fixed point
	for axis, count := range []int{verticalAxis: notches.Y, horizontalAxis: notches.X} {
		for sign := cmp.Compare(count, 0); count != 0; count -= sign {
			err := c.input(ctx, func(now uint32) {
				c.place(now, at)
				c.pointer.Send(pointerNotch, now, axis, sign*notch, sign)
				c.pointer.Send(pointerAxisSource, wheelSource)
				c.pointer.Send(pointerFrame)
			})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// place aims at the pixel's middle, so that rounding cannot take the pointer to another.
func (c *Client) place(now uint32, at image.Point) {
	screen := Around(c.KnownOutputs())
	halves := at.Sub(screen.Min).Mul(2).Add(image.Pt(1, 1))
	c.pointer.Send(pointerMotionAbsolute, now, halves.X, halves.Y, 2*screen.Dx(), 2*screen.Dy())
	c.pointer.Send(pointerFrame)
}

// input always waits for the compositor's answer, since what it reports until then is our doing and not the person's.
func (c *Client) input(ctx context.Context, send func(now uint32)) error {
	c.sending.Add(1)
	defer c.sending.Add(-1)
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // every kernel has it
	send(uint32(now.Nano() / 1e6))
	return c.conn.Roundtrip(context.WithoutCancel(ctx))
}

func state(isDown bool) int {
	if isDown {
		return pressed
	}
	return released
}
