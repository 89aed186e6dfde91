// Package atspi reads and sets the controls of Linux apps, over the accessibility bus.
//
// It walks the tree itself, pruned and pipelined. The two calls that promise a
// whole tree at once are not used: Cache is often wrong, and Collection freezes
// LibreOffice Calc.
package atspi

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi/internal/line"
)

const (
	// deadline bounds everything that is asked of an app at one time.
	deadline = 2 * time.Second
	// maxCalls bounds the calls under way to one app, and so what a hung one has left to read.
	maxCalls = 64

	rootPath = "/org/a11y/atspi/accessible/root"
)

// A Client is a [platform.Accessibility]. It connects when it is first used.
type Client struct {
	sessionAddress, busAddress string
	isRelative                 bool

	mu    sync.Mutex
	bus   *dbus.Conn
	relay *line.Conn      // to the same bus, for the calls to apps
	apps  map[string]*app // by bus name
	menus []openMenu      // as last found

	hung sync.Map // of the processes that have not answered
	news news
}

// An app is one connection of a program to the bus. A program may have several.
type app struct {
	name string
	pid  int

	conn    *line.Conn // its own socket if it offers one, which halves each call; nil until it is met
	calls   chan struct{}
	toolkit toolkit
	offers  offers
}

type toolkit int

const (
	otherToolkit toolkit = iota
	gtk4
	qt
	browser
)

// NewClient returns a client for env's session. The announced address, which
// may be empty, is used if the session bus cannot be asked.
func NewClient(env platform.Env, announced string) *Client {
	return &Client{
		sessionAddress: cmp.Or(env.Get("DBUS_SESSION_BUS_ADDRESS"), "unix:path="+env.Get("XDG_RUNTIME_DIR")+"/bus"),
		busAddress:     cmp.Or(env.Get("AT_SPI_BUS_ADDRESS"), announced),
		apps:           map[string]*app{},
	}
}

// Enable starts the accessibility bus and its registry, and tells apps to use them.
func (c *Client) Enable(ctx context.Context) error {
	session, err := dialBus(ctx, c.sessionAddress)
	if err != nil {
		return err
	}
	defer session.Close()
	err = session.Object("org.a11y.Bus", "/org/a11y/bus").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Set", 0, "org.a11y.Status", "IsEnabled", dbus.MakeVariant(true)).Err
	if err == nil {
		err = c.Reach(ctx)
	}
	if err != nil {
		return fmt.Errorf("the accessibility bus did not start: %w", err)
	}
	return nil
}

// Reach reports whether the bus and its registry answer.
func (c *Client) Reach(ctx context.Context) error {
	_, err := c.appsOf(ctx, -1)
	return err
}

// Close closes every connection.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name := range c.apps {
		c.forget(name)
	}
	if c.bus != nil {
		c.bus.Close()
	}
	if c.relay != nil {
		c.relay.Close()
	}
}

func (c *Client) connect(ctx context.Context) (err error) {
	if err := c.connectBus(ctx); err != nil || c.relay != nil && c.relay.Connected() {
		return err
	}
	if c.relay, err = dialLine(ctx, c.busAddress); err != nil {
		return err
	}
	if err = c.relay.Object("org.freedesktop.DBus", "/org/freedesktop/DBus").CallWithContext(ctx, "org.freedesktop.DBus.Hello", 0).Err; err != nil {
		c.relay.Close()
	}
	return err
}

func (c *Client) connectBus(ctx context.Context) (err error) {
	if c.bus != nil && c.bus.Connected() {
		return nil
	}
	if c.bus, err = dialBus(ctx, c.busAddress); err == nil {
		return nil
	}
	session, err := dialBus(ctx, c.sessionAddress)
	if err != nil {
		return err
	}
	defer session.Close()
	err = session.Object("org.a11y.Bus", "/org/a11y/bus").CallWithContext(ctx, "org.a11y.Bus.GetAddress", 0).Store(&c.busAddress)
	if err == nil {
		c.bus, err = dialBus(ctx, c.busAddress)
	}
	return err
}

// appsOf returns the connections of one process. No other app is called, so none can hold us up.
func (c *Client) appsOf(ctx context.Context, pid int) (found []*app, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.connect(ctx); err != nil {
		return nil, err
	}
	var roots []address
	err = c.bus.Object("org.a11y.atspi.Registry", rootPath).CallWithContext(ctx, "org.a11y.atspi.Accessible.GetChildren", 0).Store(&roots)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, root := range roots {
		if listed[root.App] {
			continue
		}
		listed[root.App] = true
		a := c.apps[root.App]
		if a == nil {
			var owner uint32
			if c.bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, root.App).Store(&owner) != nil {
				continue
			}
			a = &app{name: root.App, pid: int(owner), calls: make(chan struct{}, maxCalls)}
			c.apps[a.name] = a
		}
		if a.pid == pid && c.meet(ctx, a) {
			found = append(found, a)
		}
	}
	for name := range c.apps {
		if !listed[name] {
			c.forget(name)
		}
	}
	return found, nil
}

// meet learns an app's toolkit and opens its own socket. It reports whether the app answered.
func (c *Client) meet(ctx context.Context, a *app) bool {
	if a.conn != nil && a.conn.Connected() {
		return true
	}
	a.conn = c.relay
	root := node{a, rootPath}
	name, version := property[string](ctx, root, "Application", "ToolkitName"), property[string](ctx, root, "Application", "Version")
	switch name = strings.ToLower(name); {
	case name == "gtk" && strings.HasPrefix(version, "4."):
		a.toolkit = gtk4
	case name == "qt":
		a.toolkit = qt
	case name == "chromium" || name == "gecko":
		a.toolkit = browser
	}
	if direct, err := dialLine(ctx, call[string](ctx, root, "Application.GetApplicationBusAddress")); err == nil {
		a.conn = direct
		a.offers.remember() // only ATK has such a socket
	}
	if ctx.Err() != nil {
		a.conn = nil
	}
	return a.conn != nil
}

func (c *Client) forget(name string) {
	if conn := c.apps[name].conn; conn != nil && conn != c.relay {
		conn.Close()
	}
	delete(c.apps, name)
}
