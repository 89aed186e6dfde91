//go:build linux

package sway

import (
	"cmp"
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
)

// A Stack is sway's windows, front to back. It has no menus, panels or notifications, of which sway tells nothing.
type Stack struct {
	Windows []Window
	// IsTaken is set if the keyboard is with no window or workspace: a lock screen has it, or a launcher.
	IsTaken bool
}

// A Window lacks what only its process can tell. Its Owner is known if it is an X11 app's.
type Window struct {
	platform.Window
	// Floats is set for one that is not tiled, as dialogs are not.
	Floats bool
	IsX11  bool
	// Recency is 0 for the window that had the keyboard last, and more for those before.
	Recency int
}

type node struct {
	ID                 platform.WindowID
	Type, Name, Layout string
	Shell              string // set for a window
	AppID              string `json:"app_id"`
	PID                int
	Marks              []string
	Focused, Visible   bool
	Focus              []platform.WindowID
	Rect               box
	WindowRect         box `json:"window_rect"`
	DecoRect           box `json:"deco_rect"`
	Nodes              []*node
	FloatingNodes      []*node `json:"floating_nodes"`
	Window             uint32  // X11's number for it
	Properties         struct {
		Class        string
		TransientFor uint32 `json:"transient_for"`
	} `json:"window_properties"`
}

type box struct{ X, Y, Width, Height int }

func (b box) rectangle() image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

// A leaf is a window's node, and what its ancestors mean for it.
type leaf struct {
	*node
	isTab bool
	// height is 0 if it is tiled, and else its place among the floating ones from the bottom.
	height int
}

// leaves returns the windows under n, the latest to have had the keyboard first.
func (n *node) leaves(isTab bool, height int) (found []leaf) {
	if n.Shell != "" {
		return []leaf{{n, isTab, height}}
	}
	children := slices.DeleteFunc(slices.Concat(n.Nodes, n.FloatingNodes), func(child *node) bool { return child == nil })
	slices.SortStableFunc(children, func(a, b *node) int {
		return cmp.Compare(uint(slices.Index(n.Focus, a.ID)), uint(slices.Index(n.Focus, b.ID)))
	})
	for _, child := range children {
		floatsAt := 1 + slices.Index(n.FloatingNodes, child)
		found = append(found, child.leaves(floatsAt == 0 && (n.Layout == "tabbed" || n.Layout == "stacked"), max(height, floatsAt))...)
	}
	return found
}

func (n *node) hasFocus() bool {
	return n != nil && (n.Focused || slices.ContainsFunc(slices.Concat(n.Nodes, n.FloatingNodes), (*node).hasFocus))
}

func (n *node) stack() Stack {
	leaves := n.leaves(false, 0)
	stack, heights := Stack{IsTaken: !n.hasFocus()}, map[platform.WindowID]int{}
	for recency, l := range leaves {
		w := l.window()
		isParent := func(other leaf) bool { return other.Window != 0 && other.Window == l.Properties.TransientFor }
		if i := slices.IndexFunc(leaves, isParent); i >= 0 {
			w.Owner = leaves[i].ID
		}
		w.Recency, heights[w.ID] = recency, l.height
		if w.Hidden {
			heights[w.ID] = -1
		}
		stack.Windows = append(stack.Windows, w)
	}
	slices.SortStableFunc(stack.Windows, func(a, b Window) int { return cmp.Compare(heights[b.ID], heights[a.ID]) })
	return stack
}

func (l leaf) window() Window {
	outer := l.Rect.rectangle()
	bounds := l.WindowRect.rectangle().Add(outer.Min)
	if !l.isTab { // a bar of tabs is no one window's
		outer.Min.Y -= l.DecoRect.Height
	}
	return Window{Floats: l.height > 0, IsX11: l.Shell == "xwayland", Window: platform.Window{
		ID: l.ID, Title: l.Name, App: cmp.Or(l.AppID, l.Properties.Class), PID: max(0, l.PID),
		Bounds: bounds, Outer: outer.Union(bounds), Active: l.Focused, Hidden: !l.Visible,
	}}
}
