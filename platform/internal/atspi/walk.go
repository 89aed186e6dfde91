package atspi

import (
	"context"
	"image"
	"slices"
	"sync/atomic"

	"github.com/runtask/runtask/platform"
)

// Limits of one walk, beside its deadline.
const (
	maxNodes  = 6000
	maxDepth  = 80
	maxFrames = 100
	// maxMisfit is how far a frame may be from a window and still be it; shadows account for most.
	maxMisfit = 260
)

// Tree implements [platform.Accessibility].
func (c *Client) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	if len(windows) == 0 {
		return platform.Tree{}, nil
	}
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	first := windows[0]
	apps, _ := c.appsOf(limited, first.PID) // with no bus, there is no tree
	w := &walk{isRelative: c.isRelative}
	w.menus, windows = c.placeMenus(windows)
	for _, window := range windows {
		if window.Kind != platform.Normal {
			w.popups = append(w.popups, window)
		}
	}
	var tree platform.Tree
	for _, root := range gather(matchFrames(c.framesOf(limited, apps), windows), func(start visit) *branch { return w.visit(limited, start) }) {
		if root != nil {
			root.Role = platform.RoleWindow
			tree.Elements = root.flatten(tree.Elements, -1)
		}
	}
	tree.Elements = w.visitLooseMenus(limited, tree.Elements)
	tree.Lags = slices.ContainsFunc(apps, func(a *app) bool { return a.toolkit == browser })

	switch bare := len(tree.Elements) <= len(windows); {
	case bare && limited.Err() != nil:
		tree.Gap = platform.Hung
	case bare && tree.Lags && first.Owner == 0:
		tree.Gap = platform.TreeOff
	case bare: // also a browser's file dialog, which is another toolkit's
		tree.Gap, tree.Lags = platform.NoTree, false
	case limited.Err() != nil || w.skipped.Load():
		tree.Gap = platform.TooLarge
	}
	return tree, ctx.Err()
}

// A walk visits what shows, all siblings at once.
type walk struct {
	popups     []platform.Window
	menus      []placedMenu
	isRelative bool
	visited    atomic.Int32
	skipped    atomic.Bool
}

// A visit is a node, and what its ancestors mean for it.
type visit struct {
	node   node
	layer  layer
	depth  int
	under  node
	parent role
	// fills is where the parent is on the screen, if this is its only child.
	fills image.Rectangle
}

// A branch is an element with its children.
type branch struct {
	platform.Element
	children []*branch
}

// facts is what is asked of every node that shows.
type facts struct {
	states     states
	role       role
	name       string
	extents    image.Rectangle
	interfaces interfaces
	childCount int
	// actions is known only of what may be a control in disguise.
	actions []string
}

func (n node) facts(ctx context.Context, known states) (f facts) {
	f.states = known
	together(
		func() { f.role = n.role(ctx) },
		func() { f.name = n.name(ctx) },
		func() { f.extents = n.extents(ctx) },
		func() { f.interfaces = n.app.offers.of(ctx, n) },
		func() { f.childCount = n.childCount(ctx) },
	)
	return f
}

// isGhost reports whether a node that claims to show does not. Empty extents
// alone prove nothing: GTK 3 gives them to a tab that holds the whole editor.
func (f facts) isGhost(kit toolkit) bool {
	return f.role == 0 || f.role == roleSeparator || f.extents.Empty() && (f.role == roleMenuBar || kit == gtk4)
}

// clips reports whether the node's children show only inside it.
func (f facts) clips(kit toolkit) bool {
	switch {
	case kit == browser:
		return f.role == roleWebDocument || f.scrolls()
	case kit == qt && f.role.portable() == platform.RoleGroup: // its scroll areas have no role of their own
		return true
	}
	return f.role == roleScrollPane || f.role == roleViewport || f.role.portable() == platform.RoleTable || f.role.portable() == platform.RoleList
}

func (w *walk) visit(ctx context.Context, v visit) *branch {
	if w.visited.Add(1) > maxNodes || v.depth > maxDepth {
		w.skipped.Store(true)
		return nil
	}
	states := v.node.states(ctx)
	if !states.shows(v.node.app.toolkit) {
		return nil
	}
	f := v.node.facts(ctx, states)
	kit := v.node.app.toolkit
	if f.isGhost(kit) {
		return nil
	}
	if f.interfaces.has("Action") && f.role.mayBeDisguised(kit) {
		f.actions = v.node.actionNames(ctx)
	}
	l := w.menuLayer(v)
	if w.isRelative && f.role == roleWebDocument {
		l.density = v.node.density(ctx)
	}
	if kit == otherToolkit && !v.fills.Empty() && f.role.portable() == platform.RoleGroup {
		l = l.realigned(f.extents, v.fills)
	}
	inMenu := v.parent == roleMenu || v.parent == rolePopupMenu || v.parent == roleMenuItem
	l = l.popupFor(w.popups, kit, f.extents, inMenu)
	needsPopup := inMenu && f.role.portable() == platform.RoleMenuItem || v.parent == roleComboBox && f.role.portable() == platform.RoleList
	if needsPopup && l.window.Kind == platform.Normal && (kit == otherToolkit || kit == qt) {
		return nil // its list is closed, or it is scrolled out of a long one
	}
	if w.isRelative && kit == gtk4 && l.window.Kind == platform.Normal && (f.role == roleMenu || isPopover(f.name)) {
		return nil // it is not where it says
	}
	b := &branch{Element: platform.Element{
		Ref: v.node.ref(), Window: l.window.ID, Role: f.role.portable(), Name: f.name,
		State: states.portable() | f.role.implied(), Bounds: l.toScreen(f.extents).Intersect(l.clip),
	}}
	if f.clips(kit) && !f.extents.Empty() {
		l.clip = b.Bounds
	}
	together(
		func() { v.node.detail(ctx, f, &b.Element) },
		func() { b.children = w.descend(ctx, v, f, l) },
	)
	if b.Role == platform.RoleList || b.Role == platform.RoleTable || b.Role == platform.RoleDocument {
		// Toolkits other than browsers also keep rows that never show.
		isCut := func(child *branch) bool {
			return child == nil && (kit == browser || b.Role == platform.RoleTable) || child != nil && child.Bounds.Empty()
		}
		if len(b.children) < f.childCount || slices.ContainsFunc(b.children, isCut) {
			b.State |= platform.Overflows
		}
	}
	if kit == browser {
		b.inferFromMarkup(f)
	}
	if v.parent == roleSpreadsheet && f.role == roleTable {
		b.Role = platform.RoleSheet
	}
	if f.role == roleSpreadsheet {
		placeCellEditor(b)
	}
	return b
}

func (w *walk) descend(ctx context.Context, v visit, f facts, l layer) []*branch {
	if f.childCount == 0 || f.role.portable() == platform.RolePassword || w.isClosedMenu(v, f) {
		return nil
	}
	if v.parent == roleSpreadsheet && f.role == roleTable {
		return sheetCells(ctx, v.node, l)
	}
	var fills image.Rectangle
	if f.childCount == 1 {
		fills = l.toScreen(f.extents)
	}
	return gather(w.childrenInSight(ctx, v.node, f, l), func(child node) *branch {
		return w.visit(ctx, visit{child, l, v.depth + 1, v.node, f.role, fills})
	})
}

// isClosedMenu saves asking each item whether it shows. In these toolkits an open menu is a popup.
func (w *walk) isClosedMenu(v visit, f facts) bool {
	kit := v.node.app.toolkit
	return f.role == roleMenu && v.parent == roleMenuBar && len(w.popups) == 0 && !w.isRelative && (kit == otherToolkit || kit == qt)
}

func (b *branch) each(do func(*branch)) {
	if b != nil {
		do(b)
		for _, child := range b.children {
			child.each(do)
		}
	}
}

func (b *branch) flatten(into []platform.Element, parent int) []platform.Element {
	b.Parent = parent
	self := len(into)
	into = append(into, b.Element)
	for _, child := range b.children {
		if child != nil {
			into = child.flatten(into, self)
		}
	}
	return into
}
