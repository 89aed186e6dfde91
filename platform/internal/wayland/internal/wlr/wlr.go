//go:build linux

// Package wlr is what the protocols of wlroots give a client: pictures of the outputs, a keyboard and a pointer
// of its own, a border, the clipboard, and word of the person's input. They tell nothing of where windows are.
//
// Where they are [Offered], call [NewClient].
package wlr

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/runtask/runtask/platform/internal/wayland/internal/keymap"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// A Client has one seat and all the outputs of a compositor.
type Client struct {
	conn                              *wire.Conn
	shm, seat, xdgOutputs, screencopy wire.Object
	pointer, keyboard                 wire.Object
	capabilities                      atomic.Uint32
	// WasBare is set if the seat had no keyboard or no pointer before ours. Apps then need a moment to listen to them.
	WasBare bool
	// sending counts our own inputs that the compositor has yet to answer.
	sending atomic.Int32
	camera  camera

	mu      sync.Mutex
	outputs map[wire.Global]*Output
	bound   map[string]wire.Object
}

// Offered reports whether a compositor has all that a Client needs. The border, the clipboard and the person are optional.
func Offered(conn *wire.Conn) bool {
	needed := []string{compositorInterface, shmInterface, seatInterface, xdgOutputInterface, screencopyInterface, pointerInterface, keyboardInterface}
	return !slices.ContainsFunc(needed, func(iface string) bool { return len(conn.Globals(iface)) == 0 })
}

// NewClient adds a keyboard with this keymap, and a pointer, to the first seat. They last as long as the connection.
func NewClient(ctx context.Context, conn *wire.Conn, k *keymap.Keymap) (*Client, error) {
	c := &Client{conn: conn, outputs: map[wire.Global]*Output{}, bound: map[string]wire.Object{}}
	c.shm, _ = c.bind(shmInterface, 1, nil)
	c.xdgOutputs, _ = c.bind(xdgOutputInterface, 2, nil)
	c.screencopy, _ = c.bind(screencopyInterface, 1, nil)
	c.seat, _ = c.bind(seatInterface, 3, func(e *wire.Event) {
		if e.Opcode == onSeatCapabilities {
			c.capabilities.Store(e.Uint())
		}
	})
	if _, err := c.Outputs(ctx); err != nil {
		return nil, err
	}
	c.WasBare = !c.HasDevices()
	pointers, _ := c.bind(pointerInterface, 1, nil)
	keyboards, _ := c.bind(keyboardInterface, 1, nil)
	c.pointer = pointers.Create(createPointer, nil, c.seat, wire.NewID{})
	c.keyboard = keyboards.Create(createKeyboard, nil, c.seat, wire.NewID{})
	return c, c.SetKeymap(ctx, k)
}

// HasDevices reports whether the seat has a keyboard and a pointer.
func (c *Client) HasDevices() bool { return ^c.capabilities.Load()&(hasPointer|hasKeyboard) == 0 }

// Close ends the connection.
func (c *Client) Close() {
	c.conn.Close()
	c.camera.close()
}

// bind returns the same object each time, since most have no request that ends them.
func (c *Client) bind(iface string, version uint32, handle wire.Handler) (_ wire.Object, isOffered bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	object, isOffered := c.bound[iface]
	if globals := c.conn.Globals(iface); !isOffered && len(globals) > 0 {
		object, isOffered = c.conn.Bind(globals[0], version, handle), true
		c.bound[iface] = object
	}
	return object, isOffered
}

// share returns a file in memory, to be sent to the compositor.
func share(content []byte, size int) (*os.File, error) {
	fd, err := unix.MemfdCreate("run-task", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(fd), "shared memory")
	if _, err = file.Write(content); err == nil {
		err = file.Truncate(int64(size))
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// newBuffer shows a file to the compositor as pixels.
func (c *Client) newBuffer(file *os.File, l layout) wire.Object {
	pool := c.shm.Create(shmCreatePool, nil, wire.NewID{}, file, l.stride*l.size.Y)
	defer pool.Destroy(poolDestroy)
	return pool.Create(poolCreateBuffer, nil, wire.NewID{}, 0, l.size.X, l.size.Y, l.stride, l.format)
}
