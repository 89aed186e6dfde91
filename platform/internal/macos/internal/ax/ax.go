// Package ax reads and sets the controls of apps through the AXUIElement API.
//
// A [Client] is a [platform.Accessibility]. It also says what the window server does not know of windows: see [Client.Describe].
package ax

import (
	"context"
	"image"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

const (
	// Patience is how long an app has to answer one call.
	Patience = 2 * time.Second
	// Glance is the same for an app that is only being listed.
	Glance = 250 * time.Millisecond
)

// A Client may be used by several goroutines.
type Client struct {
	mac        *native.Mac
	isChromium func(pid int) bool
	refs       refs

	mu    sync.Mutex
	woken map[int]waking
}

// NewClient returns a Client, which must be closed. isChromium is also true of Electron apps.
func NewClient(mac *native.Mac, isChromium func(pid int) bool) *Client {
	c := &Client{mac: mac, isChromium: isChromium, woken: map[int]waking{}}
	q := c.query(context.Background())
	defer q.Close()
	if all := q.systemWide(); all.Exists() {
		mac.AXUIElementSetMessagingTimeout(all.Ref, float32(Patience.Seconds())) // which sets it for every element
	}
	return c
}

// Close puts apps back as they were, and forgets every element.
func (c *Client) Close() {
	c.letSleep()
	c.refs.forgetAll(c.mac)
}

// Ping returns once an app's main thread has had a turn. It fails with fault.AppHung.
func (c *Client) Ping(ctx context.Context, pid int) error {
	q := c.query(ctx)
	defer q.Close()
	q.app(pid).role()
	return q.err()
}

// err says why a query is over, if it is.
func (q *query) err() error {
	if q.isHung {
		return fault.New(fault.AppHung, "the app did not answer within %s", q.patience)
	}
	return q.ctx.Err()
}

// FocusedApp returns the process that has the keyboard, or 0. The system often does not say, as for Electron apps.
func (c *Client) FocusedApp(ctx context.Context) int {
	q := c.query(ctx)
	defer q.Close()
	return q.systemWide().related("AXFocusedApplication").pid()
}

// IsFrontmost asks the app itself.
func (c *Client) IsFrontmost(ctx context.Context, pid int) bool {
	q := c.query(ctx)
	defer q.Close()
	q.patience = Glance
	return q.app(pid).get("AXFrontmost").IsTrue()
}

// AppAt returns the process that takes a click at a point, or 0.
func (c *Client) AppAt(ctx context.Context, p image.Point) int {
	q := c.query(ctx)
	defer q.Close()
	return q.systemWide().at(p).pid()
}
