//go:build linux

package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/runtask/runtask/fault"
)

// Patience is how long a compositor may leave us without an answer before it counts as gone.
const Patience = 10 * time.Second

// A Conn is a connection to a compositor. Its first error ends it, and is what every wait returns from then on.
type Conn struct {
	socket   *net.UnixConn
	life     context.Context
	end      context.CancelCauseFunc
	registry Object

	sending sync.Mutex // new ids must go out in the order that they are taken

	mu       sync.Mutex
	handlers map[uint32]Handler
	lastID   uint32
	freeIDs  []uint32
	globals  []Global
}

// Dial connects to a compositor's socket, and learns what it offers.
func Dial(ctx context.Context, path string) (*Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	c := &Conn{socket: socket.(*net.UnixConn), lastID: displayID}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.handlers = map[uint32]Handler{displayID: c.onDisplay}
	c.registry = c.display().Create(displayGetRegistry, c.onRegistry, NewID{})
	go func() { c.fail(c.receive()) }()
	if err := c.Roundtrip(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connection, and with it all that was made through it.
func (c *Conn) Close() { c.fail(net.ErrClosed) }

func (c *Conn) fail(why error) {
	c.end(Gone(why))
	c.socket.Close()
}

// Gone returns the error for a compositor that can no longer be spoken to.
func Gone(why error) error {
	switch {
	case errors.Is(why, os.ErrDeadlineExceeded):
		why = fmt.Errorf("it did not answer within %s", Patience)
	case errors.Is(why, io.EOF) || errors.Is(why, unix.EPIPE) || errors.Is(why, unix.ECONNRESET):
		why = errors.New("it closed the connection")
	}
	return fault.New(fault.Desktop, "the Wayland compositor is gone: %w", why)
}

// Err is nil for as long as the connection lasts.
func (c *Conn) Err() error { return context.Cause(c.life) }

// Roundtrip waits until the compositor has taken all requests so far, and their events have been handled.
func (c *Conn) Roundtrip(ctx context.Context) error {
	done := make(chan struct{})
	finish := sync.OnceFunc(func() { close(done) })
	c.display().Create(displaySync, func(*Event) { finish() }, NewID{})
	return c.Await(ctx, done)
}

// Await waits for what the compositor owes us.
func (c *Conn) Await(ctx context.Context, answered <-chan struct{}) error {
	select {
	case <-answered:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-c.life.Done():
	case <-time.After(Patience):
		c.fail(os.ErrDeadlineExceeded)
	}
	return c.Err()
}

// Peer returns who the compositor is.
func (c *Conn) Peer() unix.Ucred { return PeerOf(c.socket) }

// PeerOf returns who listens at a socket. It is zero if that is unknown.
func PeerOf(socket *net.UnixConn) (peer unix.Ucred) {
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if found, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				peer = *found
			}
		})
	}
	return peer
}

func (c *Conn) write(message []byte, files []*os.File) {
	var rights []byte
	for _, file := range files {
		rights = append(rights, unix.UnixRights(int(file.Fd()))...)
	}
	_ = c.socket.SetWriteDeadline(time.Now().Add(Patience)) // the write meets the same error
	if _, _, err := c.socket.WriteMsgUnix(message, rights, nil); err != nil && !errors.Is(err, unix.EPIPE) {
		c.fail(err) // after a broken pipe, the reader may yet learn why
	}
}

func (c *Conn) receive() error {
	const mostFiles = 28 // that libwayland sends at once
	var stream []byte
	var files []*os.File
	defer func() {
		for _, file := range files {
			file.Close()
		}
	}()
	data, control := make([]byte, 1<<14), make([]byte, unix.CmsgSpace(mostFiles*wordSize))
	for {
		size, controlSize, _, _, err := c.socket.ReadMsgUnix(data, control)
		if err != nil {
			return err
		}
		files = append(files, filesIn(control[:controlSize])...)
		if stream, err = c.dispatch(append(stream, data[:size]...), &files); err != nil {
			return err
		}
	}
}

func (c *Conn) dispatch(stream []byte, files *[]*os.File) (rest []byte, err error) {
	for {
		var e *Event
		if e, stream, err = cut(stream); e == nil {
			return stream, err
		}
		c.mu.Lock()
		handle := c.handlers[e.sender]
		c.mu.Unlock()
		if e.files = files; handle != nil {
			handle(e)
		}
		if e.isMalformed {
			return nil, errMalformed
		}
	}
}

func filesIn(control []byte) (files []*os.File) {
	messages, _ := unix.ParseSocketControlMessage(control) // a file that is lost makes its event malformed
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			_ = unix.SetNonblock(fd, true) // so that a deadline holds
			files = append(files, os.NewFile(uintptr(fd), "wayland"))
		}
	}
	return files
}
