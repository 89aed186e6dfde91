//go:build linux

package wlroots

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/screens"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

func findMonitor(outputs []wlr.Output, wanted string) (name string, err error) {
	if len(outputs) == 0 {
		return "", fault.New(fault.Desktop, "no desktop: sway has no monitor").WithHint("add --headless to use a private desktop")
	}
	if wanted == "" {
		return "", nil
	}
	var all screens.Layout
	for _, o := range outputs {
		all = append(all, screens.Monitor{Name: o.Name, Bounds: o.Bounds})
	}
	chosen, err := all.Choose(wanted)
	return chosen.Name, err
}

// monitors returns the outputs in use.
func (d *Desktop) monitors() []wlr.Output {
	return slices.DeleteFunc(d.client.KnownOutputs(), func(o wlr.Output) bool { return d.monitor != "" && o.Name != d.monitor })
}

// Bounds implements [platform.Screen].
func (d *Desktop) Bounds() image.Rectangle { return wlr.Around(d.monitors()) }

// Capture implements [platform.Screen].
func (d *Desktop) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	return d.presence.withoutBorder(area, func(area image.Rectangle) (*image.RGBA, error) { return d.client.Capture(ctx, area) })
}

// NextChange implements [platform.Screen].
func (d *Desktop) NextChange(windows ...platform.Window) <-chan struct{} {
	return d.poller.NextChange(windows...)
}

// Sync implements [platform.Screen].
func (d *Desktop) Sync(ctx context.Context, w platform.Window) error {
	err := d.ping(ctx, w)
	d.poller.Refresh()
	return err
}

// ping goes by the app's tree, since only the compositor can ping its windows.
func (d *Desktop) ping(ctx context.Context, w platform.Window) error {
	if err := d.conn.Roundtrip(ctx); err != nil {
		return err
	}
	if !d.bus.Responds(ctx, w.PID) && ctx.Err() == nil {
		return fault.New(fault.AppHung, "%q is not responding", w.Title)
	}
	return ctx.Err()
}

// Tree implements [platform.Accessibility]. An app that has missed a ping is not asked, so that it costs one deadline and not one for each step.
func (d *Desktop) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	if len(windows) > 0 && !d.bus.Responds(ctx, windows[0].PID) {
		return platform.Tree{Gap: platform.Hung}, ctx.Err()
	}
	return d.bus.Tree(ctx, windows)
}
