// Package surface has what is the same for every shell that lists surfaces: their ids, their scale, and which of them are menus.
package surface

import (
	"context"
	"hash/fnv"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
)

const (
	// menusNote has the open menus, for the next process, which will not have heard them open.
	menusNote = "menus"
	// widestMenuShadow is how much larger than a menu its surface may be.
	widestMenuShadow = 70
)

// ID is the same for a name in every process, and fits in a JSON number.
func ID(name string) platform.WindowID {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return platform.WindowID(hash.Sum64()>>24 | 1)
}

// Shrink turns a compositor's pixels into the apps', each of which is so many wide.
func Shrink(r image.Rectangle, scale int) image.Rectangle {
	return image.Rectangle{r.Min.Div(scale), r.Max.Div(scale)}
}

// FindMenus turns those of the windows in front of an owner that show its open menus into popups whose items the tree can place.
func FindMenus(ctx context.Context, bus *atspi.Client, notes platform.Seat, owner platform.Window, inFront []platform.Window) {
	known, _ := notes.Note(menusNote) // a note that is lost is no menu
	menus, inTime := bus.Menus(ctx, owner, strings.Fields(string(known)))
	var refs []string
	for _, menu := range menus {
		refs = append(refs, menu.Ref)
	}
	if note := strings.Join(refs, " "); inTime && note != string(known) {
		_ = notes.SetNote(menusNote, []byte(note))
	}
	placeMenus(menus, owner, inFront)
}

// placeMenus gives each menu, in the order that they opened, the nearest surface that fits it, and is no other app's.
func placeMenus(menus []atspi.Menu, owner platform.Window, inFront []platform.Window) {
	isTaken := make([]bool, len(inFront))
	for _, menu := range menus {
		for i, w := range slices.Backward(inFront) {
			extra := w.Outer.Size().Sub(menu.Box.Size())
			if isTaken[i] || !mayShow(w, menu, owner) || !extra.In(image.Rect(0, 0, widestMenuShadow, widestMenuShadow)) {
				continue
			}
			bounds := menu.Box
			if !menu.IsPlaced || !bounds.In(w.Outer) {
				bounds = bounds.Sub(bounds.Min).Add(w.Outer.Min).Add(extra.Div(2))
			}
			inFront[i] = platform.Window{ID: menu.ID, Kind: platform.Popup, App: owner.App, PID: owner.PID, Bounds: bounds, Outer: bounds, Active: w.Active}
			isTaken[i] = true
			break
		}
	}
}

func mayShow(w platform.Window, menu atspi.Menu, owner platform.Window) bool {
	switch w.Kind {
	case platform.Popup:
		return w.PID == owner.PID
	case platform.Shell: // GNOME draws the menus of X11 apps among its own parts, but those know where they are
		return menu.Box.In(w.Outer)
	}
	return w.Kind == platform.Normal && w.PID == 0
}
