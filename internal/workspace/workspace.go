// Package workspace knows which windows a run works in, and looks at them.
//
// Windows join through [Workspace.Open], and later through [Workspace.Launch] and
// [Workspace.Visit]. [Workspace.Look] gives the frame of the foremost.
package workspace

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// A standing says how a window comes to be the run's.
type standing int

const (
	outsider standing = iota
	guest             // it was in front, or the model went to it
	given             // the run launched it, or the user named it
)

// An identity tells a window from a later one of another process that has got the same id.
type identity struct {
	id  platform.WindowID
	pid int
}

func identify(w platform.Window) identity { return identity{w.ID, w.PID} }

// A Workspace is the windows that a run launched or was given, and those that their apps open later.
type Workspace struct {
	Desktop platform.Desktop
	// Sight, which may be nil, reads the picture where the tree is blank.
	Sight som.Sight
	// Hold is the run's turn at the desktop. It may be nil where no input is sent.
	Hold platform.Hold
	// Paused, which may be nil, hears that the run has begun to wait for the person.
	Paused func()
	// Looked, which may be nil, hears each frame that Look returns.
	Looked func(*som.Frame)
	// Env and Dir are those of a [platform.Command] for the apps that name none.
	Env []string
	Dir string
	// Output, which may be nil, makes the file for the output of an app that is about to start.
	Output func(args []string) (*os.File, error)

	exclude []string
	// windows has the standing of every open window, and apps that of the windows that a process opens later.
	windows  map[identity]standing
	apps     map[int]standing
	launched []launch
	// modal has the dialogs whose app says that they are, which some window managers do not pass on.
	modal map[identity]bool
	// last is the last frame, which serves until the screen changes, and in any case until trustedUntil.
	last         *som.Frame
	trustedUntil time.Time
	// lastOpen is the last frame that had a window, and lastStanding is that window's.
	lastOpen     *som.Frame
	lastStanding standing
}

// New returns an empty workspace. Windows whose title or app has one of the
// excluded phrases are never worked in, listed or shown.
func New(d platform.Desktop, exclude []string) *Workspace {
	return &Workspace{Desktop: withDrawn{d}, exclude: exclude, windows: map[identity]standing{}, apps: map[int]standing{}, modal: map[identity]bool{}}
}

// Stack lists all windows, front to back, with OffLimits set wherever it applies.
func (ws *Workspace) Stack(ctx context.Context) ([]platform.Window, error) {
	stack, err := ws.Desktop.Windows(ctx)
	known := ws.windows
	ws.windows = map[identity]standing{}
	byID := map[platform.WindowID]platform.Window{}
	for i, w := range slices.Backward(stack) { // owners before their dialogs
		owner := byID[w.Owner]
		stack[i].OffLimits = ws.whyOffLimits(w) != "" || owner.OffLimits
		stack[i].Modal = w.Modal || ws.modal[identify(w)]
		byID[w.ID] = stack[i]
		switch was, seen := known[identify(w)]; {
		case w.Kind != platform.Normal:
		case seen:
			ws.windows[identify(w)] = was
		case ws.hasLaunched(w):
			ws.windows[identify(w)] = given
		default:
			ws.windows[identify(w)] = max(ws.apps[w.PID], ws.windows[identify(owner)])
		}
	}
	maps.DeleteFunc(ws.modal, func(dialog identity, _ bool) bool { return byID[dialog.id].ID == 0 })
	return stack, err
}

func (ws *Workspace) hasLaunched(w platform.Window) bool {
	return slices.ContainsFunc(ws.launched, func(l launch) bool { return l.process.Owns(w.PID) })
}

// whyOffLimits completes "the window is …", or returns "".
func (ws *Workspace) whyOffLimits(w platform.Window) string {
	switch kind := policy.KindOfWindow(w); {
	case kind != "":
		return kind
	case slices.ContainsFunc(ws.exclude, func(phrase string) bool { return IsCalled(w, phrase) }):
		return "excluded"
	case w.OffLimits:
		return "part of the program that started this run, or of a forbidden one"
	}
	return ""
}

func (ws *Workspace) refuse(name string, w platform.Window) error {
	return policy.Never("%s is %s, and is never worked in", excerpt.Quote(name, 80), ws.whyOffLimits(w))
}

// IsCalled reports whether a phrase is whole words of a window's title, or its app's name.
func IsCalled(w platform.Window, phrase string) bool {
	return spelling.HasWords(spelling.Key(w.Title), spelling.Key(phrase)) || strings.EqualFold(w.App, phrase)
}

// Recognises reports whether a check that holds of a window tells which window that is.
func Recognises(c action.Check) bool {
	return c.Text != "" || c.Window != "" || c.Looks != "" || !c.Element.IsZero() && (c.Count == nil || *c.Count > 0)
}

// Own returns the run's windows in stack.
func (ws *Workspace) Own(stack []platform.Window) []platform.Window {
	return slices.DeleteFunc(workable(stack), func(w platform.Window) bool { return ws.windows[identify(w)] == outsider })
}

// IsGiven reports whether a window is of an app that the run launched or the user named. Any other needs approval.
func (ws *Workspace) IsGiven(w platform.Window) bool {
	return w.Trusted || max(ws.windows[identify(w)], ws.apps[w.PID]) == given
}

func workable(stack []platform.Window) []platform.Window {
	return slices.DeleteFunc(slices.Clone(stack), func(w platform.Window) bool { return w.Kind != platform.Normal || w.OffLimits })
}

// join makes a window the run's, with the dialogs that it already has.
func (ws *Workspace) join(w platform.Window, as standing, stack []platform.Window) {
	ws.windows[identify(w)], ws.last = max(as, ws.windows[identify(w)]), nil
	if w.PID != 0 {
		ws.apps[w.PID] = max(as, ws.apps[w.PID])
	}
	for _, other := range stack {
		if other.Owner == w.ID && ws.windows[identify(other)] < as {
			ws.join(other, as, stack)
		}
	}
}
