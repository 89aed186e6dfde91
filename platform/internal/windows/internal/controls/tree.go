//go:build windows

package controls

import (
	"image"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/lxn/win"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

const (
	maxControls = 6000
	// addressBar is the number of that field in Explorer and in file dialogs. It runs any command line that is typed into it.
	addressBar = 41477
)

// Tree returns root, which stands for a window, and the controls that show in that. It is not whole if time or room ran out.
func Tree(root platform.Element) (elements []platform.Element, isWhole bool) {
	c := at(win32.Window(root.Window), time.Now().Add(deadline))
	elements = c.branch(root, root.Bounds)
	return elements, c.err == nil && len(elements) < maxControls
}

// Root returns the element that stands for a window.
func Root(w platform.Window) platform.Element {
	c := at(win32.Window(w.ID), time.Time{})
	e := platform.Element{Ref: c.ref(), Parent: -1, Window: w.ID, Role: platform.RoleWindow, Name: w.Title, Bounds: w.Outer}
	if w.Modal {
		e.State = platform.Dialog | platform.Modal
	} else if c.class == "#32770" && w.Owner != 0 {
		e.State = platform.Dialog
	}
	return e
}

func (c *Control) branch(root platform.Element, clip image.Rectangle) []platform.Element {
	root.Bounds = clip
	elements, index, focus := []platform.Element{root}, map[win32.Window]int{c.Window: 0}, c.Focus()
	for _, w := range c.Descendants() {
		parent, isReached := index[w.Parent()]
		if !isReached || !w.IsVisible() || len(elements) == maxControls {
			continue
		}
		child := at(w, c.until)
		e := platform.Element{Parent: parent, Window: root.Window, Bounds: w.Rect().Intersect(elements[parent].Bounds)}
		if w == focus {
			e.State = platform.Focused
		}
		if !w.IsEnabled() {
			e.State |= platform.Disabled
		}
		if id := w.ControlID(); 0 < id && id < 0xffff {
			e.ID = strconv.Itoa(id)
		}
		if child.describe(&e); child.err != nil && w.Exists() {
			c.err = child.err
			break
		}
		elements[parent].State &^= platform.Canvas
		index[w], elements = len(elements), append(elements, e)
	}
	return elements
}

// Refine describes e by its handle if that is a plain Edit, which tells more, and sooner, than UI Automation does of it.
func Refine(e *platform.Element, w win32.Window, until time.Time) bool {
	c := at(w, until)
	if c.class == "edit" {
		c.describe(e)
	}
	return c.class == "edit"
}

func (c *Control) describe(e *platform.Element) {
	e.Ref = c.ref()
	switch {
	case c.isPassword():
		e.Role = platform.RolePassword
	case c.isEdit():
		c.describeEdit(e)
	case c.class == "button":
		c.describeButton(e)
	case c.class == "static" && c.Style()&win.SS_TYPEMASK != win.SS_ICON, c.class == "msctls_statusbar32":
		e.Role, e.Name = platform.RoleText, c.label()
	case c.class == "combobox":
		e.Role, e.Value = platform.RoleCombobox, decode(c.text(maxShownText))
	case c.class == "listbox" || c.class == "syslistview32" || c.class == "systreeview32": // whose rows only their own process can place
		e.Role, e.State = platform.RoleList, e.State|platform.Canvas
	case c.class == "scrollbar":
		e.Role = platform.RoleScrollbar
	case c.class == "msctls_trackbar32":
		const getPosition = win.WM_USER
		e.Role, e.Value = platform.RoleSlider, strconv.Itoa(c.ask(getPosition, 0, 0))
	default:
		e.Role, e.State = platform.RoleGroup, e.State|platform.Canvas
	}
}

var withoutMnemonic = strings.NewReplacer("&&", "&", "&", "")

func (c *Control) label() string {
	return strings.TrimSpace(withoutMnemonic.Replace(decode(c.text(maxShownText))))
}

func (c *Control) describeButton(e *platform.Element) {
	const kindMask, defaultSplit, defaultLink = 0xf, 0xd, 0xf
	e.Role, e.Name = platform.RoleButton, c.label()
	switch c.Style() & kindMask {
	case win.BS_CHECKBOX, win.BS_AUTOCHECKBOX, win.BS_3STATE, win.BS_AUTO3STATE:
		e.Role = platform.RoleCheckbox
	case win.BS_RADIOBUTTON, win.BS_AUTORADIOBUTTON:
		e.Role = platform.RoleRadio
	case win.BS_GROUPBOX:
		e.Role = platform.RoleGroup
	case win.BS_DEFPUSHBUTTON, defaultSplit, defaultLink:
		e.State |= platform.Default
	}
	if c.ask(win.BM_GETCHECK, 0, 0) == win.BST_CHECKED {
		e.State |= platform.Checked
	}
}

func (c *Control) describeEdit(e *platform.Element) {
	style, units := c.Style(), c.text(maxReadText)
	if style&win.ES_READONLY == 0 {
		e.State |= platform.Editable
	}
	if style&win.ES_MULTILINE != 0 {
		e.State |= platform.Multiline
	}
	if c.ControlID() == addressBar {
		e.State |= platform.Terminal
	}
	shown := units
	if len(units) > maxShownText {
		top := c.ask(win.EM_LINEINDEX, uintptr(c.ask(win.EM_GETFIRSTVISIBLELINE, 0, 0)), 0)
		shown = units[min(max(0, top), len(units)):]
		shown = shown[:min(len(shown), maxShownText)]
	}
	e.Role, e.Value = platform.RoleTextbox, decode(shown)
	if !e.State.Has(platform.Focused) {
		return
	}
	ends := new([2]uint32)
	c.ask(win.EM_GETSEL, uintptr(unsafe.Pointer(&ends[0])), uintptr(unsafe.Pointer(&ends[1])))
	if ends[0] != ends[1] {
		e.State |= platform.Selected
	}
	if e.Caret = -1; c.class == "edit" && len(shown) == len(units) && int(ends[1]) <= len(units) { // a rich one counts line ends otherwise
		e.Caret = utf8.RuneCountInString(decode(units[:ends[1]]))
	}
}
