package ax

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// A query is a run of calls to one app, from one goroutine. No call can be interrupted,
// so once one has timed out or the context has ended, the rest fail at once.
type query struct {
	*cf.Pool
	ctx      context.Context
	patience time.Duration
	isHung   bool
}

func (c *Client) query(ctx context.Context) *query {
	return &query{Pool: cf.Open(c.mac), ctx: ctx, patience: Patience}
}

func (q *query) isOver() bool { return q.isHung || q.ctx.Err() != nil }

func (q *query) systemWide() element { return q.element(q.Own(q.AXUIElementCreateSystemWide())) }

func (q *query) app(pid int) element {
	app := q.element(q.Own(q.AXUIElementCreateApplication(int32(pid))))
	if app.Exists() {
		q.AXUIElementSetMessagingTimeout(app.Ref, float32(q.patience.Seconds()))
	}
	return app
}

func (q *query) element(v cf.Value) element {
	if !v.IsElement() {
		v = cf.Value{}
	}
	return element{v, q}
}

// An element is an AXUIElement, or none. Its getters return the zero value when a call fails, since elements vanish all the time.
type element struct {
	cf.Value
	q *query
}

func (e element) is(other element) bool { return e.Equals(other.Value) }

func (e element) ask(call func() native.AXError) native.AXError {
	switch {
	case e.q.isOver():
		return native.CannotComplete
	case !e.Exists():
		return native.InvalidUIElement
	}
	began := time.Now()
	status := call()
	// An app that is still starting gives the same error, but at once.
	e.q.isHung = status == native.CannotComplete && time.Since(began) >= e.q.patience/2
	return status
}

func (e element) copy(call func(into *native.Ref) native.AXError) (cf.Value, native.AXError) {
	var ref native.Ref
	status := e.ask(func() native.AXError { return call(&ref) })
	if status != native.Success {
		return cf.Value{}, status
	}
	return e.q.Own(ref), status
}

func (e element) try(attribute string) (cf.Value, native.AXError) {
	return e.copy(func(into *native.Ref) native.AXError {
		return e.q.AXUIElementCopyAttributeValue(e.Ref, e.q.String(attribute).Ref, into)
	})
}

func (e element) get(attribute string) cf.Value {
	value, _ := e.try(attribute)
	return value
}

// getAll makes one round trip. An attribute that is missing comes as an error value, for which every getter is zero.
func (e element) getAll(attributes ...string) map[string]cf.Value {
	array, _ := e.copy(func(into *native.Ref) native.AXError {
		return e.q.AXUIElementCopyMultipleAttributeValues(e.Ref, e.q.Strings(attributes).Ref, 0, into)
	})
	values := map[string]cf.Value{}
	if items := array.Items(); len(items) == len(attributes) {
		for i, item := range items {
			values[attributes[i]] = item
		}
	}
	return values
}

func (e element) related(attribute string) element { return e.q.element(e.get(attribute)) }
func (e element) parent() element                  { return e.related("AXParent") }
func (e element) role() string                     { return e.get("AXRole").Text() }

func (e element) frame() image.Rectangle {
	values := e.getAll("AXPosition", "AXSize")
	return cf.Frame(values["AXPosition"], values["AXSize"])
}

// list returns the first elements of an attribute, and never has the app make all of them.
func (e element) list(attribute string, most int) (elements []element) {
	array, _ := e.copy(func(into *native.Ref) native.AXError {
		return e.q.AXUIElementCopyAttributeValues(e.Ref, e.q.String(attribute).Ref, 0, most, into)
	})
	for _, item := range array.Items() {
		if item.IsElement() {
			elements = append(elements, element{item, e.q})
		}
	}
	return elements
}

func (e element) count(attribute string) (count int) {
	e.ask(func() native.AXError {
		return e.q.AXUIElementGetAttributeValueCount(e.Ref, e.q.String(attribute).Ref, &count)
	})
	return count
}

func (e element) textIn(part native.Range) cf.Value {
	text, _ := e.copy(func(into *native.Ref) native.AXError {
		return e.q.AXUIElementCopyParameterizedAttributeValue(e.Ref, e.q.String("AXStringForRange").Ref, e.q.Range(part).Ref, into)
	})
	return text
}

func (e element) isSettable(attribute string) (settable bool) {
	e.ask(func() native.AXError {
		return e.q.AXUIElementIsAttributeSettable(e.Ref, e.q.String(attribute).Ref, &settable)
	})
	return settable
}

func (e element) set(attribute string, value cf.Value) bool {
	return native.Success == e.ask(func() native.AXError {
		return e.q.AXUIElementSetAttributeValue(e.Ref, e.q.String(attribute).Ref, value.Ref)
	})
}

func (e element) canPress() bool {
	names, _ := e.copy(func(into *native.Ref) native.AXError { return e.q.AXUIElementCopyActionNames(e.Ref, into) })
	return slices.ContainsFunc(names.Items(), func(name cf.Value) bool { return name.Text() == "AXPress" })
}

func (e element) perform(action string) bool {
	return native.Success == e.ask(func() native.AXError { return e.q.AXUIElementPerformAction(e.Ref, e.q.String(action).Ref) })
}

// at asks an app, or the whole system, what takes a click at a point.
func (e element) at(p image.Point) element {
	hit, _ := e.copy(func(into *native.Ref) native.AXError {
		return e.q.AXUIElementCopyElementAtPosition(e.Ref, float32(p.X), float32(p.Y), into)
	})
	return e.q.element(hit)
}

func (e element) pid() int {
	var pid int32
	e.ask(func() native.AXError { return e.q.AXUIElementGetPid(e.Ref, &pid) })
	return int(pid)
}

// windowNumber is the window server's number for the window that draws e, or 0.
func (e element) windowNumber() platform.WindowID {
	var number uint32
	if e.q.AXUIElementGetWindow != nil {
		e.ask(func() native.AXError { return e.q.AXUIElementGetWindow(e.Ref, &number) })
	}
	return platform.WindowID(number)
}

// upTo returns e and its ancestors as far as the first that fits, or nothing if none does.
func (e element) upTo(fits func(element) bool) (line []element) {
	for ; e.Exists() && len(line) < maxDepth; e = e.parent() {
		if line = append(line, e); fits(e) {
			return line
		}
	}
	return nil
}

func (e element) upToPage() []element {
	return e.upTo(func(around element) bool { return around.role() == "AXWebArea" })
}
