// Package xconn holds the raw X11 bindings: xgb, made safe for several displays
// in one process, and the few requests that it lacks.
package xconn

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	handshakeTimeout = 5 * time.Second
	frozenAfter      = 10 * time.Second
)

// A Conn is a connection to one X screen.
type Conn struct {
	*xgb.Conn
	Setup  *xproto.SetupInfo
	Screen *xproto.ScreenInfo
	Root   xproto.Window

	socket net.Conn
	sieve  *sieve
	atoms  sync.Map
	grab   sync.Mutex // the server does not count grabs
}

// Dial connects to a display such as ":1", with a cookie from the authority file.
func Dial(ctx context.Context, display, authorityFile string) (*Conn, error) {
	prepareXGB()
	addr, err := parseDisplay(display)
	if err != nil {
		return nil, err
	}
	socket, err := addr.dial(ctx)
	if err != nil {
		return nil, err
	}
	_ = socket.SetDeadline(time.Now().Add(handshakeTimeout))
	sieve := &sieve{Conn: socket, in: bufio.NewReader(socket)}
	x, err := xgb.NewConnNet(&greeter{Conn: sieve, greeting: greeting(findCookie(authorityFile, addr))})
	if err != nil {
		socket.Close()
		return nil, errors.New(strings.TrimSpace(err.Error()))
	}
	_ = socket.SetDeadline(time.Time{})

	setup := xproto.Setup(x)
	if addr.screen >= len(setup.Roots) {
		x.Close()
		return nil, fmt.Errorf("it has no screen %d", addr.screen)
	}
	screen := &setup.Roots[addr.screen]
	c := &Conn{Conn: x, Setup: setup, Screen: screen, Root: screen.Root, socket: socket, sieve: sieve}
	go c.watchdog()
	return c, nil
}

// watchdog hangs up on a server that has frozen, since xgb would wait for it for ever. It ends with the connection.
func (c *Conn) watchdog() {
	for range time.Tick(time.Second) {
		hangUp := time.AfterFunc(frozenAfter, func() { c.socket.Close() })
		err := c.Flush()
		if hangUp.Stop(); err != nil {
			return
		}
	}
}

type address struct {
	host           string
	number, screen int
}

func parseDisplay(display string) (addr address, err error) {
	colon := strings.LastIndex(display, ":")
	number, screen, hasScreen := strings.Cut(display[colon+1:], ".")
	addr.number, err = strconv.Atoi(number)
	if err == nil && hasScreen {
		addr.screen, err = strconv.Atoi(screen)
	}
	if colon < 0 || err != nil || addr.number < 0 || addr.screen < 0 {
		return addr, errors.New(`that is not a display's name, such as ":0"`)
	}
	if host := display[:colon]; host != "unix" {
		addr.host = host
	}
	return addr, nil
}

func (a address) dial(ctx context.Context) (net.Conn, error) {
	dialer := net.Dialer{Timeout: handshakeTimeout}
	if a.host != "" {
		return dialer.DialContext(ctx, "tcp", net.JoinHostPort(a.host, strconv.Itoa(6000+a.number)))
	}
	path := SocketPath(a.number)
	if abstract, err := dialer.DialContext(ctx, "unix", "@"+path); err == nil {
		return abstract, nil
	}
	return dialer.DialContext(ctx, "unix", path)
}

// SocketPath is where a local display listens.
func SocketPath(number int) string { return "/tmp/.X11-unix/X" + strconv.Itoa(number) }

// A greeter sends our greeting in place of xgb's, whose cookie can only come
// from the process's own environment.
type greeter struct {
	net.Conn
	greeting []byte
}

func (g *greeter) Write(p []byte) (int, error) {
	if g.greeting == nil {
		return g.Conn.Write(p)
	}
	_, err := g.Conn.Write(g.greeting)
	g.greeting = nil
	return len(p), err
}

// Extension enables an extension, and returns the code of its first event.
// It stands in for xgb's Init functions, which write to maps that every other
// connection is reading.
func (c *Conn) Extension(name string) (firstEvent byte, ok bool) {
	reply, err := xproto.QueryExtension(c.Conn, uint16(len(name)), name).Reply()
	if err != nil || !reply.Present {
		return 0, false
	}
	c.ExtLock.Lock()
	defer c.ExtLock.Unlock()
	c.Extensions[name] = reply.MajorOpcode
	return reply.FirstEvent, true
}

// request sends an extension's request that xgb lacks.
func (c *Conn) request(extension string, opcode byte, hasReply bool, body ...byte) *xgb.Cookie {
	c.ExtLock.RLock()
	request := append([]byte{c.Extensions[extension], opcode, 0, 0}, body...)
	c.ExtLock.RUnlock()
	xgb.Put16(request[2:], uint16(len(request)/4))
	cookie := c.NewCookie(hasReply, hasReply)
	c.NewRequest(request, cookie)
	return cookie
}

// Flush waits until the server has handled every request so far.
func (c *Conn) Flush() error {
	_, err := xproto.GetInputFocus(c.Conn).Reply()
	return err
}

// An ExtensionEvent is an event of any extension, not yet decoded.
type ExtensionEvent []byte

// Code is the event's type.
func (e ExtensionEvent) Code() byte { return e[0] & 0x7f }

// Bytes is the event as it was sent.
func (e ExtensionEvent) Bytes() []byte  { return e }
func (e ExtensionEvent) String() string { return fmt.Sprintf("extension event %d", e.Code()) }

type extensionError []byte

func (e extensionError) SequenceId() uint16 { return xgb.Get16(e[2:]) } //nolint:revive // xgb names it
func (e extensionError) BadId() uint32      { return xgb.Get32(e[4:]) } //nolint:revive // xgb names it
func (e extensionError) Error() string      { return fmt.Sprintf("X extension error %d", e[1]) }

// prepareXGB fills xgb's tables for every extension at once, before any connection reads them.
var prepareXGB = sync.OnceFunc(func() {
	xgb.Logger.SetOutput(io.Discard)
	for code := 64; code < 128; code++ {
		xgb.NewEventFuncs[code] = func(buf []byte) xgb.Event { return ExtensionEvent(buf) }
	}
	for code := 128; code < 256; code++ {
		xgb.NewErrorFuncs[code] = func(buf []byte) xgb.Error { return extensionError(buf) }
	}
})
