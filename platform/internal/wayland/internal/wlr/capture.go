//go:build linux

package wlr

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/draw"
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// A camera is the memory that the compositor copies an output to.
type camera struct {
	mu   sync.Mutex // held throughout a copy
	file *os.File
	data []byte
}

// Capture copies an area of the screen. What is on no output is black.
func (c *Client) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	outputs, err := c.Outputs(ctx)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
	for _, o := range outputs {
		if !o.Bounds.Overlaps(area) {
			continue
		}
		if err := c.copyOutput(ctx, o, picture); ctx.Err() != nil || c.conn.Err() != nil {
			return nil, cmp.Or(ctx.Err(), c.conn.Err())
		} else if err != nil {
			return nil, fault.New(fault.Desktop, "cannot capture monitor %s: %w", o.Name, err)
		}
	}
	return picture, nil
}

// A frame is one copy of an output, as its events tell of it. Each field is set before the channel after it is closed.
type frame struct {
	layout     layout
	described  chan struct{}
	upsideDown bool
	isReady    bool
	ended      chan struct{}
}

func (f *frame) handler() wire.Handler {
	var describe, end sync.Once
	return func(e *wire.Event) {
		switch e.Opcode {
		case onFrameBuffer:
			describe.Do(func() {
				f.layout = layout{e.Uint(), image.Pt(e.Int(), e.Int()), e.Int()}
				close(f.described)
			})
		case onFrameFlags:
			f.upsideDown = e.Uint()&isUpsideDown != 0
		case onFrameReady, onFrameFail:
			describe.Do(func() { close(f.described) })
			end.Do(func() {
				f.isReady = e.Opcode == onFrameReady
				close(f.ended)
			})
		}
	}
}

func (c *Client) copyOutput(ctx context.Context, o Output, picture *image.RGBA) error {
	const withoutCursor = 0
	errRefused := errors.New("the compositor gave no picture, as when it is switched off")
	c.camera.mu.Lock()
	defer c.camera.mu.Unlock()
	f := &frame{described: make(chan struct{}), ended: make(chan struct{})}
	area, request, arguments := o.Bounds, uint16(screencopyOutput), []any{wire.NewID{}, withoutCursor, o.object}
	if o.isPlain() { // of any other, compositors round a region each in their own way
		area = area.Intersect(picture.Rect)
		corner := area.Min.Sub(o.Bounds.Min)
		request, arguments = screencopyRegion, append(arguments, corner.X, corner.Y, area.Dx(), area.Dy())
	}
	object := c.screencopy.Create(request, f.handler(), arguments...)
	defer object.Destroy(frameDestroy)
	if err := c.conn.Await(ctx, f.described); err != nil || f.layout == (layout{}) {
		return cmp.Or(err, errRefused)
	}
	packing, err := f.layout.packing()
	if err != nil {
		return err
	}
	if err := c.camera.reserve(f.layout.stride*f.layout.size.Y + 1); err != nil {
		return err
	}
	buffer := c.newBuffer(c.camera.file, f.layout)
	defer buffer.Destroy(bufferDestroy)
	object.Send(frameCopy, buffer)
	if err := c.conn.Await(ctx, f.ended); err != nil || !f.isReady {
		return cmp.Or(err, errRefused)
	}
	newView(c.camera.data, f.layout, packing, o.transform, f.upsideDown).paint(picture, area)
	return nil
}

func (c *camera) reserve(size int) (err error) {
	if size <= len(c.data) {
		return nil
	}
	c.free()
	if c.file, err = share(nil, size); err == nil {
		c.data, err = unix.Mmap(int(c.file.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
	}
	return err
}

func (c *camera) free() {
	_ = unix.Munmap(c.data) // each refuses what was never made
	c.file.Close()
	c.file, c.data = nil, nil
}

func (c *camera) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.free()
}
