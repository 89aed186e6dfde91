package fakemac

import (
	"image"
	"maps"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

const (
	illegalArgument      native.AXError = -25201
	attributeUnsupported native.AXError = -25205
	actionUnsupported    native.AXError = -25206
	apiDisabled          native.AXError = -25211
	valueError                          = 5
)

// Attributes are an element's, by name. One that is a func() any is worked out when it is asked for.
type Attributes = map[string]any

// A Node is an element of an app's tree.
type Node struct {
	Attributes        Attributes
	Frame             image.Rectangle
	Children          []*Node
	Settable, Actions []string
	// Performed has the actions that it was asked for, and Asked counts the calls about it.
	Performed []string
	Asked     int
	IsGone    bool

	parent *Node
	app    *App
	window *Window
	onSet  func(attribute string, value any)
}

// El makes a Node.
func El(role string, frame image.Rectangle, attributes Attributes, children ...*Node) *Node {
	n := &Node{Attributes: Attributes{"AXRole": role}, Frame: frame}
	maps.Copy(n.Attributes, attributes)
	return n.Add(children...)
}

// Add gives n more children.
func (n *Node) Add(children ...*Node) *Node {
	for _, child := range children {
		child.parent, n.Children = n, append(n.Children, child)
	}
	return n
}

// Sets makes attributes settable.
func (n *Node) Sets(attributes ...string) *Node {
	n.Settable = append(n.Settable, attributes...)
	return n
}

// Pressable gives n the action AXPress.
func (n *Node) Pressable() *Node {
	n.Actions = append(n.Actions, "AXPress")
	return n
}

func (n *Node) nearest(fits func(*Node) bool) *Node {
	for n != nil && !fits(n) {
		n = n.parent
	}
	return n
}

func (n *Node) owner() *App {
	return n.nearest(func(around *Node) bool { return around.app != nil }).app
}

func (n *Node) at(p image.Point) *Node {
	for _, child := range slices.Backward(n.Children) {
		if p.In(child.Frame) && child.window == nil {
			return child.at(p)
		}
	}
	return n
}

// A handle is an AXUIElement. That of the whole system has no node.
type handle struct {
	node    *Node
	timeout float32
}

func (m *Mac) attribute(n *Node, name string) any {
	if n == nil {
		if name == "AXFocusedApplication" && m.Front != nil && !m.Front.IsShy {
			return m.Front.Node
		}
		return nil
	}
	if name == "AXValue" && n.Attributes["AXSubrole"] == "AXSecureTextField" {
		m.t.Error("a password was read")
	}
	switch value := n.Attributes[name].(type) {
	case func() any:
		return value()
	case nil:
		return m.implied(n, name)
	default:
		return value
	}
}

func (m *Mac) implied(n *Node, name string) any {
	switch content, _ := n.Attributes["AXValue"].(string); {
	case name == "AXChildren":
		return n.Children
	case name == "AXParent" && n.parent != nil:
		return n.parent
	case name == "AXPosition":
		return wrap(native.ValuePoint, n.Frame.Min)
	case name == "AXSize":
		return wrap(native.ValueSize, n.Frame.Size())
	case name == "AXNumberOfCharacters":
		return len(utf16.Encode([]rune(content)))
	case name == "AXFrontmost":
		return n.app != nil && n.app == m.Front
	case name == "AXWindows":
		return slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return child.Attributes["AXRole"] != "AXWindow" })
	}
	return nil
}

// message is a round trip to an element's app.
func (m *Mac) message(element native.Ref, answer func(*Node) native.AXError) native.AXError {
	h := as[*handle](m, element)
	switch {
	case !m.allows("Accessibility"):
		return apiDisabled
	case h.node == nil:
		return answer(nil)
	case h.node.IsGone || !slices.Contains(m.Apps, h.node.owner()):
		return native.InvalidUIElement
	case h.node.owner().IsHung:
		seconds := h.timeout
		if seconds == 0 {
			seconds = m.timeout
		}
		m.meanwhile(func() { time.Sleep(time.Duration(seconds * float32(time.Second))) })
		return native.CannotComplete
	case h.node.owner().IsMute:
		return native.CannotComplete
	}
	h.node.Asked++
	return answer(h.node)
}

func (m *Mac) give(value any, into *native.Ref) native.AXError {
	if value == nil {
		return attributeUnsupported
	}
	*into = m.create(value)
	return native.Success
}

func (m *Mac) fakeAccessibility() {
	c := m.Native
	c.AXIsProcessTrusted = func() bool { return m.allows("Accessibility") }
	c.AXUIElementCreateSystemWide = func() native.Ref { return m.allocate(&handle{}) }
	c.AXUIElementCreateApplication = func(pid int32) native.Ref {
		if app := m.app(int(pid)); app != nil {
			return m.create(app.Node)
		}
		return m.create(&Node{IsGone: true})
	}
	c.AXUIElementSetMessagingTimeout = func(element native.Ref, seconds float32) native.AXError {
		h := as[*handle](m, element)
		if h.timeout = seconds; h.node == nil {
			m.timeout = seconds
		}
		return native.Success
	}
	c.AXUIElementGetPid = func(element native.Ref, pid *int32) native.AXError {
		*pid = int32(as[*handle](m, element).node.owner().PID)
		return native.Success
	}
	c.AXUIElementGetWindow = func(element native.Ref, number *uint32) native.AXError {
		if drawn := as[*handle](m, element).node.nearest(func(n *Node) bool { return n.window != nil }); drawn != nil {
			*number = uint32(drawn.window.ID)
			return native.Success
		}
		return illegalArgument
	}
	c.AXUIElementCopyElementAtPosition = func(element native.Ref, x, y float32, into *native.Ref) native.AXError {
		return m.message(element, func(*Node) native.AXError {
			if at := image.Pt(int(x), int(y)); m.windowAt(at) != nil && m.windowAt(at).Node != nil {
				return m.give(m.windowAt(at).Node.at(at), into)
			}
			return attributeUnsupported
		})
	}
	m.fakeReading()
	m.fakeActing()
}

func (m *Mac) fakeReading() {
	c := m.Native
	c.AXUIElementCopyAttributeValue = func(element, name native.Ref, into *native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError { return m.give(m.attribute(n, m.text(name)), into) })
	}
	c.AXUIElementCopyAttributeValues = func(element, name native.Ref, first, most int, into *native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			if nodes, _ := m.attribute(n, m.text(name)).([]*Node); first < len(nodes) {
				return m.give(nodes[first:min(len(nodes), first+most)], into)
			}
			return illegalArgument
		})
	}
	c.AXUIElementGetAttributeValueCount = func(element, name native.Ref, count *int) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			nodes, _ := m.attribute(n, m.text(name)).([]*Node)
			*count = len(nodes)
			return native.Success
		})
	}
	c.AXUIElementCopyMultipleAttributeValues = func(element, names native.Ref, _ uint32, into *native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			var values []any
			for _, name := range as[array](m, names) {
				value := m.attribute(n, m.text(name))
				if value == nil {
					value = wrapped{kind: valueError}
				}
				values = append(values, value)
			}
			return m.give(values, into)
		})
	}
	c.AXUIElementCopyParameterizedAttributeValue = func(element, _, parameter native.Ref, into *native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			units, part := utf16.Encode([]rune(m.attribute(n, "AXValue").(string))), as[wrapped](m, parameter).part
			if part.Location+part.Length > len(units) {
				return illegalArgument
			}
			return m.give(text(units[part.Location:][:part.Length]), into)
		})
	}
}
