//go:build windows

// Package controls reads and sets the classic controls of Windows, each of which is a window, by their messages.
//
// [Tree] stands in where UI Automation has nothing, and [Of] finds the control that an element stands for.
package controls

import (
	"errors"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/textfile"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

const (
	// deadline is for all the messages of one call.
	deadline     = 2 * time.Second
	maxShownText = 6000
	maxReadText  = 1 << 20
	refPrefix    = "hwnd:"
)

// A Control is one for the length of a call. Its first failure stays, and makes every later answer zero.
type Control struct {
	win32.Window
	// class is in lower case, and for a list's item is that of the list.
	class string
	item  int
	until time.Time
	err   error
}

func at(w win32.Window, until time.Time) *Control {
	class := strings.ToLower(w.BaseClass())
	if derived, ok := strings.CutPrefix(class, "windowsforms10."); ok {
		class, _, _ = strings.Cut(derived, ".")
	}
	return &Control{Window: w, class: class, until: until}
}

// Of returns the control that an element stands for, if it is one of this package's.
func Of(e platform.Element) (*Control, bool) {
	ref, ok := strings.CutPrefix(e.Ref, refPrefix)
	if !ok {
		return nil, false
	}
	handle, item, _ := strings.Cut(ref, "#")
	w, _ := strconv.ParseUint(handle, 16, 64)
	c := at(win32.Window(w), time.Now().Add(deadline))
	c.item, _ = strconv.Atoi(item)
	if !c.Exists() {
		c.err = windows.ERROR_INVALID_WINDOW_HANDLE
	}
	return c, true
}

func (c *Control) ref() string { return refPrefix + strconv.FormatUint(uint64(c.Window), 16) }

//go:uintptrescapes
func (c *Control) ask(message uint32, wParam, lParam uintptr) (answer int) {
	if c.err == nil && time.Now().After(c.until) {
		c.err = win32.ErrNoAnswer
	}
	if c.err == nil {
		answer, c.err = c.Send(time.Until(c.until), message, wParam, lParam)
	}
	return answer
}

func (c *Control) failure() error {
	switch {
	case c.err == nil:
		return nil
	case errors.Is(c.err, win32.ErrNoAnswer):
		return fault.New(fault.AppHung, "the app did not answer within %s", deadline)
	case !c.Exists():
		return fault.New(fault.StaleSnapshot, "that control is no longer there")
	}
	return fault.New(fault.Unsupported, "the control cannot be asked: %w", c.err)
}

// text returns at most limit UTF-16 units, with the line ends that the control has.
func (c *Control) text(limit int) []uint16 {
	if c.isPassword() {
		return nil
	}
	units := make([]uint16, 1+min(limit, max(0, c.ask(win.WM_GETTEXTLENGTH, 0, 0))))
	length := c.ask(win.WM_GETTEXT, uintptr(len(units)), uintptr(unsafe.Pointer(&units[0])))
	return units[:min(max(0, length), len(units)-1)]
}

func decode(units []uint16) string { return textfile.Newlines(windows.UTF16ToString(units)) }

func (c *Control) isEdit() bool { return c.class == "edit" || strings.HasPrefix(c.class, "richedit") }

// isPassword asks a control of any class, since Delphi and Visual Basic give their fields classes of their own.
func (c *Control) isPassword() bool {
	return c.isEdit() && c.Style()&win.ES_PASSWORD != 0 || c.ask(win.EM_GETPASSWORDCHAR, 0, 0) != 0
}

// Read implements [platform.Accessibility].
func (c *Control) Read() (string, error) {
	var lines []string
	switch {
	case c.class == "listbox":
		lines = c.items()
	case c.isEdit() || len(c.Descendants()) == 0:
		units := c.text(maxReadText + 1)
		if len(units) > maxReadText {
			return "", fault.New(fault.Unsupported, "there is too much to read at once: the limit is %d characters", maxReadText)
		}
		lines = []string{decode(units)}
	default:
		for _, e := range c.branch(platform.Element{}, c.Rect())[1:] {
			if line := strings.TrimSpace(e.Name + " " + e.Value); line != "" {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, "\n"), c.failure()
}

// SetValue replaces the text as a paste would, which the app hears of and the person can undo. WM_SETTEXT does neither.
func (c *Control) SetValue(value string) error {
	style := c.Style()
	if c.err == nil && (!c.isEdit() || style&(win.ES_READONLY|win.WS_DISABLED) != 0 || strings.Contains(value, "\x00")) {
		return fault.New(fault.Unsupported, "that control cannot be set directly")
	}
	if style&win.ES_MULTILINE != 0 {
		value = strings.ReplaceAll(textfile.Newlines(value), "\n", "\r\n")
	}
	c.ask(win.EM_SETSEL, 0, ^uintptr(0))
	c.ask(win.EM_REPLACESEL, win.TRUE, uintptr(unsafe.Pointer(win32.UTF16(value))))
	return c.failure()
}

// Shortcuts returns the chord of the letter that a button underlines.
func (c *Control) Shortcuts() []platform.Chord {
	if c.class != "button" {
		return nil
	}
	_, marked, _ := strings.Cut(strings.ReplaceAll(decode(c.text(maxShownText)), "&&", ""), "&")
	if marked == "" {
		return nil
	}
	return []platform.Chord{{"alt", platform.Key(strings.ToLower(string([]rune(marked)[0])))}}
}
