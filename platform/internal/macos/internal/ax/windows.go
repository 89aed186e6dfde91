package ax

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
)

const (
	maxWindows = 200
	// maxParts is how many children of a window are searched for a sheet, and how many menus a bar may have.
	maxParts = 200
)

// A pane is the element of one of the window server's windows.
type pane struct {
	element
	id platform.WindowID
	// sheetOf is the window that a sheet hangs from.
	sheetOf element
}

// panes finds the elements of an app's windows. A sheet is a window to the window server, and a child of one to the app.
func (e element) panes(windows []platform.Window) (all []pane) {
	left := slices.DeleteFunc(slices.Clone(windows), func(w platform.Window) bool {
		return w.Kind == platform.Popup || w.Kind == platform.Tooltip || w.ID == MenuBarID(w.PID)
	})
	take := func(fits func(platform.Window) bool) (id platform.WindowID) {
		if i := slices.IndexFunc(left, fits); i >= 0 {
			id = left[i].ID
			left = slices.Delete(left, i, i+1)
		}
		return id
	}
	add := func(found, sheetOf element) {
		number := found.windowNumber()
		all = append(all, pane{found, take(func(w platform.Window) bool { return w.ID == number }), sheetOf})
	}
	for _, window := range e.list("AXWindows", maxWindows) {
		add(window, element{})
	}
	mayBeSheet := func(w platform.Window) bool { return !w.Hidden && w.Kind == platform.Normal }
	for i := 0; i < min(len(all), maxWindows) && slices.ContainsFunc(left, mayBeSheet); i++ {
		for _, child := range all[i].list("AXChildren", maxParts) {
			if child.role() == "AXSheet" {
				add(child, all[i].element)
			}
		}
	}
	for i, p := range all { // what another process draws, as a Save panel is, may go by that one's number
		if p.id == 0 && len(left) > 0 {
			frame := p.frame()
			all[i].id = take(func(w platform.Window) bool { return w.Outer == frame })
		}
	}
	return slices.DeleteFunc(all, func(p pane) bool { return p.id == 0 })
}

func idOf(panes []pane, e element) platform.WindowID {
	if i := slices.IndexFunc(panes, func(p pane) bool { return p.is(e) }); i >= 0 {
		return panes[i].id
	}
	return 0
}

// A Detail is what an app says of one of its windows.
type Detail struct {
	Title string
	Owner platform.WindowID
	Modal bool
}

// A Description is what an app says of its windows.
type Description struct {
	// Windows lacks what the app counts as no window, such as a popover.
	Windows map[platform.WindowID]Detail
	// Focused takes keys while the app has the keyboard. It is 0 if none does.
	Focused platform.WindowID
}

// Describe asks an app about its windows, and reports whether it answered in time.
func (c *Client) Describe(ctx context.Context, windows []platform.Window, patience time.Duration) (d Description, answered bool) {
	q := c.query(ctx)
	defer q.Close()
	q.patience = patience
	app := q.app(windows[0].PID)
	roles := app.getAll("AXFocusedWindow", "AXMainWindow")
	panes := app.panes(windows)
	main := idOf(panes, q.element(roles["AXMainWindow"]))
	focused := q.element(roles["AXFocusedWindow"])
	d = Description{Windows: map[platform.WindowID]Detail{}, Focused: idOf(panes, focused)}
	if d.Focused == 0 { // as for a popover
		d.Focused = focused.windowNumber()
	}
	for _, p := range panes { // each before its sheets
		values := p.getAll("AXTitle", "AXDescription", "AXSubrole", "AXModal", "AXMinimized")
		detail := Detail{Title: values["AXTitle"].Text(), Modal: values["AXModal"].IsTrue()}
		isPanel := slices.Contains([]string{"AXDialog", "AXSystemDialog", "AXFloatingWindow"}, values["AXSubrole"].Text())
		switch {
		case p.sheetOf.Exists():
			detail = Detail{Title: firstText(values["AXTitle"], values["AXDescription"]), Owner: idOf(panes, p.sheetOf), Modal: true}
			if d.Focused != 0 && d.Focused == detail.Owner {
				d.Focused = p.id
			}
		case values["AXMinimized"].IsTrue(): // which then calls itself a dialog
		case (isPanel || detail.Modal) && p.id != main:
			detail.Owner = main
		}
		d.Windows[p.id] = detail
	}
	return d, !q.isOver()
}

// Raise asks for a window to be shown, and given the keyboard. siblings are all the windows of its app.
func (c *Client) Raise(ctx context.Context, w platform.Window, siblings []platform.Window) error {
	q := c.query(ctx)
	defer q.Close()
	app := q.app(w.PID)
	app.set("AXHidden", q.Bool(false))
	panes := app.panes(siblings)
	for _, p := range slices.Backward(panes) { // from a sheet to the window that it hangs from
		switch {
		case p.id != w.ID:
		case p.sheetOf.Exists():
			w.ID = idOf(panes, p.sheetOf)
		default:
			if p.get("AXMinimized").IsTrue() {
				p.set("AXMinimized", q.Bool(false))
			}
			p.set("AXMain", q.Bool(true))
			p.perform("AXRaise")
		}
	}
	app.set("AXFrontmost", q.Bool(true))
	return q.err()
}

// MenuBarID names an app's menu bar as a window. The window server's own numbers have 32 bits.
func MenuBarID(pid int) platform.WindowID { return 1<<32 | platform.WindowID(pid) }

// MenuBar returns where an app's menus are, or would be if it were in front.
func (c *Client) MenuBar(ctx context.Context, pid int) (area image.Rectangle) {
	q := c.query(ctx)
	defer q.Close()
	q.patience = Glance
	for _, menu := range q.app(pid).related("AXMenuBar").ownMenus() {
		area = area.Union(menu.frame())
	}
	return area
}

// ownMenus leaves out the first menu of a bar. That is the Apple menu, which shuts the Mac down and opens other apps.
func (e element) ownMenus() []element {
	menus := e.list("AXChildren", maxParts)
	return menus[min(1, len(menus)):]
}

// popup returns the element that fills one of an app's windows. Apps list no popups, so it is found from what is drawn there.
func (q *query) popup(w platform.Window, stack []platform.Window) (whole element) {
	const slack = 12 // points
	inner := w.Bounds.Inset(2 * slack)
	probes := []image.Point{inner.Min.Add(inner.Max).Div(2), inner.Min, inner.Max}
	i := slices.IndexFunc(probes, func(p image.Point) bool { return platform.WindowAt(stack, p).ID == w.ID })
	if i < 0 {
		return whole
	}
	for e, depth := q.systemWide().at(probes[i]), 0; e.Exists() && depth < maxDepth; e, depth = e.parent(), depth+1 {
		switch role := e.role(); {
		case role == "AXMenu" || role == "AXPopover":
			return e
		case role == "AXSheet" || role == "AXApplication":
			return whole
		case e.windowNumber() == w.ID || q.AXUIElementGetWindow == nil:
			if frame := e.frame(); !frame.Empty() && frame.In(w.Bounds.Inset(-slack)) {
				whole = e
			}
		}
	}
	return whole
}
