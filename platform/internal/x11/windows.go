//go:build linux

package x11

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
)

const activateTimeout = 2 * time.Second

// Windows implements [platform.Screen].
func (d *Desktop) Windows(context.Context) ([]platform.Window, error) {
	windows, err := d.stack()
	if err != nil || !d.keyboardGrabbed() {
		return windows, err
	}
	if grabber, ok := d.grabber(windows); ok {
		for i, w := range windows {
			windows[i].Active = w.ID == grabber.ID
		}
	}
	return windows, nil
}

// stack lists the windows, with the focused one as Active. The order comes from
// the root's children, because the window manager's own list leaves out menus.
func (d *Desktop) stack() ([]platform.Window, error) {
	managed := d.x.Property(d.x.Root, "_NET_CLIENT_LIST")
	tree, err := xproto.QueryTree(d.x.Conn, d.x.Root).Reply()
	if err != nil {
		return nil, d.gone(err)
	}
	clientIn := map[xproto.Window]xproto.Window{}
	for _, client := range managed.Numbers() {
		clientIn[d.topLevel(xproto.Window(client))] = xproto.Window(client)
	}
	focused := d.focusedTopLevel()

	tree.Children = slices.DeleteFunc(tree.Children, d.overlay.Owns)
	windows := make([]platform.Window, len(tree.Children))
	var described sync.WaitGroup
	for i, top := range tree.Children {
		described.Go(func() {
			windows[i] = d.describe(top, clientIn[top])
			windows[i].Active = top == focused
		})
	}
	described.Wait()
	slices.Reverse(windows)
	return slices.DeleteFunc(windows, func(w platform.Window) bool { return w.ID == 0 }), nil
}

// topLevel returns the child of the root that holds w, or 0.
func (d *Desktop) topLevel(w xproto.Window) xproto.Window {
	for {
		tree, err := xproto.QueryTree(d.x.Conn, w).Reply()
		if err != nil {
			return 0
		}
		if tree.Parent == d.x.Root {
			return w
		}
		w = tree.Parent
	}
}

// focusedTopLevel asks the server, whose word on the focus is ahead of the window manager's.
func (d *Desktop) focusedTopLevel() xproto.Window {
	focus, err := xproto.GetInputFocus(d.x.Conn).Reply()
	if err != nil {
		return 0
	}
	return d.topLevel(focus.Focus)
}

// describe returns the zero Window for one that nobody could see or bring back.
// The client is 0 where no window manager looks after top.
func (d *Desktop) describe(top, client xproto.Window) platform.Window {
	attributes, err := xproto.GetWindowAttributes(d.x.Conn, top).Reply()
	if err != nil || attributes.Class == xproto.WindowClassInputOnly {
		return platform.Window{}
	}
	hidden := attributes.MapState != xproto.MapStateViewable
	if hidden && client == 0 {
		return platform.Window{}
	}
	client = cmp.Or(client, top)
	w := platform.Window{ID: platform.WindowID(client), Hidden: hidden}
	if !d.measure(&w, top, client) {
		return platform.Window{}
	}

	title, oldTitle := d.x.Property(client, "_NET_WM_NAME"), d.x.Property(client, "WM_NAME")
	class, owner := d.x.Property(client, "WM_CLASS"), d.x.Property(client, "WM_TRANSIENT_FOR")
	types, states := d.x.Property(client, "_NET_WM_WINDOW_TYPE"), d.x.Property(client, "_NET_WM_STATE")
	w.Title = cmp.Or(title.Text(), oldTitle.Text())
	_, w.App, _ = strings.Cut(class.Text(), "\x00")
	w.Owner = platform.WindowID(owner.Number())
	w.Kind = d.kindOf(types.Numbers(), attributes.OverrideRedirect)
	w.Modal = d.holds(states.Numbers(), "_NET_WM_STATE_MODAL")
	w.PID = d.pidOf(client)
	w.Program = apps.Program(w.PID)
	w.OffLimits = d.hosts[w.PID] || d.config.Env.Get("WINDOWID") == strconv.Itoa(int(client))
	if w.Kind == platform.Normal && client == top && w.Title == "" && w.App == "" {
		w.Kind = platform.Shell // a window manager's own, or a frame that is about to get its client
	}
	return w
}

func (d *Desktop) measure(w *platform.Window, top, client xproto.Window) bool {
	outerAsked := xproto.GetGeometry(d.x.Conn, xproto.Drawable(top))
	innerAsked := xproto.GetGeometry(d.x.Conn, xproto.Drawable(client))
	originAsked := xproto.TranslateCoordinates(d.x.Conn, client, d.x.Root, 0, 0)
	shadow := d.x.Property(client, "_GTK_FRAME_EXTENTS").Numbers()
	outer, outerErr := outerAsked.Reply()
	inner, innerErr := innerAsked.Reply()
	origin, originErr := originAsked.Reply()
	if cmp.Or(outerErr, innerErr, originErr) != nil || inner.Width <= 1 || inner.Height <= 1 {
		return false
	}
	w.Outer = rect(outer.X, outer.Y, outer.Width+2*outer.BorderWidth, outer.Height+2*outer.BorderWidth)
	w.Bounds = rect(origin.DstX, origin.DstY, inner.Width, inner.Height)
	if len(shadow) == 4 {
		w.Bounds.Min.X += int(shadow[0])
		w.Bounds.Max.X -= int(shadow[1])
		w.Bounds.Min.Y += int(shadow[2])
		w.Bounds.Max.Y -= int(shadow[3])
		w.Outer = w.Bounds
	}
	return true
}

func (d *Desktop) kindOf(types []uint32, unmanaged bool) platform.WindowKind {
	switch {
	case d.holds(types, "_NET_WM_WINDOW_TYPE_DOCK", "_NET_WM_WINDOW_TYPE_DESKTOP", "_NET_WM_WINDOW_TYPE_SPLASH"):
		return platform.Shell
	case d.holds(types, "_NET_WM_WINDOW_TYPE_TOOLTIP", "_NET_WM_WINDOW_TYPE_DND"):
		return platform.Tooltip
	case unmanaged:
		return platform.Popup
	}
	return platform.Normal
}

func (d *Desktop) holds(atoms []uint32, anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(name string) bool { return slices.Contains(atoms, uint32(d.x.Atom(name))) })
}

// pidOf prefers the server's knowledge, which also covers menus and old programs.
func (d *Desktop) pidOf(w xproto.Window) int {
	if d.knowsPID {
		spec := res.ClientIdSpec{Client: uint32(w), Mask: res.ClientIdMaskLocalClientPID}
		reply, err := res.QueryClientIds(d.x.Conn, 1, []res.ClientIdSpec{spec}).Reply()
		if err == nil && len(reply.Ids) == 1 && len(reply.Ids[0].Value) == 1 {
			return int(reply.Ids[0].Value[0])
		}
	}
	return int(d.x.Property(w, "_NET_WM_PID").Number())
}

func (d *Desktop) atomName(atom xproto.Atom) string {
	reply, err := xproto.GetAtomName(d.x.Conn, atom).Reply()
	if err != nil {
		return ""
	}
	return reply.Name
}

// Activate implements [platform.Screen].
func (d *Desktop) Activate(ctx context.Context, w platform.Window) error {
	client := xproto.Window(w.ID)
	if d.hasWindowManager() {
		const fromPager = 2 // exempt from focus-stealing prevention
		d.x.SendMessage(d.x.Root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify,
			client, "_NET_ACTIVE_WINDOW", [5]uint32{fromPager})
	} else {
		xproto.ConfigureWindow(d.x.Conn, client, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
		xproto.SetInputFocus(d.x.Conn, xproto.InputFocusPointerRoot, client, xproto.TimeCurrentTime)
	}
	deadline := time.After(activateTimeout)
	for {
		changed := d.NextChange()
		switch d.topLevel(client) {
		case 0:
			return fault.New(fault.WindowGone, "window %q is gone", w.Title)
		case d.focusedTopLevel():
			return nil
		}
		select {
		case <-changed:
		case <-time.After(10 * time.Millisecond): // some apps take the focus themselves, unannounced
		case <-deadline:
			return fault.New(fault.FocusFailed, "window %q did not take the keyboard within %s", w.Title, activateTimeout)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *Desktop) hasWindowManager() bool {
	return d.x.Property(d.x.Root, "_NET_SUPPORTING_WM_CHECK").Number() != 0
}
