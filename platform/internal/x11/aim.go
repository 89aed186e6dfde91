//go:build linux

package x11

import (
	"image"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// checkPointer fails unless the pointer is at a point, with nothing but a tooltip between it and w.
func (d *Desktop) checkPointer(w platform.Window, at image.Point) error {
	now, over, err := pointerOf(d.x)
	switch {
	case err != nil:
		return d.gone(err)
	case now != at:
		return fault.New(fault.StaleScreenshot, "the pointer did not stay at that point")
	case over == d.topLevel(xproto.Window(w.ID)) && (over == 0) == (w.ID == 0):
		return nil
	case d.describe(over, 0).Kind == platform.Tooltip:
		if beneath, err := d.windowAt(at); err != nil || beneath.ID == w.ID {
			return err
		}
	}
	return fault.New(fault.StaleScreenshot, "another window is at that point now")
}

// checkDrop also allows any window of w's program, since what is dragged may be one.
func (d *Desktop) checkDrop(w, target platform.Window, at image.Point) error {
	now, err := d.windowAt(at)
	if err != nil {
		return err
	}
	if pointer, _, _ := pointerOf(d.x); pointer != at || now.ID != target.ID && !d.sameProgram(now, w) {
		return fault.New(fault.StaleScreenshot, "the drag would have ended in another place")
	}
	return nil
}

func (d *Desktop) windowAt(p image.Point) (platform.Window, error) {
	windows, err := d.stack()
	return platform.WindowAt(windows, p), err
}
