//go:build linux

package sway

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// probeMark begins with an underscore, so sway does not draw it.
const probeMark = "_run-task"

var virtualPointer = regexp.MustCompile(`^0:0:\w*virtual_pointer\w*$`)

type input struct {
	Identifier string
	Layout     string `json:"xkb_active_layout_name"`
}

// HasLayout reports whether a keyboard has the layout of this name.
func (c *Conn) HasLayout(name string) (bool, error) {
	var inputs []input
	err := c.ask(getInputs, "", &inputs)
	return slices.ContainsFunc(inputs, func(in input) bool { return in.Layout == name }), err
}

// UnderPointer returns the window that sway would give a click to, menus and all. It is 0 over a panel, a notification or an X11 menu.
//
// Sway has no such question. So the wheel of a virtual pointer is bound, for a moment, to marking the window under it,
// and turnRight must turn that a notch to the right. No window gets the notch.
func (c *Conn) UnderPointer(turnRight func() error) (platform.WindowID, error) {
	var inputs []input
	if err := c.ask(getInputs, "", &inputs); err != nil {
		return 0, err
	}
	i := slices.IndexFunc(inputs, func(in input) bool { return virtualPointer.MatchString(in.Identifier) })
	if i < 0 {
		return 0, fault.New(fault.Desktop, "sway does not list our pointer")
	}
	wheel := "--whole-window --input-device=" + inputs[i].Identifier + " button7"
	return c.probe("bindsym "+wheel+" mark --add "+probeMark, turnRight, "unbindsym "+wheel)
}

// IsLocked reports a lock screen behind which a window has taken the focus. From sway 1.8 on, the tree then looks as if there were none.
//
// So a key that no keyboard has is bound, for a moment, to marking that window if the screen is locked, and else to nothing.
// tap must strike it, by the kernel's number. No window gets it, nor does the lock screen.
func (c *Conn) IsLocked(tap func(code int) error) (bool, error) {
	const code, key = 195, " --no-repeat --inhibited 203"
	marked, err := c.probe("bindcode"+key+" nop; bindcode --locked"+key+" mark --add "+probeMark,
		func() error { return tap(code) }, "unbindcode"+key+"; unbindcode --locked"+key)
	return marked != 0, err
}

// probe returns the window that is marked by some input, between two commands.
func (c *Conn) probe(bind string, input func() error, unbind string) (platform.WindowID, error) {
	c.probing.Lock()
	defer c.probing.Unlock()
	if err := c.run("unmark " + probeMark + "; " + bind); err != nil {
		return 0, err
	}
	var root node
	err := cmp.Or(input(), c.ask(getTree, "", &root), c.run(unbind+"; unmark "+probeMark))
	for _, l := range root.leaves(false, 0) {
		if slices.Contains(l.Marks, probeMark) {
			return l.ID, err
		}
	}
	return 0, err
}
