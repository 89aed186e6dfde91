//go:build linux

package vnc_test

import (
	"bytes"
	"image"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

func keyDown(symbol uint32) []byte { return rfb.Key(symbol, true) }
func leftDown(x, y int) []byte     { return rfb.Pointer(image.Pt(x, y), rfb.Left) }

// serve hands each connection to a free port of loopback to handle, and returns the address.
func serve(t *testing.T, handle func(net.Conn)) (address string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	desktest.Must(t, err)
	stop = func() { listener.Close() }
	t.Cleanup(stop)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String(), stop
}

// A line is a proxy that fails on command.
type line struct {
	address string
	close   func()

	mu       sync.Mutex
	client   net.Conn // the latest
	sent     []byte   // by that client
	isMute   bool     // for that client
	refusals int      // still to come
	trigger  []byte
	pulled   func()
}

func startLine(t *testing.T, server string) *line {
	l := &line{}
	l.address, l.close = serve(t, func(client net.Conn) {
		if !l.admit(client) {
			return
		}
		far, err := net.Dial("tcp", server)
		if err != nil {
			return
		}
		defer far.Close()
		go func() { _, _ = io.Copy(client, far) }()
		for buffer := make([]byte, 4096); ; {
			n, err := client.Read(buffer)
			if err != nil {
				return
			}
			l.forward(client, far, buffer[:n])
		}
	})
	return l
}

func (l *line) admit(client net.Conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.client, l.sent, l.isMute = client, nil, false
	l.refusals--
	return l.refusals < 0
}

func (l *line) forward(client, far net.Conn, data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sent = append(l.sent, data...)
	if before, after, found := bytes.Cut(data, l.trigger); found && l.trigger != nil {
		_, _ = far.Write(data[:len(before)+len(l.trigger)])
		data, l.trigger = after, nil
		l.pulled()
	}
	if !l.isMute && client == l.client {
		_, _ = far.Write(data)
	}
}

// on calls do once, just after it has passed on a message.
func (l *line) on(message []byte, do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trigger, l.pulled = message, do
}

// cutAfter passes on nothing after a message. The server is told only when the client hangs up in turn.
func (l *line) cutAfter(message []byte) {
	l.on(message, func() {
		l.isMute = true
		_ = l.client.(*net.TCPConn).CloseWrite()
	})
}

// cut also turns away the next few connections.
func (l *line) cut(refusals int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refusals = refusals
	l.client.Close()
}

// mute loses all that the client sends, and tells neither side.
func (l *line) mute() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isMute = true
}

func (l *line) hasCarried(message []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return bytes.Contains(l.sent, message)
}
