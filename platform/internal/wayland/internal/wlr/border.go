//go:build linux

package wlr

import (
	"bytes"
	"context"
	"image"
	"sync/atomic"

	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

const (
	borderWidth = 3 // logical pixels
	// cornerSize is the side of the square, at the top left, in which a border feels the pointer.
	cornerSize = 2
)

// borderColour is one pixel: blue, green, red and alpha.
const borderColour = "\x0c\x59\xe8\xff"

// BorderReach is how far from the edges of o a border shows in a capture. A fractional scale blurs it by a pixel.
func (o *Output) BorderReach() int {
	if o.isPlain() {
		return borderWidth
	}
	return borderWidth + 1
}

// A strip is one side of a border.
type strip struct {
	surface, layer wire.Object
	serial         atomic.Uint32
	size           image.Point
}

// ShowBorder draws a line along the edges of outputs, above all else, until hide is called. Clicks go through it, but for the
// top left corner of each, where cornered is called if the person brings the pointer. A compositor without a layer shell shows nothing.
func (c *Client) ShowBorder(ctx context.Context, outputs []Output, cornered func(Output)) (hide func(), err error) {
	shell, ok := c.bind(layerShellInterface, 1, nil)
	if !ok {
		return func() {}, nil
	}
	compositor, _ := c.bind(compositorInterface, 1, nil)
	var strips []*strip
	corners := map[uint32]Output{}
	for _, o := range outputs {
		across, down := image.Pt(o.Bounds.Dx(), borderWidth), image.Pt(borderWidth, o.Bounds.Dy())
		top := newStrip(compositor, shell, o, anchorTop, across, cornerSize)
		corners[top.surface.ID()] = o
		strips = append(strips, top, newStrip(compositor, shell, o, anchorBottom, across, 0),
			newStrip(compositor, shell, o, anchorLeft, down, 0), newStrip(compositor, shell, o, anchorRight, down, 0))
	}
	var isShown atomic.Bool // a pointer that is in the corner already has not been brought there
	pointer := c.seat.Create(seatGetPointer, func(e *wire.Event) {
		if e.Opcode != onPointerEnter || !isShown.Load() || c.sending.Load() != 0 {
			return
		}
		_, surface := e.Uint(), e.Uint()
		if o, ok := corners[surface]; ok {
			cornered(o)
		}
	}, wire.NewID{})
	hide = func() {
		pointer.Destroy(seatPointerRelease)
		for _, s := range strips {
			s.layer.Destroy(layerDestroy)
			s.surface.Destroy(surfaceDestroy)
		}
		_ = c.conn.Roundtrip(context.WithoutCancel(ctx)) // a compositor that is gone shows nothing
	}
	if err := c.paintStrips(ctx, strips); err != nil {
		hide()
		return nil, err
	}
	isShown.Store(true)
	return hide, nil
}

func newStrip(compositor, shell wire.Object, o Output, edge int, size image.Point, corner int) *strip {
	const overPanels = -1
	s := &strip{surface: compositor.Create(compositorCreateSurface, nil, wire.NewID{}), size: size}
	s.layer = shell.Create(layerShellGetSurface, func(e *wire.Event) {
		if e.Opcode == onLayerConfigure {
			s.serial.Store(e.Uint())
		}
	}, wire.NewID{}, s.surface, o.object, overlayLayer, "run-task")
	s.layer.Send(layerSetSize, size.X, size.Y)
	s.layer.Send(layerSetAnchor, edge)
	s.layer.Send(layerSetExclusiveZone, overPanels)
	felt := compositor.Create(compositorCreateRegion, nil, wire.NewID{})
	felt.Send(regionAdd, 0, 0, corner, corner)
	s.surface.Send(surfaceSetInputRegion, felt)
	felt.Destroy(regionDestroy)
	s.surface.Send(surfaceCommit)
	return s
}

func (c *Client) paintStrips(ctx context.Context, strips []*strip) error {
	if err := c.conn.Roundtrip(ctx); err != nil {
		return err
	}
	for _, s := range strips {
		if s.serial.Load() == 0 { // its output has gone
			continue
		}
		pixels := bytes.Repeat([]byte(borderColour), s.size.X*s.size.Y)
		file, err := share(pixels, len(pixels))
		if err != nil {
			return err
		}
		buffer := c.newBuffer(file, layout{xrgb8888, s.size, len(borderColour) * s.size.X})
		file.Close()
		s.layer.Send(layerAckConfigure, s.serial.Load())
		s.surface.Send(surfaceAttach, buffer, 0, 0)
		s.surface.Send(surfaceCommit)
		buffer.Destroy(bufferDestroy) // what it showed stays, since its memory is never written again
	}
	return c.conn.Roundtrip(ctx)
}
