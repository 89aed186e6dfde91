//go:build linux

package x11

import (
	"context"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const hungAfter = 2 * time.Second

// Sync implements [platform.Screen]. It takes two pings, because a toolkit
// answers the first while the input before it is still in its own queue.
func (d *Desktop) Sync(ctx context.Context, w platform.Window) error {
	if !d.answersPings(w) {
		return d.gone(d.x.Flush())
	}
	for range 2 {
		if err := d.awaitPong(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

func (d *Desktop) answersPings(w platform.Window) bool {
	return d.holds(d.x.Property(xproto.Window(w.ID), "WM_PROTOCOLS").Numbers(), "_NET_WM_PING")
}

func (d *Desktop) awaitPong(ctx context.Context, w platform.Window) error {
	ping := d.pinger.send(xproto.Window(w.ID))
	deadline := time.After(time.Until(ping.sent.Add(hungAfter)))
	for {
		changed := d.NextChange()
		if !d.isShown(w) { // the input closed it, so no answer will come
			d.pinger.forget(xproto.Window(w.ID))
			return nil
		}
		select {
		case <-ping.answered:
			return nil
		case <-changed:
		case <-deadline:
			return fault.New(fault.AppHung, "%q is not responding", w.Title)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *Desktop) isShown(w platform.Window) bool {
	attributes, err := xproto.GetWindowAttributes(d.x.Conn, xproto.Window(w.ID)).Reply()
	return err == nil && attributes.MapState == xproto.MapStateViewable
}

// A pinger keeps at most one _NET_WM_PING under way to each window, so that
// everyone who waits for a hung app shares one deadline.
type pinger struct {
	x *xconn.Conn

	mu      sync.Mutex
	pending map[xproto.Window]ping
}

type ping struct {
	sent     time.Time
	answered chan struct{}
}

func newPinger(x *xconn.Conn) *pinger {
	return &pinger{x: x, pending: map[xproto.Window]ping{}}
}

func (p *pinger) send(w xproto.Window) ping {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, ok := p.pending[w]; !ok {
		p.pending[w] = ping{time.Now(), make(chan struct{})}
		p.x.SendMessage(w, xproto.EventMaskNoEvent, w, "WM_PROTOCOLS",
			[5]uint32{uint32(p.x.Atom("_NET_WM_PING")), xproto.TimeCurrentTime, uint32(w)})
	}
	return p.pending[w]
}

func (p *pinger) handle(e xproto.ClientMessageEvent) {
	if data := e.Data.Data32; e.Type == p.x.Atom("WM_PROTOCOLS") && data[0] == uint32(p.x.Atom("_NET_WM_PING")) {
		p.forget(xproto.Window(data[2]))
	}
}

func (p *pinger) forget(w xproto.Window) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ping, ok := p.pending[w]; ok {
		close(ping.answered)
		delete(p.pending, w)
	}
}
