// Package som turns a window into what a model is shown: a Set-of-Mark picture,
// in which each control has a numbered box, and the list of those numbers.
//
// [Observe] takes a [Frame], [Frame.Picture] draws it, [Frame.Describe] lists
// it, and [Picture.ToScreen] maps a point of the picture back.
package som

import (
	"context"
	"image"
	"iter"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// A Frame is one window, with its menus, its dialogs and the windows that own it, at one moment.
type Frame struct {
	// Window is the window in front. It is zero if there is none to work in.
	Window platform.Window
	// Shown is Window, its popups, its dialogs and its owners, front to back.
	Shown []platform.Window
	// Others is the other apps' and documents' windows.
	Others []platform.Window
	// Elements has each parent before its children.
	Elements []Element
	// Marks indexes Elements: mark 1 is Elements[Marks[0]].
	Marks []int
	Gap   platform.Gap
	// Lags is set for an app that is slow to show what input did.
	Lags bool
	// Pixels covers Shown, with the screen's coordinates. Other windows are blanked out.
	Pixels *image.RGBA

	blanks  []image.Rectangle
	changed <-chan struct{}
}

// An Element is a [platform.Element] whose Bounds are cut to what no other
// window covers, and whose Name may come from the text in or beside it.
type Element struct {
	platform.Element
	// Mark is its number in this frame, or 0.
	Mark int
	// Control is set for what can be acted on, even if the marks ran out.
	Control bool
	// Near is text in the same row, for a control that has namesakes.
	Near string
	// Ink is the box round the words or the icon of an element that is [platform.Drawn]. It may be empty.
	Ink image.Rectangle
	// IsRemembered is set if its Name is from an earlier look, and is not written in it.
	IsRemembered bool

	spoken bool // its text is already a control's name
}

// Visible reports whether any of e can be seen.
func (e *Element) Visible() bool { return !e.Bounds.Empty() }

// IsDrawn reports whether e is known from the picture alone. e may be nil.
func (e *Element) IsDrawn() bool { return e != nil && e.State.Has(platform.Drawn) }

// IsButton reports whether e is a button, of the plain kind or one that stays down.
func (e *Element) IsButton() bool {
	return e.Role == platform.RoleButton || e.Role == platform.RoleToggle
}

// TakesText reports whether e can be typed into.
func (e *Element) TakesText() bool {
	return e.State.Has(platform.Editable) || e.Role == platform.RoleSpinner
}

// IsField is TakesText that is also true of a password's field. e may be nil.
func (e *Element) IsField() bool {
	return e != nil && (e.TakesText() || e.Role == platform.RolePassword)
}

// ActsAsOne reports whether it makes no difference where in e a click goes.
func (e *Element) ActsAsOne() bool {
	whole := []platform.Role{platform.RoleMenu, platform.RoleMenuItem, platform.RoleTab, platform.RoleLink}
	return e.IsButton() || isTicked(e) || slices.Contains(whole, e.Role) || e.Role == platform.RoleTextbox && e.Value == ""
}

// IsArea reports whether e is something to scroll or read, rather than to click.
func (e *Element) IsArea() bool {
	return e.Role == platform.RoleList || e.Role == platform.RoleTable || e.Role == platform.RoleSheet || e.Role == platform.RoleDocument
}

// Centre is where to click.
func (e *Element) Centre() image.Point { return e.Bounds.Min.Add(e.Bounds.Max).Div(2) }

// Observe looks at one window of stack, which runs from front to back. The zero
// window gives an empty frame.
func Observe(ctx context.Context, d platform.Desktop, stack []platform.Window, window platform.Window) (*Frame, error) {
	return ObserveWith(ctx, d, nil, stack, window)
}

// ObserveWith is [Observe] that also marks what a sight, which may be nil, finds where the tree is blank.
func ObserveWith(ctx context.Context, d platform.Desktop, see Sight, stack []platform.Window, window platform.Window) (*Frame, error) {
	f := &Frame{Window: window}
	for _, w := range stack {
		switch {
		case belongsWith(w, window, stack):
			f.Shown = append(f.Shown, w)
		case w.Kind == platform.Normal && !w.OffLimits:
			f.Others = append(f.Others, w)
		}
	}
	f.changed = d.NextChange(f.Shown...)
	if window.ID == 0 {
		return f, nil
	}

	var area image.Rectangle
	for _, w := range f.Shown {
		area = area.Union(w.Outer.Intersect(d.Bounds()))
	}
	if area.Empty() {
		return nil, fault.New(fault.Desktop, "window %q is outside the monitor in use", window.Title).
			WithHint("move the window, or choose its monitor with --monitor")
	}
	tree, err := d.Tree(ctx, f.usable())
	if err != nil {
		return nil, err
	}
	if f.Pixels, err = d.Capture(ctx, area); err != nil {
		return nil, err
	}
	blankOthers(f.Pixels, stack, f.Shown)
	f.Gap, f.Lags = tree.Gap, tree.Lags
	f.Elements = make([]Element, 0, len(tree.Elements))
	for _, e := range tree.Elements {
		// A back end's strings may each hold on to a whole buffer, and a frame's tree may be kept for long.
		e.Name, e.Value, e.ID = strings.Clone(e.Name), strings.Clone(e.Value), strings.Clone(e.ID)
		f.Elements = append(f.Elements, Element{Element: e})
	}
	if see != nil {
		if err := f.fillBlanks(ctx, see); err != nil {
			return nil, err
		}
	}
	uncover(f.Elements, stack, area)
	f.mark()
	return f, nil
}

func belongsWith(w, window platform.Window, stack []platform.Window) bool {
	if window.ID == 0 || w.Hidden || w.OffLimits {
		return false
	}
	if w.Kind == platform.Popup || w.Kind == platform.Tooltip {
		return w.PID == window.PID
	}
	return w.ID == window.ID || owns(w, window, stack) || owns(window, w, stack)
}

// owns reports whether dialog belongs to owner, directly or through other dialogs.
func owns(owner, dialog platform.Window, stack []platform.Window) bool {
	for range stack { // which bounds a cycle of owners
		if dialog.Owner == owner.ID {
			return true
		}
		dialog, _ = windowByID(stack, dialog.Owner)
	}
	return false
}

func windowByID(windows []platform.Window, id platform.WindowID) (platform.Window, bool) {
	if i := slices.IndexFunc(windows, func(w platform.Window) bool { return w.ID == id }); i >= 0 {
		return windows[i], true
	}
	return platform.Window{}, false
}

// usable leaves out a dialog's owners, which are in the picture only to show where it stands.
func (f *Frame) usable() []platform.Window {
	return slices.DeleteFunc(slices.Clone(f.Shown), func(w platform.Window) bool {
		return w.PID != f.Window.PID || owns(w, f.Window, f.Shown)
	})
}

// Changed is closed once the screen may no longer be as the frame shows it.
func (f *Frame) Changed() <-chan struct{} { return f.changed }

// Marked returns the element with a mark, or nil.
func (f *Frame) Marked(mark int) *Element {
	if mark < 1 || mark > len(f.Marks) {
		return nil
	}
	return &f.Elements[f.Marks[mark-1]]
}

// Focused returns the visible element that has the keyboard, or nil. Where
// several say that they have, it is the innermost that takes text.
func (f *Frame) Focused() (focused *Element) {
	for i := range f.Elements {
		e := &f.Elements[i]
		if e.State.Has(platform.Focused) && e.Visible() && (focused == nil || e.State.Has(platform.Editable) || !focused.State.Has(platform.Editable)) {
			focused = e
		}
	}
	return focused
}

// IsKeypad reports whether digits go to buttons and not into a field, as in a calculator.
func (f *Frame) IsKeypad() bool {
	return !f.Focused().IsField() && slices.ContainsFunc(f.Elements, func(e Element) bool { return e.IsButton() && e.Name == "0" })
}

// Popup returns the foremost open menu or list, if there is one.
func (f *Frame) Popup() (platform.Window, bool) {
	if i := slices.IndexFunc(f.Shown, func(w platform.Window) bool { return w.Kind == platform.Popup }); i >= 0 {
		return f.Shown[i], true
	}
	return platform.Window{}, false
}

// Parent returns e's parent, or nil.
func (f *Frame) Parent(e *Element) *Element {
	if e.Parent < 0 {
		return nil
	}
	return &f.Elements[e.Parent]
}

// Outwards yields e and its ancestors, from the inside out.
func (f *Frame) Outwards(e *Element) iter.Seq[*Element] {
	return func(yield func(*Element) bool) {
		for around := e; around != nil && yield(around); {
			around = f.Parent(around)
		}
	}
}

// PageOf returns the innermost web page that e is on, or nil.
func (f *Frame) PageOf(e *Element) *Element {
	for around := range f.Outwards(e) {
		if around.URL != "" {
			return around
		}
	}
	return nil
}

// Where returns the elements, in sight or not, of which something is true.
func (f *Frame) Where(fits func(*Element) bool) (found []*Element) {
	for i := range f.Elements {
		if e := &f.Elements[i]; fits(e) {
			found = append(found, e)
		}
	}
	return found
}

// Inside reports whether inner is a descendant of outer.
func (f *Frame) Inside(inner, outer *Element) bool {
	for e := f.Parent(inner); e != nil; e = f.Parent(e) {
		if e == outer {
			return true
		}
	}
	return false
}

// WindowOf returns the window that draws e.
func (f *Frame) WindowOf(e *Element) platform.Window {
	w, _ := windowByID(f.Shown, e.Window)
	return w
}
