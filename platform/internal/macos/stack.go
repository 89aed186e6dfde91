//go:build unix

package macos

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/launch"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

// The window server's levels. A window is in front of all that have a lower one.
const (
	normalLevel   = 0
	dockLevel     = 20
	popUpLevel    = 101
	tooltipLevel  = 103
	helpLevel     = 200
	draggingLevel = 500
	// topLevel is above any app's window. The pointer and the recording light are there.
	topLevel = 1 << 30
)

// tallestBadge is the height of what is too small to work in, such as a browser's status line or the sign for Caps Lock.
const tallestBadge = 32

// filePanel draws the Open and Save panels of other apps.
const filePanel = "com.apple.appkit.xpc.openAndSavePanelService"

var shellPrograms = []string{"Dock", "WindowServer", "WindowManager", "SystemUIServer", "ControlCenter", "NotificationCenter"}

// A layer is a window, with what the window server alone says of it.
type layer struct {
	platform.Window
	// isOverlay marks one that floats over a whole display. Most are clear, and let clicks through, as the Dock's does.
	isOverlay bool
}

func (d *Desktop) layers(listed []quartz.Window) (layers []layer) {
	displays, programs := quartz.Displays(d.mac), map[int]launch.Executable{}
	for _, l := range listed {
		if l.Level < normalLevel || l.Level >= topLevel {
			continue
		}
		if _, isKnown := programs[l.PID]; !isKnown {
			programs[l.PID] = launch.ExecutableOf(d.mac, l.PID)
		}
		w := platform.Window{
			ID: platform.WindowID(l.ID), Title: l.Title, PID: l.PID, Bounds: l.Bounds, Outer: l.Bounds, Hidden: !l.OnScreen,
			App: cmp.Or(programs[l.PID].App(), l.Owner), Program: cmp.Or(programs[l.PID].Program(), l.Owner), OffLimits: slices.Contains(d.hosts, l.PID),
		}
		w.Kind = kindOf(l.Level, w.Program)
		isOverlay := l.Level > normalLevel && slices.ContainsFunc(displays, func(display image.Rectangle) bool { return display.In(l.Bounds) })
		layers = append(layers, layer{w, isOverlay})
	}
	// A file panel is drawn into a window of its app's, which is the one that counts.
	isTwin := func(l layer) bool {
		return l.Program == filePanel && slices.ContainsFunc(layers, func(host layer) bool { return host.Program != filePanel && host.Outer == l.Outer })
	}
	return slices.DeleteFunc(slices.Clone(layers), isTwin)
}

// kindOf is a first guess, which the window's app may correct.
func kindOf(level int, program string) platform.WindowKind {
	switch {
	case level == popUpLevel:
		return platform.Popup
	case level == tooltipLevel || level == helpLevel || level == draggingLevel:
		return platform.Tooltip
	case level >= dockLevel || slices.Contains(shellPrograms, program):
		return platform.Shell
	}
	return platform.Normal
}

// solid returns the windows that hide what is behind them. An overlay does only if it is of the app in front, as a slide show is.
func solid(layers []layer, front int) (windows []platform.Window) {
	for _, l := range layers {
		if !l.isOverlay || l.PID == front {
			windows = append(windows, l.Window)
		}
	}
	return windows
}

// outlines is the desktop as the watch for changes sees it, which asks no app anything.
type outlines struct{ *Desktop }

func (o outlines) Windows(context.Context) ([]platform.Window, error) {
	// The menu bar's clock and icons come and go by themselves.
	return slices.DeleteFunc(solid(o.layers(quartz.OnScreen(o.mac)), 0), func(w platform.Window) bool { return w.Kind == platform.Shell }), nil
}
