package atspi

import (
	"bufio"
	"context"
	"image"
	"io"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

const nullPath = "/org/a11y/atspi/null"

// A node is one accessible object. Its getters return the zero value when a
// call fails, since objects vanish all the time; callers watch their context.
type node struct {
	app  *app
	path dbus.ObjectPath
}

// An address is how the bus refers to a node.
type address struct {
	App  string
	Path dbus.ObjectPath
}

func (n node) exists() bool { return n.app != nil }
func (n node) ref() string  { return n.app.name + string(n.path) }

// at returns a node of the same app, or the zero node.
func (n node) at(a address) node {
	if a.Path == "" || a.Path == nullPath {
		return node{}
	}
	return node{n.app, a.Path}
}

func (c *Client) nodeOf(e platform.Element) (node, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	name, path, _ := strings.Cut(e.Ref, "/")
	if a := c.apps[name]; a != nil && a.conn != nil {
		return node{a, dbus.ObjectPath("/" + path)}, nil
	}
	return node{}, fault.New(fault.StaleSnapshot, "%s %q is no longer there", e.Role, e.Name)
}

func (n node) invoke(ctx context.Context, method string, args []any, results ...any) error {
	if !n.exists() {
		return dbus.ErrClosed
	}
	select {
	case n.app.calls <- struct{}{}:
		defer func() { <-n.app.calls }()
	case <-ctx.Done():
		return ctx.Err()
	}
	reply := n.app.conn.Object(n.app.name, n.path).CallWithContext(ctx, method, 0, args...)
	if len(results) == 0 {
		return reply.Err
	}
	return reply.Store(results...)
}

func call[T any](ctx context.Context, n node, method string, args ...any) (result T) {
	_ = n.invoke(ctx, "org.a11y.atspi."+method, args, &result)
	return result
}

func property[T any](ctx context.Context, n node, iface, name string) (result T) {
	_ = n.invoke(ctx, "org.freedesktop.DBus.Properties.Get", []any{"org.a11y.atspi." + iface, name}, &result)
	return result
}

// together runs calls at once, so that the app reads them in one go.
func together(calls ...func()) {
	var running sync.WaitGroup
	for _, call := range calls[1:] {
		running.Go(call)
	}
	calls[0]()
	running.Wait()
}

// gather maps items at once, and keeps their order.
func gather[In, Out any](items []In, convert func(In) Out) []Out {
	results := make([]Out, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { results[i] = convert(item) })
	}
	running.Wait()
	return results
}

// span returns the numbers from first up to, but not including, end.
func span(first, end int) (numbers []int) {
	for i := first; i < end; i++ {
		numbers = append(numbers, i)
	}
	return numbers
}

func (n node) name(ctx context.Context) string {
	return property[string](ctx, n, "Accessible", "Name")
}

func (n node) role(ctx context.Context) role { return role(call[uint32](ctx, n, "Accessible.GetRole")) }

func (n node) states(ctx context.Context) states {
	words := append(call[[]uint32](ctx, n, "Accessible.GetState"), 0, 0)
	return states(words[0]) | states(words[1])<<32
}

func (n node) parent(ctx context.Context) node {
	return n.at(property[address](ctx, n, "Accessible", "Parent"))
}

func (n node) childCount(ctx context.Context) int {
	return int(property[int32](ctx, n, "Accessible", "ChildCount"))
}

func (n node) child(ctx context.Context, index int) node {
	return n.at(call[address](ctx, n, "Accessible.GetChildAtIndex", int32(index)))
}

// children must not be asked of a node that claims very many.
func (n node) children(ctx context.Context) (children []node) {
	for _, a := range call[[]address](ctx, n, "Accessible.GetChildren") {
		if child := n.at(a); child.exists() {
			children = append(children, child)
		}
	}
	return children
}

func (n node) indexInParent(ctx context.Context) int32 {
	return call[int32](ctx, n, "Accessible.GetIndexInParent")
}

type interfaces []string

func (n node) interfaces(ctx context.Context) interfaces {
	return call[[]string](ctx, n, "Accessible.GetInterfaces")
}

func (i interfaces) has(name string) bool { return slices.Contains(i, "org.a11y.atspi."+name) }

// coordinates is the kind that a toolkit gets right: GTK 4 knows only its window's, and Qt only the screen's.
func (n node) coordinates() uint32 {
	if n.exists() && n.app.toolkit == gtk4 {
		return 1
	}
	return 0
}

// extents are in the toolkit's own coordinates, and empty if they are nonsense.
func (n node) extents(ctx context.Context) image.Rectangle {
	const far = 1 << 28
	e := call[struct{ X, Y, Width, Height int32 }](ctx, n, "Component.GetExtents", n.coordinates())
	if e.Width <= 0 || e.Height <= 0 || e.X < -far || e.Y < -far {
		return image.Rectangle{}
	}
	return image.Rect(int(e.X), int(e.Y), int(e.X)+int(e.Width), int(e.Y)+int(e.Height))
}

// text returns at most limit characters from an offset, without the marks that stand for children.
func (n node) text(ctx context.Context, from, limit int) string {
	length := int(property[int32](ctx, n, "Text", "CharacterCount"))
	if length <= from {
		return ""
	}
	return strings.ReplaceAll(call[string](ctx, n, "Text.GetText", int32(from), int32(min(length, from+limit))), "\ufffc", "")
}

func (n node) actionNames(ctx context.Context) []string {
	const most = 4
	count := min(most, int(property[int32](ctx, n, "Action", "NActions")))
	return gather(span(0, count), func(i int) string { return strings.ToLower(call[string](ctx, n, "Action.GetName", int32(i))) })
}

// label returns the node that the app says is this one's label.
func (n node) label(ctx context.Context) node {
	const labelledBy = 2
	type relation struct {
		Kind    uint32
		Targets []address
	}
	for _, r := range call[[]relation](ctx, n, "Accessible.GetRelationSet") {
		if r.Kind == labelledBy && len(r.Targets) > 0 {
			return n.at(r.Targets[0])
		}
	}
	return node{}
}

// newBufferedSocket saves the system call that godbus would make for each field of a message.
func newBufferedSocket(socket net.Conn) io.ReadWriteCloser {
	return struct {
		io.Reader
		io.WriteCloser
	}{bufio.NewReader(socket), socket}
}
