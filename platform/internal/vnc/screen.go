package vnc

import (
	"context"
	"image"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
)

const (
	// theWindow is the same in every process and on every link.
	theWindow platform.WindowID = 1
	// frameTime is how long a server may gather what has been painted before it sends any.
	frameTime = 40 * time.Millisecond
)

// everywhere stands for a change that is not of some pixels alone.
var everywhere = image.Rect(0, 0, 1<<16, 1<<16)

// Bounds implements [platform.Screen]. It changes when the remote screen is resized.
func (d *Desktop) Bounds() image.Rectangle { return d.link.Load().bounds() }

// Windows implements [platform.Screen]. The whole screen is one window, which is trusted, since the user has named it.
func (d *Desktop) Windows(ctx context.Context) (_ []platform.Window, err error) {
	l := d.link.Load()
	if l.lost() != nil {
		if l, err = d.reach(ctx); err != nil {
			return nil, err
		}
	}
	bounds := l.bounds()
	return []platform.Window{{
		ID: theWindow, Kind: platform.Normal, Title: l.title, App: "VNC", Bounds: bounds, Outer: bounds, Active: true, Trusted: true,
	}}, nil
}

// Activate implements [platform.Screen]. The one window always has the keyboard.
func (d *Desktop) Activate(ctx context.Context, _ platform.Window) error { return ctx.Err() }

// NextChange implements [platform.Screen]. A lost connection counts as a change.
func (d *Desktop) NextChange(...platform.Window) <-chan struct{} { return d.watcher.Next() }

// Sync implements [platform.Screen]. It waits for the server, which cannot tell how far an app has got.
func (d *Desktop) Sync(ctx context.Context, _ platform.Window) error {
	_, err := d.reach(ctx)
	return err
}

// Capture implements [platform.Screen]. Any part of area that a resize has taken away is transparent, and counts as a change.
func (d *Desktop) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	if area.Empty() || !area.In(everywhere) {
		return nil, fault.New(fault.Desktop, "cannot capture the screen at %v", area)
	}
	if last := d.lastInput.Load(); last != nil {
		_ = hands.Pause(ctx, frameTime-time.Since(*last)) // the round trip sees a cancellation
	}
	l, err := d.reach(ctx)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mirror.copyOf(area), nil
}
