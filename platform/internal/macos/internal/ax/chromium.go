package ax

import (
	"context"
	"time"
)

// wakeWithin is how long Chromium may take to build its tree. It waits 2 seconds before it begins.
const wakeWithin = 5 * time.Second

// A waking is our request for an app's tree.
type waking struct {
	at time.Time
	// switchedOn is the attribute that was off before, if one was.
	switchedOn string
}

// wake asks a Chromium app for its tree, which it builds only on request, and returns when it was first asked.
func (c *Client) wake(app element, pid int) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w, ok := c.woken[pid]; ok {
		return w.at
	}
	w := waking{at: time.Now()}
	// Electron has a switch for this. Browsers have only VoiceOver's, which also slows their windows, and report a failure when it works.
	for _, attribute := range []string{"AXManualAccessibility", "AXEnhancedUserInterface"} {
		if app.get(attribute).IsTrue() {
			w.switchedOn = ""
			break
		}
		if w.switchedOn = attribute; app.set(attribute, app.q.Bool(true)) {
			break
		}
	}
	if !app.q.isOver() {
		c.woken[pid] = w
	}
	return w.at
}

func (c *Client) letSleep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for pid, w := range c.woken {
		if w.switchedOn != "" {
			c.switchOff(pid, w.switchedOn)
		}
	}
	clear(c.woken)
}

func (c *Client) switchOff(pid int, attribute string) {
	q := c.query(context.Background())
	defer q.Close()
	q.patience = Glance
	q.app(pid).set(attribute, q.Bool(false))
}
