//go:build linux

package wlr

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// An Output is a monitor.
type Output struct {
	Name string
	// Bounds is in logical pixels, as is everything outside this package.
	Bounds image.Rectangle

	object    wire.Object
	mode      image.Point
	transform transform
}

// Outputs returns the monitors as they are now, in the order that they were plugged in.
func (c *Client) Outputs(ctx context.Context) ([]Output, error) {
	for _, global := range c.conn.Globals(outputInterface) {
		c.follow(global)
	}
	err := c.conn.Roundtrip(ctx)
	return c.KnownOutputs(), err
}

// KnownOutputs is Outputs without any that were plugged in since its last call.
func (c *Client) KnownOutputs() (outputs []Output) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, global := range c.conn.Globals(outputInterface) {
		if o := c.outputs[global]; o != nil && !o.Bounds.Empty() {
			outputs = append(outputs, *o)
		}
	}
	return outputs
}

// Around returns the box around outputs.
func Around(outputs []Output) (box image.Rectangle) {
	for _, o := range outputs {
		box = box.Union(o.Bounds)
	}
	return box
}

// Shows reports whether a point is on any of outputs.
func Shows(outputs []Output, p image.Point) bool {
	return slices.ContainsFunc(outputs, func(o Output) bool { return p.In(o.Bounds) })
}

func (c *Client) follow(global wire.Global) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.outputs[global] != nil {
		return
	}
	locked := func(handle wire.Handler) wire.Handler {
		return func(e *wire.Event) {
			c.mu.Lock()
			defer c.mu.Unlock()
			handle(e)
		}
	}
	o := &Output{}
	o.object, c.outputs[global] = c.conn.Bind(global, 2, locked(o.onPhysical)), o
	c.xdgOutputs.Create(xdgGetOutput, locked(o.onLogical), wire.NewID{}, o.object)
}

func (o *Output) onPhysical(e *wire.Event) {
	switch e.Opcode {
	case onOutputGeometry:
		for range 5 { // its place, its size in millimetres, and the order of its subpixels
			e.Int()
		}
		_, _, o.transform = e.Text(), e.Text(), transform(e.Int())
	case onOutputMode:
		if e.Uint()&isCurrentMode != 0 {
			o.mode = image.Pt(e.Int(), e.Int())
		}
	}
}

func (o *Output) onLogical(e *wire.Event) {
	switch e.Opcode {
	case onXDGPosition:
		o.Bounds = o.Bounds.Sub(o.Bounds.Min).Add(image.Pt(e.Int(), e.Int()))
	case onXDGSize:
		o.Bounds.Max = o.Bounds.Min.Add(image.Pt(e.Int(), e.Int()))
	case onXDGName:
		o.Name = e.Text()
	}
}

// isPlain reports whether each logical pixel is a square of whole pixels, the right way up.
func (o *Output) isPlain() bool {
	return o.transform == 0 && o.mode == o.Bounds.Size().Mul(o.mode.X/o.Bounds.Dx())
}
