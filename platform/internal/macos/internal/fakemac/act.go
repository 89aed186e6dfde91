package fakemac

import (
	"slices"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

func (m *Mac) fakeActing() {
	c := m.Native
	c.AXUIElementIsAttributeSettable = func(element, name native.Ref, settable *bool) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			*settable = slices.Contains(n.Settable, m.text(name))
			return native.Success
		})
	}
	c.AXUIElementSetAttributeValue = func(element, name, value native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			plain := as[any](m, value)
			if _, isText := plain.(text); isText {
				plain = m.text(value)
			}
			return m.set(n, m.text(name), plain)
		})
	}
	c.AXUIElementCopyActionNames = func(element native.Ref, into *native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError { return m.give(n.Actions, into) })
	}
	c.AXUIElementPerformAction = func(element, action native.Ref) native.AXError {
		return m.message(element, func(n *Node) native.AXError {
			switch name := m.text(action); {
			case name == "AXRaise" && n.window != nil:
				m.raise(n.window)
			case slices.Contains(n.Actions, name):
				n.Performed = append(n.Performed, name)
			default:
				return actionUnsupported
			}
			return native.Success
		})
	}
}

func (m *Mac) set(n *Node, attribute string, value any) native.AXError {
	switch {
	case attribute == "AXFrontmost":
		m.Front = n.app
	case attribute == "AXMain" && n.window != nil:
		n.window.makeMain()
	case attribute == "AXMinimized" && n.window != nil:
		n.Attributes[attribute], n.window.IsOffScreen = value, value == true
	case !slices.Contains(n.Settable, attribute):
		return attributeUnsupported
	case n.onSet != nil:
		n.onSet(attribute, value)
	default:
		n.Attributes[attribute] = value
	}
	return native.Success
}
