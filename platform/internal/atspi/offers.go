package atspi

import (
	"context"
	"sync"

	"github.com/godbus/dbus/v5"
)

// offers remembers the interfaces of an app's nodes, which are the longest answer of a walk. That is safe
// with ATK, where they follow from an object's class, and no path is used twice. The zero value remembers nothing.
type offers struct {
	mu     sync.Mutex
	byPath map[dbus.ObjectPath]interfaces
}

func (o *offers) remember() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.byPath = map[dbus.ObjectPath]interfaces{}
}

func (o *offers) of(ctx context.Context, n node) interfaces {
	o.mu.Lock()
	offered := o.byPath[n.path]
	o.mu.Unlock()
	if offered != nil {
		return offered
	}
	offered = n.interfaces(ctx)
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.byPath) > 2*maxNodes { // most are of nodes that are gone
		clear(o.byPath)
	}
	if o.byPath != nil {
		o.byPath[n.path] = offered
	}
	return offered
}
