//go:build linux

package x11

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"sync"

	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

// Capture implements [platform.Screen].
func (d *Desktop) Capture(_ context.Context, area image.Rectangle) (*image.RGBA, error) {
	picture, err := d.overlay.Without(func() (*image.RGBA, error) { return d.camera.capture(area) })
	if err != nil {
		return nil, fault.New(fault.Desktop, "cannot capture the screen at %v: %w", area, err)
	}
	return picture, nil
}

// A camera reads pixels through shared memory where the server is near, and
// through the socket where it is not.
type camera struct {
	x *xconn.Conn

	mu      sync.Mutex
	segment shm.Seg
	shared  []byte
}

func newCamera(x *xconn.Conn) *camera {
	c := &camera{x: x}
	if _, ok := x.Extension("MIT-SHM"); ok && x.SharesMemory() {
		c.share(4 * int(x.Screen.WidthInPixels) * int(x.Screen.HeightInPixels))
	}
	return c
}

func (c *camera) share(size int) {
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, size, unix.IPC_CREAT|0o600)
	if err != nil {
		return
	}
	memory, err := unix.SysvShmAttach(id, 0, 0)
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil) // it now goes with its last user, even one that is killed
	if err != nil {
		return
	}
	c.segment, err = shm.NewSegId(c.x.Conn)
	if err != nil || shm.AttachChecked(c.x.Conn, c.segment, uint32(id), false).Check() != nil {
		_ = unix.SysvShmDetach(memory)
		return
	}
	c.shared = memory
}

func (c *camera) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shared != nil {
		_ = unix.SysvShmDetach(c.shared)
		c.shared = nil
	}
}

func (c *camera) capture(area image.Rectangle) (*image.RGBA, error) {
	if c.x.Screen.RootDepth != 24 && c.x.Screen.RootDepth != 32 || c.x.Setup.ImageByteOrder != xproto.ImageOrderLSBFirst {
		return nil, errors.New("only 24-bit little-endian colour is supported")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	bgrx, err := c.read(area)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(area)
	toRGBA(picture.Pix, bgrx)
	return picture, nil
}

// toRGBA converts two pixels at a time.
func toRGBA(rgba, bgrx []byte) {
	const low, green, opaque = 0x000000ff000000ff, 0x0000ff000000ff00, 0xff000000ff000000
	for ; len(rgba) >= 8 && len(bgrx) >= 8; rgba, bgrx = rgba[8:], bgrx[8:] {
		pair := binary.LittleEndian.Uint64(bgrx)
		binary.LittleEndian.PutUint64(rgba, pair>>16&low|pair&green|pair&low<<16|opaque)
	}
	if len(rgba) > 0 {
		copy(rgba, []byte{bgrx[2], bgrx[1], bgrx[0], 0xff})
	}
}

func (c *camera) read(area image.Rectangle) ([]byte, error) {
	root, x, y := xproto.Drawable(c.x.Root), int16(area.Min.X), int16(area.Min.Y)
	width, height := uint16(area.Dx()), uint16(area.Dy())
	if c.shared != nil && 4*area.Dx()*area.Dy() <= len(c.shared) {
		_, err := shm.GetImage(c.x.Conn, root, x, y, width, height, math.MaxUint32, xproto.ImageFormatZPixmap, c.segment, 0).Reply()
		return c.shared, err
	}
	reply, err := xproto.GetImage(c.x.Conn, xproto.ImageFormatZPixmap, root, x, y, width, height, math.MaxUint32).Reply()
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}
