//go:build windows

package controls

import (
	"cmp"
	"fmt"
	"time"
	"unsafe"

	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

const (
	maxOptions = 5000
	// longestItem is the room for one. The message that fetches it takes no size.
	longestItem = 1 << 15
)

// A listKind is the messages of a list or of a dropdown, which do the same by other numbers.
type listKind struct {
	count, length, text, chosen, choose uint32
	// notices are what it tells its parent when a person chooses.
	notices []uintptr
	// An item has text unless the style has one of ownerDrawn, and lacks hasStrings.
	ownerDrawn, hasStrings uint32
}

var listKinds = map[string]listKind{
	"combobox": {
		win.CB_GETCOUNT, win.CB_GETLBTEXTLEN, win.CB_GETLBTEXT, win.CB_GETCURSEL, win.CB_SETCURSEL, []uintptr{win.CBN_SELENDOK, win.CBN_SELCHANGE},
		win.CBS_OWNERDRAWFIXED | win.CBS_OWNERDRAWVARIABLE, win.CBS_HASSTRINGS,
	},
	"listbox": {
		win.LB_GETCOUNT, win.LB_GETTEXTLEN, win.LB_GETTEXT, win.LB_GETCURSEL, win.LB_SETCURSEL, []uintptr{win.LBN_SELCHANGE},
		win.LBS_OWNERDRAWFIXED | win.LBS_OWNERDRAWVARIABLE, win.LBS_HASSTRINGS,
	},
}

func (c *Control) items() (texts []string) {
	list, isList := listKinds[c.class]
	if style := c.Style(); !isList || style&list.ownerDrawn != 0 && style&list.hasStrings == 0 {
		return nil
	}
	count, room := c.ask(list.count, 0, 0), make([]uint16, longestItem)
	if count > maxOptions {
		c.err = fmt.Errorf("it has more than %d items", maxOptions)
	}
	for i := 0; i < count && c.err == nil; i++ {
		length := 0
		if c.ask(list.length, uintptr(i), 0) < len(room) {
			length = c.ask(list.text, uintptr(i), uintptr(unsafe.Pointer(&room[0])))
		}
		texts = append(texts, decode(room[:min(max(0, length), len(room))]))
	}
	return texts
}

// Options implements [platform.Accessibility]. A list that cannot be read has none.
func (c *Control) Options() (options []platform.Element) {
	texts := c.items()
	if len(texts) == 0 || c.err != nil {
		return nil
	}
	for i, text := range texts {
		options = append(options, platform.Element{Ref: fmt.Sprintf("%s#%d", c.ref(), i), Parent: -1, Role: platform.RoleItem, Name: text})
	}
	if chosen := c.ask(listKinds[c.class].chosen, 0, 0); c.err == nil && 0 <= chosen && chosen < len(options) {
		options[chosen].State = platform.Selected
	}
	return options
}

// Choose selects the item, which must still have its name, and tells the app as the list would have.
func (c *Control) Choose(name string) error {
	list, texts := listKinds[c.class], c.items()
	if c.item >= len(texts) || texts[c.item] != name || !c.IsEnabled() || c.ask(list.choose, uintptr(c.item), 0) < 0 {
		return cmp.Or[error](c.failure(), fault.New(fault.Unsupported, "item %q cannot be chosen directly", name))
	}
	for _, notice := range list.notices { // posted, since the app may answer with a dialog
		win.PostMessage(c.Parent().HWND(), win.WM_COMMAND, notice<<16|uintptr(uint16(c.ControlID())), uintptr(c.Window))
	}
	return c.failure()
}

// OfList returns a classic list or dropdown, which unlike any other tells its items while it is closed.
func OfList(w win32.Window) (*Control, bool) {
	c := at(w, time.Now().Add(deadline))
	_, isList := listKinds[c.class]
	return c, isList
}
