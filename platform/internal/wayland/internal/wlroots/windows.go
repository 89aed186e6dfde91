//go:build linux

package wlroots

import (
	"context"
	"slices"
	"sync"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/wayland/internal/sway"
)

// Windows implements [platform.Screen].
func (d *Desktop) Windows(ctx context.Context) (windows []platform.Window, err error) {
	stack, err := d.sway.Windows()
	if err != nil {
		return nil, err
	}
	var active platform.Window
	for _, w := range d.withOwners(ctx, stack.Windows) {
		w.Program, w.OffLimits = apps.Program(w.PID), d.hosts[w.PID]
		if windows = append(windows, w.Window); w.Active {
			active = w.Window
		}
	}
	return slices.Concat(d.findPopups(ctx, active), windows), ctx.Err()
}

// A glance is the desktop as the poller sees it, without a question to any app.
type glance struct{ *Desktop }

func (g glance) Windows(context.Context) ([]platform.Window, error) {
	stack, err := g.sway.Windows()
	var windows []platform.Window
	if popups := g.popups.latest.Load(); popups != nil {
		windows = slices.Clone(*popups)
	}
	for _, w := range stack.Windows {
		windows = append(windows, w.Window)
	}
	return windows, err
}

// owners has the verdict on each floating window that has had one: its owner, or 0.
type owners struct {
	mu sync.Mutex
	of map[platform.WindowID]platform.WindowID
}

// withOwners works out what sway does not tell. It floats each dialog. So a floating window belongs to the
// older one of its process that last had the keyboard, unless its app says that it is a main window.
func (d *Desktop) withOwners(ctx context.Context, windows []sway.Window) []sway.Window {
	d.owners.mu.Lock()
	defer d.owners.mu.Unlock()
	known := map[platform.WindowID]platform.WindowID{}
	for i, w := range windows {
		if owner, ok := d.owners.of[w.ID]; ok && (owner == 0 || indexOf(windows, owner) >= 0) {
			windows[i].Owner, known[w.ID] = owner, owner
			continue
		}
		older := slices.DeleteFunc(slices.Clone(windows), func(other sway.Window) bool { return other.PID != w.PID || other.ID >= w.ID })
		if !w.Floats || w.IsX11 || w.PID == 0 || len(older) == 0 {
			continue
		}
		isMain, isKnown := d.bus.IsMain(ctx, w.Window)
		if !isMain {
			windows[i].Owner = slices.MinFunc(older, func(a, b sway.Window) int { return a.Recency - b.Recency }).ID
		}
		if isKnown {
			known[w.ID] = windows[i].Owner
		}
	}
	d.owners.of = known
	return windows
}

func indexOf(windows []sway.Window, id platform.WindowID) int {
	return slices.IndexFunc(windows, func(w sway.Window) bool { return w.ID == id })
}

// Activate implements [platform.Screen]. Sway moves the keyboard before it answers.
func (d *Desktop) Activate(ctx context.Context, w platform.Window) error {
	if err := d.presence.CheckUnlocked(ctx); err != nil {
		return err
	}
	_ = d.sway.Focus(w.ID) // the windows say more than its refusal
	stack, err := d.sway.Windows()
	switch i := indexOf(stack.Windows, w.ID); {
	case err != nil:
		return err
	case i < 0:
		return fault.New(fault.WindowGone, "window %q is gone", w.Title)
	case !stack.Windows[i].Active:
		return fault.New(fault.FocusFailed, "window %q did not take the keyboard", w.Title)
	}
	return nil
}
