package workspace

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// Look returns the frame of the run's foremost window, as it is now. With none
// open the frame is empty: what is behind is not the run's to act on.
func (ws *Workspace) Look(ctx context.Context) (*som.Frame, error) {
	frame, err := ws.look(ctx)
	if err == nil && ws.Looked != nil {
		ws.Looked(frame)
	}
	return frame, err
}

func (ws *Workspace) look(ctx context.Context) (*som.Frame, error) {
	changed := ws.Desktop.NextChange()
	stack, err := ws.Stack(ctx)
	if err != nil {
		return nil, err
	}
	front := ws.front(stack)
	if err := ws.crash(ctx, front.ID == 0); err != nil {
		return nil, err
	}
	if ws.last != nil && ws.last.Window == front && ws.last.Gap != platform.Hung && (!isClosed(ws.last.Changed()) || time.Now().Before(ws.trustedUntil)) {
		return ws.last, nil
	}
	frame, err := ws.Observe(ctx, stack, front)
	if err == nil {
		err = policy.ForbidFrame(frame)
	}
	if err != nil {
		return nil, err
	}
	if ws.learnModal(frame) {
		return ws.LookAfresh(ctx)
	}
	if front.ID != 0 {
		ws.lastOpen, ws.lastStanding = frame, ws.windows[identify(front)]
	}
	if ws.last = frame; isClosed(changed) {
		ws.last = nil // the stack may be older than the frame's own watch
	}
	return frame, nil
}

// Observe takes a frame of any window, as if stack were all that is open.
func (ws *Workspace) Observe(ctx context.Context, stack []platform.Window, w platform.Window) (*som.Frame, error) {
	return som.ObserveWith(ctx, ws.Desktop, ws.Sight, stack, w)
}

// LookThrough is Look as if no other app's window stood in front. If one does, the frame has no pixels, and only what the tree tells.
func (ws *Workspace) LookThrough(ctx context.Context) (*som.Frame, error) {
	stack, err := ws.Stack(ctx)
	if err != nil {
		return nil, err
	}
	front := ws.front(stack)
	inFront := stack[:max(0, slices.Index(stack, front))]
	covers := func(w platform.Window) bool {
		isOwn := ws.windows[identify(w)] != outsider || w.Kind == platform.Popup && w.PID == front.PID
		return slices.Contains(inFront, w) && !isOwn && !w.Hidden && w.Kind != platform.Tooltip && w.Outer.Overlaps(front.Outer)
	}
	if !slices.ContainsFunc(stack, covers) {
		return ws.Look(ctx)
	}
	frame, err := som.Observe(ctx, ws.Desktop, slices.DeleteFunc(slices.Clone(stack), covers), front)
	if err != nil {
		return nil, err
	}
	frame.Pixels = nil
	return frame, policy.ForbidFrame(frame)
}

// learnModal reports whether the tree has shown that a dialog blocks the frame's window.
func (ws *Workspace) learnModal(f *som.Frame) (isNews bool) {
	for _, e := range f.Where(func(e *som.Element) bool { return e.Parent < 0 && e.State.Has(platform.Modal) }) {
		if dialog := f.WindowOf(e); dialog.Owner == f.Window.ID && !dialog.Modal {
			ws.modal[identify(dialog)], isNews = true, true
		}
	}
	return isNews
}

// LookAfresh is Look for when the tree may have changed without any painting.
func (ws *Workspace) LookAfresh(ctx context.Context) (*som.Frame, error) {
	ws.last, ws.trustedUntil = nil, time.Time{}
	return ws.Look(ctx)
}

// LookLater is Look a moment after an earlier frame, so that what is the same in both is at rest. No event tells that nothing is about to happen.
func (ws *Workspace) LookLater(ctx context.Context) (*som.Frame, error) {
	const moment = 350 * time.Millisecond
	if Await(ctx, nil, moment); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return ws.Look(ctx)
}

// Trust lets a frame that has just been taken, and is as it was expected, serve although the app is still painting.
// It does so for less time than another look would take, and would be out of date by.
func (ws *Workspace) Trust(f *som.Frame) {
	const moment = 15 * time.Millisecond
	ws.last, ws.trustedUntil = f, time.Now().Add(moment)
}

// Yield waits for as long as the person is using the desktop, and reports whether
// it had to. It fails if the run has been stopped or may not go on.
func (ws *Workspace) Yield(ctx context.Context) (paused bool, err error) {
	if ws.Hold == nil {
		return false, ctx.Err()
	}
	if paused = ws.Hold.InUse(); paused {
		if ws.Paused != nil {
			ws.Paused()
		}
		ws.last, err = nil, ws.Hold.AwaitIdle(ctx)
	}
	return paused, cmp.Or(err, ws.Hold.Check(ctx), ctx.Err())
}

// Raise is Look, after the person has let go and the run's foremost window has been given the keyboard.
func (ws *Workspace) Raise(ctx context.Context) (*som.Frame, error) {
	if _, err := ws.Yield(ctx); err != nil {
		return nil, err
	}
	frame, err := ws.Look(ctx)
	if err != nil || frame.Window.ID == 0 || HasKeyboard(frame) {
		return frame, err
	}
	changed := ws.Desktop.NextChange()
	// A window that takes no keyboard can still be clicked, and one that is gone shows in the next frame.
	_ = ws.Desktop.Activate(ctx, frame.Window)
	frame, _, err = ws.Settle(ctx, frame, changed)
	return frame, err
}

// HasKeyboard reports whether keys would go to the frame's window or one of its popups.
func HasKeyboard(f *som.Frame) bool {
	return f.Window.Active || slices.ContainsFunc(f.Shown, func(w platform.Window) bool { return w.Active && w.Kind == platform.Popup })
}

// front is the run's window that has the keyboard, unless a modal dialog blocks it, or else its foremost.
func (ws *Workspace) front(stack []platform.Window) (front platform.Window) {
	shown := slices.DeleteFunc(ws.Own(stack), func(w platform.Window) bool { return w.Hidden })
	for _, w := range shown {
		if front.ID == 0 || w.Active {
			front = w
		}
	}
	return unblocked(front, shown)
}

// unblocked returns w, or the modal dialog that takes its input.
func unblocked(w platform.Window, stack []platform.Window) platform.Window {
	for _, dialog := range slices.Backward(stack) {
		if dialog.Modal && !dialog.Hidden && dialog.Owner == w.ID {
			w = dialog
		}
	}
	return w
}

// Await reports whether event happens within limit, and before ctx ends.
func Await(ctx context.Context, event <-chan struct{}, limit time.Duration) bool {
	select {
	case <-event:
		return true
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return false
}

func isClosed(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	default:
		return false
	}
}
