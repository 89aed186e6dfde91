package ax

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
)

// Limits of one walk.
const (
	maxNodes     = 6000
	maxDepth     = 80
	walkDeadline = 3 * time.Second
)

// Tree implements [platform.Accessibility].
func (c *Client) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	if len(windows) == 0 {
		return platform.Tree{}, nil
	}
	limited, cancel := context.WithTimeout(ctx, walkDeadline)
	defer cancel()
	q := c.query(limited)
	defer q.Close()
	pid := windows[0].PID
	app := q.app(pid)
	app.role() // which is Firefox's cue to build its tree
	isChromium, isAwake := c.isChromium(pid), false
	if isChromium {
		isAwake = time.Since(c.wake(app, pid)) > wakeWithin
	}
	w := &walk{refs: &c.refs, windows: windows, panes: app.panes(windows)}
	for _, window := range windows {
		w.visitWindow(app, window)
	}

	tree := platform.Tree{Elements: w.elements, Lags: isChromium || w.hasPage}
	isDialog := slices.ContainsFunc(windows, func(w platform.Window) bool { return w.Kind == platform.Normal && w.Owner != 0 })
	switch {
	case q.isHung:
		tree.Gap = platform.Hung
	case limited.Err() != nil || w.hasSkipped:
		tree.Gap = platform.TooLarge
	case isAwake && !w.hasPage && !isDialog:
		tree.Gap = platform.TreeOff
	case !w.hasContent:
		tree.Gap = platform.NoTree
	}
	return tree, ctx.Err()
}

// A walk visits what shows, one element after another, as an app answers.
type walk struct {
	refs     *refs
	windows  []platform.Window
	panes    []pane
	elements []platform.Element
	visited  int

	hasContent, hasPage, hasSkipped bool
}

// A place is what an element's ancestors mean for it.
type place struct {
	window platform.Window
	// clip is what scrolling leaves in sight.
	clip          image.Rectangle
	index, depth  int    // of the parent
	parent        string // its role
	inRow, onPage bool
	defaultButton element
}

func (w *walk) visitWindow(app element, window platform.Window) {
	var root element
	switch i := slices.IndexFunc(w.panes, func(p pane) bool { return p.id == window.ID }); {
	case i >= 0:
		root = w.panes[i].element
	case window.ID == MenuBarID(window.PID):
		root = app.related("AXMenuBar")
	case window.Kind == platform.Popup:
		root = app.q.popup(window, w.windows)
	}
	if !root.Exists() {
		return
	}
	f := root.facts()
	top := platform.Element{
		Ref: w.refs.name(root), Parent: -1, Window: window.ID, Role: platform.RoleWindow, Name: window.Title, State: f.state() & platform.Dialog, Bounds: window.Bounds,
	}
	if window.Modal {
		top.State |= platform.Modal | platform.Dialog
	}
	in := place{window: window, clip: window.Bounds, index: len(w.elements), parent: f.kind, defaultButton: root.related("AXDefaultButton")}
	w.elements = append(w.elements, top)
	children, _ := f.childrenInSight(in)
	for _, child := range children {
		w.visit(child, in)
	}
}

// visit reports whether the element is scrolled out of sight.
func (w *walk) visit(e element, in place) (isOutOfSight bool) {
	if w.visited++; w.visited > maxNodes || in.depth > maxDepth {
		w.hasSkipped = true
		return false
	}
	f := e.facts()
	if f.isNoise() || f.isOfAnotherWindow(in) {
		return false
	}
	// A group with no size may still hold much. A browser squashes what is off its page to a line at the edge.
	isSquashed := f.portable == platform.RoleRow && f.bounds.Dy() <= 1
	if isSquashed || !f.bounds.Empty() && !f.bounds.Overlaps(in.clip) {
		return true
	}
	described := f.describe(in)
	described.Ref, described.Parent, described.Window, described.Bounds = w.refs.name(e), in.index, in.window.ID, f.bounds.Intersect(in.clip)
	if e.is(in.defaultButton) {
		described.State |= platform.Default
	}
	w.hasContent, w.hasPage = w.hasContent || f.isContent(in), w.hasPage || f.kind == "AXWebArea"
	w.elements = append(w.elements, described)
	if !f.isLeaf() {
		w.descend(f, in)
	}
	return false
}

// isContent is false for what the system gives every app: its title bar and its menus.
func (f facts) isContent(in place) bool {
	const titleBarHeight = 32 // points
	isTitle := (f.portable == platform.RoleText || f.portable == platform.RoleImage) && f.bounds.Max.Y <= in.window.Bounds.Min.Y+titleBarHeight
	return in.window.Kind == platform.Normal && f.portable != platform.RoleGroup && windowButtons[f.subkind] == "" && !isTitle
}

// isOfAnotherWindow is true of a menu whether it is open or not: an open one is a popup. A page draws its own.
func (f facts) isOfAnotherWindow(in place) bool {
	return f.kind == "AXMenu" && !in.onPage || f.kind == "AXPopover" || f.kind == "AXSheet"
}

func (w *walk) descend(f facts, in place) {
	self := len(w.elements) - 1
	in.index, in.depth, in.parent = self, in.depth+1, f.kind
	in.inRow, in.onPage = in.inRow || f.kind == "AXRow", in.onPage || f.kind == "AXWebArea"
	if (f.kind == "AXScrollArea" || f.kind == "AXWebArea") && !f.bounds.Empty() {
		in.clip = in.clip.Intersect(f.bounds)
	}
	children, hasMore := f.childrenInSight(in)
	for _, child := range children {
		hasMore = w.visit(child, in) || hasMore
	}
	switch e := &w.elements[self]; e.Role {
	case platform.RoleList, platform.RoleTable, platform.RoleDocument:
		if hasMore || !f.bounds.In(e.Bounds) {
			e.State |= platform.Overflows
		}
	case platform.RoleRow:
		if !in.onPage && !slices.ContainsFunc(w.elements[self:], func(inner platform.Element) bool { return inner.Role == platform.RoleCell }) {
			e.State |= platform.Clickable
		}
	}
}

// childrenInSight asks a list for the rows that show, so that it need not make the others.
func (f facts) childrenInSight(in place) (children []element, hasMore bool) {
	switch {
	case f.kind == "AXMenuBar":
		return f.ownMenus(), false
	case f.portable == platform.RoleTable:
		if children = f.list("AXVisibleRows", maxNodes); len(children) > 0 {
			hasMore = f.count("AXRows") > len(children)
			// A browser's header only repeats the cells of its first row.
			if header := f.related("AXHeader"); header.Exists() && !in.onPage {
				children = slices.Insert(children, 0, header)
			}
			return children, hasMore
		}
	case f.portable == platform.RoleList:
		if children = f.list("AXVisibleChildren", maxNodes); len(children) > 0 {
			return children, f.count("AXChildren") > len(children)
		}
	}
	return f.list("AXChildren", maxNodes), false
}
