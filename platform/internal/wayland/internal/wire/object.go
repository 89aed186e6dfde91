//go:build linux

package wire

import (
	"fmt"
	"slices"
)

const (
	displayID = 1
	// firstServerID begins the ids of what the compositor creates.
	firstServerID = 0xff000000

	displaySync, displayGetRegistry = 0, 1
	displayError, displayDeleteID   = 0, 1
	registryBind                    = 0
	registryGlobal, registryRemove  = 0, 1
)

// A Handler takes an object's events, one at a time for the whole connection. It must not wait.
type Handler func(*Event)

// An Object is one that both sides know. The zero Object is the null argument.
type Object struct {
	conn *Conn
	id   uint32
}

// A Global is something that the compositor offers.
type Global struct {
	Name, Version uint32
	Interface     string
}

// ID is how events refer to o.
func (o Object) ID() uint32 { return o.id }

// Send sends a request. An error shows in the next wait.
func (o Object) Send(opcode uint16, arguments ...any) {
	o.conn.sending.Lock()
	defer o.conn.sending.Unlock()
	o.conn.write(encode(o.id, opcode, 0, arguments))
}

// Create is Send for a request that has a [NewID]. The handler may be nil.
func (o Object) Create(opcode uint16, handle Handler, arguments ...any) Object {
	o.conn.sending.Lock()
	defer o.conn.sending.Unlock()
	created := o.conn.Adopt(o.conn.takeID(), handle)
	o.conn.write(encode(o.id, opcode, created.id, arguments))
	return created
}

// Destroy is Send for a destructor.
func (o Object) Destroy(opcode uint16) {
	if o.id >= firstServerID { // the end of one of ours is confirmed, and it may get events until then
		o.conn.mu.Lock()
		delete(o.conn.handlers, o.id)
		o.conn.mu.Unlock()
	}
	o.Send(opcode)
}

// Adopt returns an object that an event has created.
func (c *Conn) Adopt(id uint32, handle Handler) Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[id] = handle
	return Object{c, id}
}

func (c *Conn) takeID() uint32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.freeIDs) - 1; last >= 0 {
		id := c.freeIDs[last]
		c.freeIDs = c.freeIDs[:last]
		return id
	}
	c.lastID++
	return c.lastID
}

// Globals returns what the compositor now offers of an interface.
func (c *Conn) Globals(iface string) []Global {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.globals), func(g Global) bool { return g.Interface != iface })
}

// Bind returns an object for a global, of this version or the highest below it.
func (c *Conn) Bind(g Global, version uint32, handle Handler) Object {
	return c.registry.Create(registryBind, handle, g.Name, g.Interface, min(version, g.Version), NewID{})
}

func (c *Conn) display() Object { return Object{c, displayID} }

func (c *Conn) onDisplay(e *Event) {
	switch id := e.Uint(); e.Opcode {
	case displayError:
		code, message := e.Uint(), e.Text()
		c.fail(fmt.Errorf("it refused a request: %q (error %d of object %d)", message, code, id))
	case displayDeleteID:
		c.mu.Lock()
		defer c.mu.Unlock()
		if _, isKnown := c.handlers[id]; isKnown && id != displayID && id < firstServerID {
			delete(c.handlers, id)
			c.freeIDs = append(c.freeIDs, id)
		}
	}
}

func (c *Conn) onRegistry(e *Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch name := e.Uint(); e.Opcode {
	case registryGlobal:
		c.globals = append(c.globals, Global{Name: name, Interface: e.Text(), Version: e.Uint()})
	case registryRemove:
		c.globals = slices.DeleteFunc(c.globals, func(g Global) bool { return g.Name == name })
	}
}
