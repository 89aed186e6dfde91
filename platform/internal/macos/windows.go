//go:build unix

package macos

import (
	"cmp"
	"context"
	"image"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/macos/internal/ax"
	"github.com/runtask/runtask/platform/internal/macos/internal/launch"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

// activateTimeout allows for the animation of a window that was minimised.
const activateTimeout = 3 * time.Second

// Windows implements [platform.Screen]. The menus of the app in front are a window of the kind Shell, owned by its active window.
func (d *Desktop) Windows(ctx context.Context) ([]platform.Window, error) {
	if err := d.CheckAccessibility(ctx); err != nil {
		return nil, err
	}
	layers := d.layers(quartz.OnScreen(d.mac))
	front := d.frontApp(ctx, layers)
	windows := solid(layers, front)
	for _, l := range d.layers(quartz.OffScreen(d.mac)) {
		if l.Kind == platform.Normal && l.Title != "" && !slices.ContainsFunc(windows, func(w platform.Window) bool { return w.ID == l.ID }) {
			windows = append(windows, l.Window)
		}
	}
	apps := map[int]bool{front: true}
	for _, w := range windows {
		apps[w.PID] = apps[w.PID] || w.Kind == platform.Normal
	}
	d.mu.Lock()
	maps.DeleteFunc(d.described, func(pid int, _ ax.Description) bool { return !apps[pid] })
	d.mu.Unlock()
	return d.withMenuBar(ctx, d.describe(ctx, windows, front, apps)), ctx.Err()
}

// glance is Windows for the check before each input. It has only what shows, and asks only the app in front.
func (d *Desktop) glance(ctx context.Context, layers []layer) []platform.Window {
	front := d.frontApp(ctx, layers)
	return d.describe(ctx, solid(layers, front), front, map[int]bool{front: true})
}

// frontApp returns the process that has the keyboard, or 0.
func (d *Desktop) frontApp(ctx context.Context, layers []layer) int {
	if pid := d.apps.FocusedApp(ctx); pid != 0 && launch.ExecutableOf(d.mac, pid).Program() != filePanel {
		return pid
	}
	asked := map[int]bool{}
	for _, l := range layers {
		if l.Kind == platform.Normal && l.Program != filePanel && !asked[l.PID] {
			if asked[l.PID] = true; d.apps.IsFrontmost(ctx, l.PID) {
				return l.PID
			}
		}
	}
	return 0
}

// describe asks some apps, all at once, what their windows are.
func (d *Desktop) describe(ctx context.Context, windows []platform.Window, front int, apps map[int]bool) (described []platform.Window) {
	var asking sync.WaitGroup
	var mu sync.Mutex
	answers := map[int]ax.Description{}
	for pid, isWanted := range apps {
		if own := windowsOf(windows, pid); isWanted && len(own) > 0 {
			asking.Go(func() {
				answer := d.ask(ctx, own, pid == front)
				mu.Lock()
				defer mu.Unlock()
				answers[pid] = answer
			})
		}
	}
	asking.Wait()
	focused := answers[front].Focused
	for _, w := range windows {
		if w.Program == filePanel && w.Kind == platform.Popup {
			w.PID = front
		}
		answer := answers[w.PID]
		if _, isListed := answer.Windows[w.ID]; w.Hidden && !isListed {
			continue // it is closed and kept for later, or in another Space
		}
		w = corrected(w, answer)
		if focused == 0 && w.PID == front && w.Kind == platform.Normal && !w.Hidden && len(answer.Windows) == 0 {
			focused = w.ID // the foremost, of an app that says nothing
		}
		w.Active = w.ID == focused && !w.Hidden
		described = append(described, w)
	}
	return described
}

func windowsOf(windows []platform.Window, pid int) []platform.Window {
	return slices.DeleteFunc(slices.Clone(windows), func(w platform.Window) bool { return w.PID != pid })
}

func (d *Desktop) ask(ctx context.Context, own []platform.Window, isFront bool) ax.Description {
	patience := ax.Glance
	if isFront {
		patience = ax.Patience
	}
	answer, answered := d.apps.Describe(ctx, own, patience)
	d.mu.Lock()
	defer d.mu.Unlock()
	if answered {
		d.described[own[0].PID] = answer
	}
	return d.described[own[0].PID]
}

// corrected lays an app's word over the window server's.
func corrected(w platform.Window, answer ax.Description) platform.Window {
	detail, isListed := answer.Windows[w.ID]
	switch {
	case slices.Contains(shellPrograms, w.Program):
	case isListed:
		w.Kind, w.Title, w.Owner, w.Modal = platform.Normal, cmp.Or(detail.Title, w.Title), detail.Owner, detail.Modal
	case w.Kind != platform.Normal:
	case w.Outer.Dy() <= tallestBadge:
		w.Kind = platform.Tooltip
	case w.Title == "" && len(answer.Windows) > 0: // such as a popover, or a list of suggestions
		w.Kind = platform.Popup
	}
	return w
}

// withMenuBar adds the active window's menus, if they show, behind any that is open.
func (d *Desktop) withMenuBar(ctx context.Context, windows []platform.Window) []platform.Window {
	i := slices.IndexFunc(windows, func(w platform.Window) bool { return w.Active })
	if i < 0 {
		return windows
	}
	active := windows[i]
	area := d.apps.MenuBar(ctx, active.PID)
	isUnderneath := func(w platform.Window) bool { // as in full screen, where the bar slides away
		return w.PID == active.PID && w.Kind == platform.Normal && !w.Hidden && area.Inset(2).Overlaps(w.Outer)
	}
	// An app with no icon in the Dock has menus that never show, and those have no size.
	if !area.Overlaps(d.bounds) || slices.ContainsFunc(windows, isUnderneath) {
		return windows
	}
	bar := platform.Window{
		ID: ax.MenuBarID(active.PID), Kind: platform.Shell, Title: "Menu bar", Owner: active.ID, Bounds: area, Outer: area,
		App: active.App, PID: active.PID, Program: active.Program, OffLimits: active.OffLimits,
	}
	behindPopups := slices.IndexFunc(windows, func(w platform.Window) bool { return w.Kind != platform.Popup && w.Kind != platform.Tooltip })
	if behindPopups < 0 {
		return append(windows, bar)
	}
	return slices.Insert(windows, behindPopups, bar)
}

// focused returns the window that takes keys, or the zero Window.
func (d *Desktop) focused(ctx context.Context) platform.Window {
	for _, w := range d.glance(ctx, d.layers(quartz.OnScreen(d.mac))) {
		if w.Active {
			return w
		}
	}
	return platform.Window{}
}

// windowAt asks the system whether an overlay takes a click, as the Dock's does where it has an icon.
func (d *Desktop) windowAt(ctx context.Context, at image.Point) platform.Window {
	layers := d.layers(quartz.OnScreen(d.mac))
	top := platform.WindowAt(d.withMenuBar(ctx, d.glance(ctx, layers)), at)
	taker := sync.OnceValue(func() int { return d.apps.AppAt(ctx, at) })
	for _, l := range layers {
		if l.ID == top.ID {
			break
		}
		if l.isOverlay && at.In(l.Outer) && l.PID != top.PID && l.PID == taker() {
			return l.Window
		}
	}
	return top
}

// Activate implements [platform.Screen].
func (d *Desktop) Activate(ctx context.Context, w platform.Window) error {
	windows, err := d.Windows(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(windows, func(open platform.Window) bool { return open.ID == w.ID })
	if i < 0 {
		return fault.New(fault.WindowGone, "window %q is gone", w.Title)
	}
	if err := d.apps.Raise(ctx, windows[i], windowsOf(windows, windows[i].PID)); err != nil {
		return err
	}
	for deadline := time.Now().Add(activateTimeout); time.Now().Before(deadline); {
		if now := d.focused(ctx); now.ID == w.ID || now.Modal && now.Owner == w.ID {
			return nil
		}
		if err := hands.Pause(ctx, 20*time.Millisecond); err != nil { // the news of it goes only to a main thread
			return err
		}
	}
	return fault.New(fault.FocusFailed, "window %q did not take the keyboard within %s", w.Title, activateTimeout)
}
