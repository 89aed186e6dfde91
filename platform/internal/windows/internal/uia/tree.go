//go:build windows

package uia

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/controls"
	"github.com/runtask/runtask/platform/internal/windows/internal/kind"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// Limits of one walk, beside its deadline.
const (
	maxNodes = 6000
	maxDepth = 80
)

// Tree implements [platform.Accessibility].
func (c *Client) Tree(ctx context.Context, windows []platform.Window) (tree platform.Tree, _ error) {
	if len(windows) == 0 {
		return tree, nil
	}
	main := windows[len(windows)-1]
	w, err := com.Do(ctx, c.apartment, uint64(main.ID), deadline+grace, func(s *session) (*walk, error) { return s.walk(windows), nil })
	if err != nil { // it hangs, or the system has none
		w = &walk{isCut: true, branches: make([][]platform.Element, len(windows))}
	}
	for i, branch := range w.branches {
		// A window that offers nothing still has a title bar.
		if !slices.ContainsFunc(branch, func(e platform.Element) bool { return isContent(e, windows[i]) }) && ctx.Err() == nil {
			if byHandle, isWhole := controls.Tree(controls.Root(windows[i])); len(byHandle) >= len(branch) || slices.ContainsFunc(byHandle, isControl) {
				branch, w.isCut = byHandle, w.isCut || !isWhole
			}
		}
		tree.Elements = graft(tree.Elements, branch)
	}
	class := win32.Window(main.ID).Class()
	tree.Lags = kind.IsBrowser(class)
	switch {
	case !slices.ContainsFunc(tree.Elements, func(e platform.Element) bool { return isContent(e, main) || e.Window != main.ID && isControl(e) }):
		if tree.Gap = platform.NoTree; kind.IsChromium(class) {
			tree.Gap = platform.TreeOff
		}
	case w.isCut:
		tree.Gap = platform.TooLarge
	}
	return tree, ctx.Err()
}

func isControl(e platform.Element) bool {
	return e.Role != platform.RoleWindow && (e.Role != platform.RoleGroup || e.State.Has(platform.Clickable))
}

func isContent(e platform.Element, w platform.Window) bool {
	return isControl(e) && e.Bounds.Min.Add(e.Bounds.Max).Div(2).In(w.Bounds)
}

func graft(tree, branch []platform.Element) []platform.Element {
	offset := len(tree)
	for _, e := range branch {
		if e.Parent >= 0 {
			e.Parent += offset
		}
		tree = append(tree, e)
	}
	return tree
}

// A walk visits what shows, one level at a time. A single call for a whole window could be neither bounded nor cut short.
type walk struct {
	*session
	windows []platform.Window
	// branches has one list for each window.
	branches [][]platform.Element
	// seen keeps a menu from being listed again under the window that it belongs to.
	seen  map[string]bool
	isCut bool
}

// A visit is an element whose children are yet to be fetched.
type visit struct {
	element
	index, depth int
	clip         image.Rectangle
}

func (s *session) walk(windows []platform.Window) *walk {
	if len(s.known) > mostKnown {
		s.forget()
	}
	s.until = time.Now().Add(deadline)
	w := &walk{session: s, windows: windows, seen: map[string]bool{}}
	for _, window := range windows {
		w.branches = append(w.branches, inReadingOrder(w.window(window)))
	}
	return w
}

func (s *session) walkAgain(id platform.WindowID) {
	until, bounds := s.until, win32.Window(id).Frame()
	s.walk([]platform.Window{{ID: id, Bounds: bounds, Outer: bounds}})
	s.until = until
}

// window goes breadth first, so that a long list cannot use up the time of the buttons after it.
func (w *walk) window(window platform.Window) []platform.Element {
	root := element{w.automation.Get(abi.ElementFromHandle, uintptr(window.ID))}
	defer root.Release()
	list := []platform.Element{controls.Root(window)}
	for queue := []visit{{element: root, clip: window.Outer}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if w.isSpent() || v.depth > maxDepth {
			w.isCut = true
			break
		}
		for _, child := range w.children(v.element, w.inSight) {
			ref := child.ref()
			if w.isSpent() || w.seen[ref] || w.isLeftOut(child, window) {
				w.isCut = w.isCut || w.isSpent()
				child.Release()
				continue
			}
			w.seen[ref] = true
			w.remember(ref, child)
			e, clip := w.place(child, list[v.index], v.clip)
			if e.Parent = v.index; !child.isLeaf(e.Role) && list[v.index].Role != platform.RoleSheet {
				queue = append(queue, visit{child, len(list), v.depth + 1, clip})
			}
			list = append(list, e)
		}
	}
	return list
}

func (w *walk) isSpent() bool { return len(w.seen) >= maxNodes || w.isLate() }

// isLeftOut is also true of a dialog, which counts as a child of its owner, and may be one that is off limits.
func (w *walk) isLeftOut(e element, window platform.Window) bool {
	handle := e.handle()
	isAnotherWindow := handle != 0 && handle.Root() != 0 && platform.WindowID(handle.Root()) != window.ID
	return isAnotherWindow || e.controlType() == abi.Separator || e.controlType() == abi.Thumb
}

// place describes an element, and returns the area in which its children show.
func (w *walk) place(e element, parent platform.Element, clip image.Rectangle) (platform.Element, image.Rectangle) {
	described, bounds := w.describe(e, parent), e.bounds()
	described.Window = parent.Window
	for _, popup := range w.windows {
		if popup.Kind == platform.Popup && isDrawnBy(e, bounds, popup) {
			described.Window, clip = popup.ID, popup.Outer
		}
	}
	described.Bounds = bounds.Intersect(clip)
	isArea := slices.Contains([]platform.Role{platform.RoleList, platform.RoleTable, platform.RoleSheet, platform.RoleDocument}, described.Role)
	if !bounds.Empty() && (e.has(abi.Scrolls) || isArea && !e.isOnPage() || described.Role == platform.RoleDocument) {
		clip = described.Bounds
	}
	return described, clip
}

// isDrawnBy finds the menus and lists of XAML and Chromium, which are in the main window's tree although a popup draws them.
func isDrawnBy(e element, bounds image.Rectangle, popup platform.Window) bool {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	mayPopUp := slices.Contains([]abi.ControlType{abi.Menu, abi.List, abi.Window}, e.controlType())
	return mayPopUp && bounds.Inset(2).In(popup.Outer) && 2*area(bounds) > area(popup.Outer)
}

// inReadingOrder puts each element straight before all that is inside it.
func inReadingOrder(list []platform.Element) (ordered []platform.Element) {
	children := make([][]int, len(list))
	for i, e := range list[1:] {
		children[e.Parent] = append(children[e.Parent], i+1)
	}
	var add func(i, parent int)
	add = func(i, parent int) {
		self, e := len(ordered), list[i]
		e.Parent = parent
		ordered = append(ordered, e)
		for _, child := range children[i] {
			add(child, self)
		}
	}
	add(0, -1)
	return ordered
}

// brief describes an element by what came with it.
func brief(e element) platform.Element {
	role := e.role()
	described := platform.Element{Ref: e.ref(), Parent: -1, Role: role, Name: e.name(), ID: e.text(abi.ID), State: e.state(role)}
	if role != platform.RoleGroup {
		described.Name = cmp.Or(described.Name, e.text(abi.Help))
	}
	return described
}
