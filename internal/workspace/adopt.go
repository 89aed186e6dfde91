package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// reopenTimeout is how long a window that has closed may take to open again.
const reopenTimeout = 2 * time.Second

// adoptFront joins the foremost window, if there is one.
func (ws *Workspace) adoptFront(ctx context.Context) error {
	stack, err := ws.Stack(ctx)
	ws.Adopt(ws.Foremost(stack), stack)
	return err
}

// Foremost returns the window on the monitor that has the keyboard, or else is in front, whether or not it is the run's. It may be zero.
func (ws *Workspace) Foremost(stack []platform.Window) (front platform.Window) {
	for _, w := range workable(stack) {
		if !w.Hidden && w.Outer.Overlaps(ws.Desktop.Bounds()) && (front.ID == 0 || w.Active) {
			front = w
		}
	}
	return front
}

// Adopt joins a window of stack, and its owners, and leaves them where they are.
func (ws *Workspace) Adopt(window platform.Window, stack []platform.Window) {
	next := window.ID
	for _, w := range workable(stack) {
		if w.ID == next {
			ws.join(w, guest, stack)
			next = w.Owner
		}
	}
}

// Find returns the one window that has a title. To name a forbidden one exactly is fault.HardDenied.
func (ws *Workspace) Find(ctx context.Context, title string) (platform.Window, error) {
	stack, err := ws.Stack(ctx)
	if err != nil {
		return platform.Window{}, err
	}
	found, err := findWindow(workable(stack), title)
	for _, w := range stack {
		// A part is not enough, since our terminal's title may well quote the task.
		isNamed := spelling.Key(w.Title) == spelling.Key(title) || strings.EqualFold(w.App, title)
		if w.OffLimits && isNamed && fault.CodeOf(err) == fault.NotFound {
			return found, ws.refuse(title, w)
		}
	}
	return found, err
}

// Visit joins a window that the user did not name, and brings it forward.
func (ws *Workspace) Visit(ctx context.Context, w platform.Window) error {
	return ws.enter(ctx, w, guest)
}

// Enter is Visit for a window that the user named.
func (ws *Workspace) Enter(ctx context.Context, w platform.Window) error {
	return ws.enter(ctx, w, given)
}

func (ws *Workspace) enter(ctx context.Context, w platform.Window, as standing) error {
	stack, err := ws.Stack(ctx)
	if err != nil {
		return err
	}
	ws.join(w, as, stack)
	return ws.Desktop.Activate(ctx, unblocked(w, ws.Own(stack)))
}

// Rebind waits a moment for the last window's app to open another, and reports whether
// the run has a window again. One that was open before is not taken: it is someone else's work.
func (ws *Workspace) Rebind(ctx context.Context) (bool, error) {
	last, as := ws.lastOpen, ws.lastStanding
	for deadline := time.Now().Add(reopenTimeout); last != nil; {
		changed := ws.Desktop.NextChange()
		stack, err := ws.Stack(ctx)
		if err != nil || ws.front(stack).ID != 0 {
			return err == nil, err
		}
		for _, w := range workable(stack) {
			wasOpen := slices.ContainsFunc(last.Others, func(other platform.Window) bool { return identify(other) == identify(w) })
			if !wasOpen && !w.Hidden && w.App != "" && w.App == last.Window.App {
				ws.join(w, as, stack)
				return true, ws.awaitTree(ctx)
			}
		}
		if !Await(ctx, changed, time.Until(deadline)) || time.Now().After(deadline) {
			break
		}
	}
	return false, ctx.Err()
}

// findWindow tries the id, the whole title, then whole words of it, then any part.
func findWindow(windows []platform.Window, title string) (platform.Window, error) {
	key := spelling.Key(title)
	for _, fits := range []func(platform.Window) bool{
		func(w platform.Window) bool { return fmt.Sprint(w.ID) == title },
		func(w platform.Window) bool { return spelling.Key(w.Title) == key },
		func(w platform.Window) bool { return IsCalled(w, title) },
		func(w platform.Window) bool { return strings.Contains(spelling.Key(w.Title), key) },
	} {
		found := slices.DeleteFunc(slices.Clone(windows), func(w platform.Window) bool { return !fits(w) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return platform.Window{}, fault.New(fault.Ambiguous, "%d windows match %q", len(found), title).
				WithEvidence(titles(found)...).WithHint("give more of the title")
		}
	}
	return platform.Window{}, fault.New(fault.NotFound, "no window matches %q", title).
		WithEvidence(titles(windows)...).WithHint("open it first, or start its app with --launch")
}

func titles(windows []platform.Window) (lines []string) {
	for _, w := range windows {
		lines = append(lines, fmt.Sprintf("open: %s (id %d)", excerpt.Quote(w.Title, 100), w.ID))
	}
	return lines
}
