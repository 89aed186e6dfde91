//go:build linux

package wlroots

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/wayland/internal/outline"
)

// menusNote has the open menus, also for the next process, which will not have heard them open.
const menusNote = "menus"

// A sighting is a menu, and where it was found. That is empty if it has not been.
type sighting struct {
	atspi.Menu
	Found image.Rectangle
}

// popups are the open menus as last seen, of which sway tells nothing.
type popups struct {
	looking sync.Mutex
	latest  atomic.Pointer[[]platform.Window]
}

// findPopups asks only the app that has the keyboard, since the menus of any other have closed.
// A menu that cannot be found is said to fill its window, so that nothing under it is taken for what a click would hit.
func (d *Desktop) findPopups(ctx context.Context, active platform.Window) (windows []platform.Window) {
	d.popups.looking.Lock()
	defer d.popups.looking.Unlock()
	for _, s := range slices.Backward(d.sightMenus(ctx, active)) {
		bounds := cmp.Or(s.Found, active.Bounds)
		windows = append(windows, platform.Window{
			ID: s.ID, Kind: platform.Popup, App: active.App, PID: active.PID, Program: active.Program,
			Bounds: bounds, Outer: bounds, OffLimits: active.OffLimits,
		})
	}
	d.popups.latest.Store(&windows)
	return windows
}

// sightMenus does not look again for one that has been found, since another may have covered it since.
func (d *Desktop) sightMenus(ctx context.Context, active platform.Window) (now []sighting) {
	var before []sighting
	note, _ := d.seat.Note(menusNote) // a note that is lost or spoilt is no menu
	_ = json.Unmarshal(note, &before)
	var refs []string
	for _, s := range before {
		refs = append(refs, s.Ref)
	}
	menus, inTime := d.bus.Menus(ctx, active, refs)
	if !inTime {
		return before
	}
	for _, menu := range menus {
		if i := slices.IndexFunc(before, func(s sighting) bool { return s.Menu == menu && !s.Found.Empty() }); i >= 0 {
			now = append(now, before[i])
		} else {
			now = append(now, sighting{menu, d.locate(ctx, menu, active)})
		}
	}
	if !slices.Equal(now, before) {
		note, _ = json.Marshal(now)
		_ = d.seat.SetNote(menusNote, note)
	}
	return now
}

// locate looks on the monitors of a menu's window, to one of which sway keeps it.
func (d *Desktop) locate(ctx context.Context, menu atspi.Menu, w platform.Window) image.Rectangle {
	if menu.IsPlaced {
		return menu.Box
	}
	for _, o := range d.client.KnownOutputs() {
		if !o.Bounds.Overlaps(w.Bounds) {
			continue
		}
		if picture, err := d.Capture(ctx, o.Bounds); err == nil {
			if found, ok := outline.Find(picture, menu.Box, atspi.MaxMenuPadding); ok {
				return found
			}
		}
	}
	return image.Rectangle{}
}
