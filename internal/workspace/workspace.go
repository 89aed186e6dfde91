// Package workspace knows which windows a run works in, and looks at them.
//
// Windows join through [Workspace.Launch], [Workspace.Adopt] and
// [Workspace.AdoptFront]. [Workspace.Look] then gives the frame of the foremost.
package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// terminals are words in the class of a terminal's window. Under tmux or ssh, that is all that gives ours away.
var terminals = strings.Fields("term konsole alacritty kitty rxvt tilix ghostty ptyxis gnome.console kgx yakuake guake tilda st-256color")

// A Workspace is the windows that a run launched or was given, and those that their apps open later.
type Workspace struct {
	Desktop platform.Desktop

	exclude []string
	// member says of every open window whether it is the run's.
	member   map[platform.WindowID]bool
	pids     map[int]bool
	launched []launch
	// last is the last frame, which serves until the screen changes.
	last *som.Frame
}

// New returns an empty workspace. Windows whose title or app has one of the
// excluded phrases are never worked in, listed or shown.
func New(d platform.Desktop, exclude []string) *Workspace {
	return &Workspace{Desktop: d, exclude: exclude, member: map[platform.WindowID]bool{}, pids: map[int]bool{}}
}

// Stack lists all windows, front to back, with OffLimits set on those that are off limits.
func (ws *Workspace) Stack(ctx context.Context) ([]platform.Window, error) {
	stack, err := ws.Desktop.Windows(ctx)
	maps.DeleteFunc(ws.member, func(id platform.WindowID, _ bool) bool { // a later window may get the same id
		return !slices.ContainsFunc(stack, func(w platform.Window) bool { return w.ID == id })
	})
	for i, w := range slices.Backward(stack) { // owners before their dialogs
		stack[i].OffLimits = w.OffLimits || ws.isOffLimits(w)
		if _, seen := ws.member[w.ID]; !seen && w.Kind == platform.Normal {
			ws.member[w.ID] = ws.pids[w.PID] || ws.member[w.Owner] ||
				slices.ContainsFunc(ws.launched, func(l launch) bool { return l.process.Owns(w.PID) })
		}
	}
	return stack, err
}

func (ws *Workspace) isOffLimits(w platform.Window) bool {
	return slices.ContainsFunc(terminals, func(word string) bool { return isTerminalClass(w.App, word) }) ||
		slices.ContainsFunc(ws.exclude, func(phrase string) bool { return IsCalled(w, phrase) })
}

// isTerminalClass wants the word at the end of a part, so that Mattermost is no terminal.
func isTerminalClass(class, word string) bool {
	class = strings.NewReplacer("terminal", "term", "terminator", "term", "terminology", "term").Replace(strings.ToLower(class))
	return strings.HasSuffix(class, word) || strings.Contains(class, word+"-") || strings.Contains(class, word+".")
}

// IsCalled reports whether a phrase is whole words of a window's title, or its app's name.
func IsCalled(w platform.Window, phrase string) bool {
	return spelling.HasWords(spelling.Key(w.Title), spelling.Key(phrase)) || strings.EqualFold(w.App, phrase)
}

// Own returns the run's windows in stack.
func (ws *Workspace) Own(stack []platform.Window) []platform.Window {
	return slices.DeleteFunc(workable(stack), func(w platform.Window) bool { return !ws.member[w.ID] })
}

func workable(stack []platform.Window) []platform.Window {
	return slices.DeleteFunc(slices.Clone(stack), func(w platform.Window) bool { return w.Kind != platform.Normal || w.OffLimits })
}

// join makes a window the run's, with the dialogs that it already has.
func (ws *Workspace) join(w platform.Window, stack []platform.Window) {
	ws.member[w.ID], ws.pids[w.PID], ws.last = true, w.PID != 0, nil
	for _, other := range stack {
		if other.Owner == w.ID && !ws.member[other.ID] {
			ws.join(other, stack)
		}
	}
}

// AdoptFront joins the foremost window on the monitor, if there is one, and its owner.
func (ws *Workspace) AdoptFront(ctx context.Context) error {
	stack, err := ws.Stack(ctx)
	var front platform.Window
	for _, w := range workable(stack) {
		if front.ID == 0 && !w.Hidden && w.Outer.Overlaps(ws.Desktop.Bounds()) || w.ID == front.Owner {
			ws.join(w, stack)
			front = w
		}
	}
	return err
}

// Adopt joins the one window that has a title, and brings it forward.
func (ws *Workspace) Adopt(ctx context.Context, title string) error {
	stack, err := ws.Stack(ctx)
	if err != nil {
		return err
	}
	w, err := findWindow(workable(stack), title)
	if err != nil {
		return err
	}
	ws.join(w, stack)
	return ws.Desktop.Activate(ctx, w)
}

// findWindow tries the whole title, then whole words of it, then any part.
func findWindow(windows []platform.Window, title string) (platform.Window, error) {
	key := spelling.Key(title)
	for _, fits := range []func(platform.Window) bool{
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
		lines = append(lines, "open: "+excerpt.Quote(w.Title, 100))
	}
	return lines
}
