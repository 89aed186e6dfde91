package gnome

import (
	"slices"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/surface"
)

// arrange lists the windows, front to back.
func arrange(now sight, paired pairs, shellPID int) (windows []platform.Window) {
	for _, part := range now.Chrome {
		windows = append(windows, platform.Window{ID: surface.ID(part.Ref), Kind: platform.Shell, App: Program, PID: shellPID, Bounds: part.Bounds, Outer: part.Bounds})
	}
	active, _ := now.active()
	tops := map[string]atspi.TopLevel{} // by surface
	for _, top := range now.tops {
		tops[paired[top.Ref]] = top
	}
	placed := map[string]bool{}
	for _, s := range now.Surfaces {
		w := platform.Window{ID: surface.ID(s.Ref), Bounds: s.Bounds, Outer: s.Bounds}
		top, isPaired := tops[s.Ref]
		switch at, fits := fit(top, s.Bounds); {
		case isPaired && fits:
			w, placed[top.Ref] = describe(top), true
			w.Bounds, w.Outer, w.Hidden, w.Active = at.bounds, at.outer, s.Hidden, top.Ref == active.Ref
		case s.Hidden || s.Bounds.Empty():
			continue
		default:
			w.OffLimits = true // it may be a terminal, or a password manager
		}
		windows = append(windows, w)
	}
	for _, top := range now.tops {
		if !placed[top.Ref] && top.Kind == platform.Normal {
			w := describe(top)
			w.Hidden = true
			windows = append(windows, w)
		}
	}
	findOwners(windows, now.tops)
	return windows
}

func describe(top atspi.TopLevel) platform.Window {
	return platform.Window{ID: surface.ID(top.Ref), Kind: top.Kind, Title: top.Title, App: top.App, PID: top.PID, Modal: top.Modal}
}

// findOwners gives each dialog to the next window of its process, since it is kept right in front of its owner.
func findOwners(windows []platform.Window, tops []atspi.TopLevel) {
	for i, w := range windows {
		isDialog := slices.ContainsFunc(tops, func(top atspi.TopLevel) bool { return top.Dialog && surface.ID(top.Ref) == w.ID })
		behind := windows[i+1:]
		if j := slices.IndexFunc(behind, func(o platform.Window) bool { return o.PID == w.PID && o.Kind == platform.Normal }); isDialog && j >= 0 {
			windows[i].Owner = behind[j].ID
		}
	}
}
