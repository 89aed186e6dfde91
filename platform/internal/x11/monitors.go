//go:build linux

package x11

import (
	"image"
	"slices"
	"strings"

	"github.com/jezek/xgb/randr"

	"github.com/runtask/runtask/platform/internal/screens"
)

// Bounds implements [platform.Screen].
func (d *Desktop) Bounds() image.Rectangle { return d.bounds }

func (d *Desktop) wholeScreen() image.Rectangle {
	return rect(0, 0, d.x.Screen.WidthInPixels, d.x.Screen.HeightInPixels)
}

// screens returns the whole screen, and then each monitor.
func (d *Desktop) screens() []image.Rectangle {
	all := []image.Rectangle{d.wholeScreen()}
	for _, m := range d.monitors() {
		all = append(all, rect(m.X, m.Y, m.Width, m.Height))
	}
	return all
}

func (d *Desktop) monitors() []randr.MonitorInfo {
	if _, ok := d.x.Extension("RANDR"); !ok {
		return nil
	}
	reply, err := randr.GetMonitors(d.x.Conn, d.x.Root, true).Reply()
	if err != nil {
		return nil
	}
	return reply.Monitors
}

// isXWayland also goes by the monitors' names, since versions before 23.1 have no extension of their own.
func (d *Desktop) isXWayland() bool {
	_, says := d.x.Extension("XWAYLAND")
	return says || slices.ContainsFunc(d.monitors(), func(m randr.MonitorInfo) bool { return strings.HasPrefix(d.atomName(m.Name), "XWAYLAND") })
}

func (d *Desktop) findMonitor(wanted string) (image.Rectangle, error) {
	if wanted == "" {
		return d.wholeScreen(), nil
	}
	var layout screens.Layout
	for _, m := range d.monitors() {
		layout = append(layout, screens.Monitor{Name: d.atomName(m.Name), Bounds: rect(m.X, m.Y, m.Width, m.Height)})
	}
	return layout.Find(wanted)
}
