package gnome

import (
	"image"

	"github.com/runtask/runtask/platform/internal/atspi"
)

// How much larger than a window its surface may be, in pixels of both sides together.
const (
	widestShadow    = 130
	widestBorder    = 24
	tallestTitleBar = 60
)

// sunkShadows says how far below the middle a shadow lies, by its width. Those of GTK's own theme and of libadwaita were measured.
var sunkShadows = map[int]int{28: 2, 122: 6}

// A placement is a window's Bounds and Outer.
type placement struct{ bounds, outer image.Rectangle }

// fit places a top level on a surface, if that could be its own.
func fit(top atspi.TopLevel, surface image.Rectangle) (_ placement, fits bool) {
	extra := surface.Size().Sub(top.Extents.Size())
	moved := func(r image.Rectangle, x, y int) image.Rectangle {
		return r.Sub(top.Extents.Min).Add(surface.Min).Add(image.Pt(x, y))
	}
	switch taller := extra.Y - extra.X; {
	case extra.X < 0 || extra.Y < 0:
	case extra == image.Point{}:
		return placement{moved(top.Content, 0, 0), moved(top.Content, 0, 0)}, true
	case top.Extents.Min != image.Point{}: // under XWayland, an app knows where it is
		return placement{top.Content, top.Extents}, top.Extents.In(surface) && max(extra.X, extra.Y) <= widestShadow
	case top.Margin == atspi.Shadow && extra.X <= widestShadow && (taller == 0 || taller == 1):
		bounds := moved(top.Extents, extra.X/2, extra.Y/2-sunkShadows[extra.X])
		return placement{bounds, bounds}, true
	case top.Margin == atspi.TitleBar && extra.X <= widestBorder && 0 < taller && taller <= tallestTitleBar:
		return placement{moved(top.Extents, extra.X/2, extra.Y-extra.X/2), surface}, true
	}
	return placement{}, false
}

// isMaximised allows for the top bar and a dock.
func isMaximised(surface image.Rectangle, monitors []image.Rectangle) bool {
	for _, monitor := range monitors {
		if surface.In(monitor) && 100*surface.Dx()*surface.Dy() >= 80*monitor.Dx()*monitor.Dy() {
			return true
		}
	}
	return false
}
