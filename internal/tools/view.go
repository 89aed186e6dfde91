package tools

import (
	"context"
	"image"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// A view is what the caller has last been told of the desktop. Input that names no element goes only to that.
type view struct {
	// Scene is nil until the caller has been told anything.
	Scene *scene
	// Focus is the element that had the keyboard, if that is known.
	Focus *trait
	Shot  *shot
	// HasActed is set if the caller's last call sent input, whose effects may still be coming.
	HasActed bool
}

// witness notes that the caller is being told of the last survey, and of a frame, which may be nil. It returns the front window's title.
// In a batch the caller is told too late.
func (c *call) witness(f *som.Frame) string {
	if c.batch == nil {
		c.accept(f)
	}
	return c.front.Title
}

// accept is for a change that the caller has seen, caused or waited for.
func (c *call) accept(f *som.Frame) {
	if f != nil || c.view.Scene == nil || c.view.Scene.Front != c.front.ID {
		c.view.Focus = nil
	}
	if f != nil && f.Window.ID == c.front.ID && f.Focused() != nil {
		c.view.Focus = new(traitOf(f, f.Focused()))
	}
	c.view.Scene, c.view.HasActed = c.scene(), false
}

// acceptLateEffects follows a wait. The window that the caller has just acted in may have got its new title or focus by now.
func (c *call) acceptLateEffects() {
	if c.view.HasActed && c.view.Scene.Front == c.front.ID {
		c.view.Scene, c.view.Focus = c.scene(), nil
	}
}

// lookAt returns the frame of a window of the last survey, as if nothing covered it. The caller may change its marks.
func (c *call) lookAt(ctx context.Context, w platform.Window) (*som.Frame, error) {
	if w.Hidden {
		return nil, fault.New(fault.WindowMinimized, "window %s is minimised, or on another workspace", excerpt.Quote(w.Title, 80))
	}
	c.ws.Adopt(w, c.stack)
	frame, err := c.ws.LookThrough(ctx)
	if err != nil {
		return nil, err
	}
	return new(*frame), nil
}

// adoptFront surveys, and makes the front window the workspace's.
func (c *call) adoptFront(ctx context.Context) error {
	err := c.survey(ctx)
	c.ws.Adopt(c.front, c.stack)
	return err
}

// lookAtFront gives an empty frame if no window is open.
func (c *call) lookAtFront(ctx context.Context) (*som.Frame, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	return c.lookAt(ctx, c.front)
}

func errNoWindow() error {
	return fault.New(fault.WindowGone, "no window is open that could be worked in")
}

// lookAtPoint returns the frame of the window at a point, if the windows stand as in a scene, which may be nil.
func (c *call) lookAtPoint(ctx context.Context, p image.Point, seen *scene) (*som.Frame, error) {
	if screen := c.desktop.Bounds(); !p.In(screen) {
		return nil, fault.New(fault.Usage, "x and y: %v is outside the screen, which runs from %v to %v", p, screen.Min, screen.Max)
	}
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	if seen != nil && !seen.fitsAt(p, c.scene()) {
		return nil, fault.New(fault.StaleScreenshot, "a window or a menu has opened, closed or moved since you looked")
	}
	w := platform.WindowAt(c.stack, p)
	switch {
	case w.OffLimits && p.In(c.front.Outer):
		return nil, fault.New(fault.FocusFailed, "at %v, a window that is never worked in covers %s", p, excerpt.Quote(c.front.Title, 80))
	case w.OffLimits || w.Kind == platform.Shell:
		return nil, fault.New(fault.HardDenied, "%v is in a window that is never worked in", p)
	case w.ID == 0:
		return nil, fault.New(fault.NotFound, "there is no window at %v", p)
	case w.Kind == platform.Popup:
		w = c.front
	}
	if err := seen.showsSameIn(w, fault.StaleScreenshot); err != nil {
		return nil, err
	}
	return c.lookAt(ctx, w)
}
