// Package line makes D-Bus method calls, thousands to a walk, for a small part of what godbus spends on each.
// Calls that are made together go out in one write. Signals and calls from the other end are dropped.
//
// [Open] takes a socket, and [Object.CallWithContext] has the shape of godbus's.
package line

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"
)

// A Conn is a connection to a bus, or straight to an app.
type Conn struct {
	socket net.Conn
	// hasMail wakes the writer, and is closed with the connection.
	hasMail chan struct{}

	mu      sync.Mutex
	serial  uint32
	outbox  []byte
	waiting map[uint32]chan<- Reply // nil once closed
}

// Open authenticates over a socket, which it then owns.
func Open(socket net.Conn) (*Conn, error) {
	in := bufio.NewReaderSize(socket, 64<<10)
	if err := authenticate(socket, in); err != nil {
		socket.Close()
		return nil, err
	}
	c := &Conn{socket: socket, hasMail: make(chan struct{}, 1), waiting: map[uint32]chan<- Reply{}}
	go c.write()
	go c.read(in)
	return c, nil
}

func authenticate(socket net.Conn, in *bufio.Reader) error {
	if _, err := fmt.Fprintf(socket, "\x00AUTH EXTERNAL %x\r\n", strconv.Itoa(os.Geteuid())); err != nil {
		return err
	}
	if answer, err := in.ReadSlice('\n'); err != nil || !strings.HasPrefix(string(answer), "OK ") {
		return errors.New("the D-Bus server has not accepted this user")
	}
	_, err := socket.Write([]byte("BEGIN\r\n"))
	return err
}

// Connected reports whether neither end has closed.
func (c *Conn) Connected() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waiting != nil
}

// Close fails the calls that are under way.
func (c *Conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting == nil {
		return
	}
	for _, caller := range c.waiting {
		caller <- Reply{Err: dbus.ErrClosed}
	}
	c.waiting = nil
	close(c.hasMail)
	c.socket.Close()
}

// An Object is what a call goes to.
type Object struct {
	conn  *Conn
	owner string
	path  dbus.ObjectPath
}

// Object names one by its owner on the bus, and its path.
func (c *Conn) Object(owner string, path dbus.ObjectPath) Object { return Object{c, owner, path} }

// CallWithContext calls "interface.Method". If ctx ends first, the call may still be carried out.
func (o Object) CallWithContext(ctx context.Context, method string, flags dbus.Flags, args ...any) Reply {
	if err := ctx.Err(); err != nil {
		return Reply{Err: err}
	}
	message, err := o.encodeCall(method, flags, args)
	if err != nil {
		return Reply{Err: err}
	}
	answered := make(chan Reply, 1)
	serial := o.conn.post(message, answered)
	select {
	case reply := <-answered:
		return reply
	case <-ctx.Done():
		o.conn.takeCaller(serial)
		return Reply{Err: ctx.Err()}
	}
}

func (c *Conn) post(message []byte, answered chan<- Reply) (serial uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting == nil {
		answered <- Reply{Err: dbus.ErrClosed}
		return 0
	}
	c.serial = max(1, c.serial+1) // 0 is not allowed
	binary.LittleEndian.PutUint32(message[serialAt:], c.serial)
	c.outbox, c.waiting[c.serial] = append(c.outbox, message...), answered
	select {
	case c.hasMail <- struct{}{}:
	default:
	}
	return c.serial
}

// takeCaller returns nil for a call that nobody waits for.
func (c *Conn) takeCaller(serial uint32) chan<- Reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	caller := c.waiting[serial]
	delete(c.waiting, serial)
	return caller
}

func (c *Conn) write() {
	defer c.Close()
	var batch []byte
	for range c.hasMail {
		runtime.Gosched() // so that callers which are ready to run get into this write
		c.mu.Lock()
		batch, c.outbox = c.outbox, batch[:0]
		c.mu.Unlock()
		if len(batch) == 0 {
			continue
		}
		if _, err := c.socket.Write(batch); err != nil {
			return
		}
	}
}

func (c *Conn) read(in *bufio.Reader) {
	defer c.Close()
	for {
		message, err := readMessage(in)
		if err != nil {
			return
		}
		serial, reply := parseReply(message)
		if caller := c.takeCaller(serial); caller != nil {
			caller <- reply
		}
	}
}
