//go:build linux

package wlr

import "github.com/runtask/runtask/platform/internal/wayland/internal/wire"

// WatchPerson calls active at any input that is not ours, until stop is called. What kind it was is not told.
// It hears nothing while an app keeps the screen awake, as one that plays a film does.
func (c *Client) WatchPerson(active func()) (stop func()) {
	const idleAfter = 1 // millisecond
	handle := func(e *wire.Event) {
		if e.Opcode == onIdleResumed && c.sending.Load() == 0 {
			active()
		}
	}
	var watch wire.Object
	if notifier, ok := c.bind(idleInterface, 1, nil); ok {
		watch = notifier.Create(idleGetNotification, handle, wire.NewID{}, idleAfter, c.seat)
	} else if notifier, ok := c.bind(oldIdleInterface, 1, nil); ok {
		watch = notifier.Create(oldIdleGetTimeout, handle, wire.NewID{}, c.seat, idleAfter)
	} else {
		return func() {}
	}
	return func() { watch.Destroy(idleDestroy) }
}
