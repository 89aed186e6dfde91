//go:build linux

// Package sway asks sway, over its own socket, what no Wayland protocol tells: where windows are, and whose.
//
// [Dial] connects, and [Conn.Windows] lists them.
package sway

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

const (
	magic        = "i3-ipc"
	longestReply = 64 << 20 // bytes

	runCommand, subscribe, getTree, getConfig, getMode, getInputs = 0, 2, 4, 9, 12, 100
)

// A Conn is a connection to sway. Its first error ends it.
type Conn struct {
	path   string
	socket *net.UnixConn
	// probing is held while the one mark is in use.
	probing sync.Mutex

	mu  sync.Mutex // held from a question to its answer
	err error
}

// Dial connects to a socket if it is that of this process, and not of a sway that it is nested in.
func Dial(ctx context.Context, path string, pid int32) (*Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	c := &Conn{path: path, socket: socket.(*net.UnixConn)}
	if wire.PeerOf(c.socket).Pid != pid {
		c.Close()
		return nil, fmt.Errorf("%s is another compositor's", path)
	}
	return c, nil
}

// Close ends the connection.
func (c *Conn) Close() { c.socket.Close() }

// Focus raises a window, on whichever workspace it is, and gives it the keyboard.
func (c *Conn) Focus(id platform.WindowID) error { return c.run(fmt.Sprintf("[con_id=%d] focus", id)) }

func (c *Conn) run(command string) error {
	var results []struct {
		Success bool
		Error   string
	}
	if err := c.ask(runCommand, command, &results); err != nil {
		return err
	}
	for _, result := range results {
		if !result.Success {
			return fault.New(fault.Unsupported, "sway refused %q: %s", command, result.Error)
		}
	}
	return nil
}

// ask takes no context, since an answer that is left unread would pass for the next. Sway answers at once, or not at all.
func (c *Conn) ask(kind uint32, question string, answer any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return c.err
	}
	_ = c.socket.SetDeadline(time.Now().Add(wire.Patience)) // the write meets the same error
	message := binary.NativeEndian.AppendUint32(binary.NativeEndian.AppendUint32([]byte(magic), uint32(len(question))), kind)
	_, err := c.socket.Write(append(message, question...))
	if err == nil {
		err = c.receive(answer)
	}
	if err != nil {
		c.err = wire.Gone(err)
	}
	return c.err
}

func (c *Conn) receive(into any) error {
	var header struct {
		Magic      [len(magic)]byte
		Size, Kind uint32
	}
	if err := binary.Read(c.socket, binary.NativeEndian, &header); err != nil {
		return err
	}
	if string(header.Magic[:]) != magic || header.Size > longestReply {
		return errors.New("it sent a malformed message")
	}
	body := make([]byte, header.Size)
	if _, err := io.ReadFull(c.socket, body); err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

// CheckMode fails in a binding mode such as "resize", where plain letters are commands to sway.
func (c *Conn) CheckMode() error {
	var mode struct{ Name string }
	if err := c.ask(getMode, "", &mode); err != nil || mode.Name == "default" {
		return err
	}
	return fault.New(fault.FocusFailed, "sway is in its mode %q, whose bindings would take the keys", mode.Name).WithHint("leave that mode")
}

// Windows returns what is open now.
func (c *Conn) Windows() (Stack, error) {
	var root node
	err := c.ask(getTree, "", &root)
	return root.stack(), err
}
