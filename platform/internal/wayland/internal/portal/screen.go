//go:build linux

package portal

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
)

const (
	// pace is the least time between two looks for a change.
	pace = 15 * time.Millisecond
	// listLife is how long the windows are taken to be as they were, while nothing is painted.
	listLife = 250 * time.Millisecond
	// portalPrograms begins the names of those that ask for consent, to this or to anything else.
	portalPrograms = "xdg-desktop-portal"
)

// Bounds implements [platform.Screen].
func (d *Desktop) Bounds() image.Rectangle { return d.layout.inUse }

// Windows implements [platform.Screen].
func (d *Desktop) Windows(ctx context.Context) ([]platform.Window, error) {
	windows, err := d.shell.Windows(ctx)
	if err != nil {
		return nil, cmp.Or(d.consent.CheckUnlocked(ctx), err)
	}
	for i, w := range windows {
		windows[i].Program = apps.Program(w.PID)
		windows[i].OffLimits = w.OffLimits || d.hosts[w.PID] || asksConsent(w.PID)
	}
	return windows, nil
}

func asksConsent(pid int) bool { return strings.HasPrefix(apps.Program(pid), portalPrograms) }

// Activate implements [platform.Screen].
func (d *Desktop) Activate(ctx context.Context, w platform.Window) error {
	if err := cmp.Or(d.consent.CheckUnlocked(ctx), d.device.Sync(ctx, w)); err != nil {
		return err
	}
	return d.shell.Activate(ctx, w)
}

// Capture implements [platform.Screen].
func (d *Desktop) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	s, err := d.consent.need(ctx)
	if err != nil {
		return nil, err
	}
	return s.capture(area)
}

// NextChange implements [platform.Screen].
func (d *Desktop) NextChange(windows ...platform.Window) <-chan struct{} {
	return d.poller.NextChange(windows...)
}

// Sync implements [platform.Screen].
func (d *Desktop) Sync(ctx context.Context, w platform.Window) error {
	defer d.poller.Refresh()
	return d.device.Sync(ctx, w)
}

// Tree implements [platform.Accessibility]. An app that hangs is not asked.
func (d *Desktop) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	if len(windows) > 0 && fault.CodeOf(d.device.Sync(ctx, windows[0])) == fault.AppHung {
		return platform.Tree{Gap: platform.Hung}, nil
	}
	return d.bus.Tree(ctx, windows)
}

// A glimpse is the desktop as its poller sees it: never with a dialog, and with few questions to the apps while nothing is painted.
type glimpse struct {
	*Desktop
	windows  []platform.Window
	listedAt time.Time
}

func (g *glimpse) Windows(ctx context.Context) (_ []platform.Window, err error) {
	if s, lapse := g.consent.given(); time.Since(g.listedAt) > listLife || lapse == nil && s.paintedAt().After(g.listedAt) {
		g.listedAt = time.Now()
		g.windows, err = g.shell.Windows(ctx)
	}
	return slices.Clone(g.windows), err
}

func (g *glimpse) Capture(_ context.Context, area image.Rectangle) (*image.RGBA, error) {
	if s, err := g.consent.given(); err == nil {
		return s.capture(area)
	}
	return image.NewRGBA(area), nil
}
