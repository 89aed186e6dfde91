package workspace

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// How long settling waits.
const (
	// firstChange is how long an app has to begin to show an effect.
	firstChange = 300 * time.Millisecond
	// quiet is how long it must then paint nothing.
	quiet = 50 * time.Millisecond
	// longQuiet is for browsers, for dialogs, which often act on a timer, and for windows that have just come to the front.
	longQuiet = 200 * time.Millisecond
	// BrowserLag is how long after painting a browser may take to say that things have moved.
	BrowserLag = 650 * time.Millisecond
	// MaxSettle ends the wait for a window that never stops painting.
	MaxSettle = 2 * time.Second
)

// Settle waits for the app to finish with the input that was sent since before
// was taken. It returns the new frame, and how much of the time was waiting.
// changed must date from before the input.
func (ws *Workspace) Settle(ctx context.Context, before *som.Frame, changed <-chan struct{}) (*som.Frame, time.Duration, error) {
	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, MaxSettle)
	defer cancel()
	if ws.Responds(ctx, before.Window) {
		Await(limited, changed, firstChange)
	}
	var looking time.Duration
	pause, window, awaitedTree := pauseFor(before), before.Window, false
	for {
		ws.awaitQuiet(limited, window, pause)
		lookBegan := time.Now()
		after, err := ws.LookAfresh(ctx)
		looking += time.Since(lookBegan)
		switch {
		case err != nil || limited.Err() != nil:
		case ws.last == nil || isClosed(after.Changed()): // it moved as we looked
			continue
		case after.Window.ID != window.ID:
			pause, window = longQuiet, after.Window
			continue
		case after.Lags && !awaitedTree && treeIsBehind(before, after):
			pause, awaitedTree = BrowserLag-pause, true
			continue
		case (after.Gap == "" || after.HasDrawn()) && after.SameTree(before) && Await(limited, after.Changed(), firstChange-time.Since(began)):
			continue // only a highlight had been painted so far
		}
		return after, time.Since(began) - looking, err
	}
}

// Glance is one round of waiting for something to show. It also looks when nothing is painted, since a tree can change unseen.
func (ws *Workspace) Glance(ctx context.Context, last *som.Frame) (*som.Frame, error) {
	const longest = 200 * time.Millisecond
	if !Await(ctx, last.Changed(), longest) {
		frame, err := ws.LookAfresh(ctx)
		return frame, cmp.Or(ctx.Err(), err)
	}
	frame, _, err := ws.Settle(ctx, last, last.Changed())
	return frame, cmp.Or(ctx.Err(), err)
}

// treeIsBehind reports whether some text is said to be as and where it was, and is
// not drawn so. It also doubts a tree that has lost text: rows that a scroll
// took away go at once, and those that it brought come late.
func treeIsBehind(before, after *som.Frame) bool {
	const glyph = 12 // pixels
	type text struct {
		name   string
		bounds image.Rectangle
	}
	was := map[text]bool{}
	for _, e := range before.Elements {
		was[text{e.Name, e.Bounds}] = true
	}
	for i, e := range after.Elements {
		// A cell that holds a button changes with the button's highlight.
		isText := e.Role == platform.RoleText || (e.Role == platform.RoleCell || e.Role == platform.RoleItem) &&
			!slices.ContainsFunc(after.Elements[i:], func(child som.Element) bool { return child.Parent == i })
		if !isText || e.IsDrawn() || e.Name == "" || !was[text{e.Name, e.Bounds}] {
			continue
		}
		if differing, _ := before.PixelsDiffering(after, e.Bounds.Inset(2), image.Rectangle{}); differing > glyph {
			return true
		}
	}
	return textsInSight(after) < textsInSight(before)
}

func textsInSight(f *som.Frame) (count int) {
	for _, e := range f.Elements {
		if e.Role == platform.RoleText && e.Name != "" && e.Visible() && !e.IsDrawn() {
			count++
		}
	}
	return count
}

func pauseFor(f *som.Frame) time.Duration {
	if f.Lags || f.Window.Owner != 0 {
		return longQuiet
	}
	return quiet
}

// awaitQuiet asks the app again after each silence, since one that is busy building a dialog paints nothing either.
func (ws *Workspace) awaitQuiet(ctx context.Context, w platform.Window, pause time.Duration) {
	for ctx.Err() == nil {
		changed := ws.Desktop.NextChange()
		if !Await(ctx, changed, pause) && (!ws.Responds(ctx, w) || !isClosed(changed)) {
			return
		}
	}
}

// AwaitResponse reports whether the front window's app comes back to life within limit.
func (ws *Workspace) AwaitResponse(ctx context.Context, limit time.Duration) (bool, error) {
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		frame, err := ws.LookAfresh(ctx)
		if err != nil {
			return false, err
		}
		if frame.Gap != platform.Hung {
			_, _, err = ws.Settle(ctx, frame, closedChannel()) // it has its backlog to work off
			return err == nil, err
		}
		Await(ctx, frame.Changed(), glance)
	}
	return false, ctx.Err()
}

// Responds reports whether a window's app handles its input, as far as can be told.
func (ws *Workspace) Responds(ctx context.Context, w platform.Window) bool {
	return w.ID == 0 || fault.CodeOf(ws.Desktop.Sync(ctx, w)) != fault.AppHung
}
