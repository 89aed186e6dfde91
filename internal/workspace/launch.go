package workspace

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

const (
	// windowTimeout is how long a running program may take to show a window.
	windowTimeout = 60 * time.Second
	// handOverTimeout is how long after a clean exit, when another instance may have been asked to.
	handOverTimeout = 5 * time.Second
	// treeTimeout is how long after that its tree may take, and so what an app without one costs.
	treeTimeout = 1500 * time.Millisecond
	// pageTimeout is the same for a browser's first page.
	pageTimeout = 8 * time.Second
	// exitGrace is how long after its last window a crashing program may take to end.
	exitGrace = 300 * time.Millisecond
	// glance is how often to look at what sends no event.
	glance = 100 * time.Millisecond
)

// programSuffix is what the name of an app lacks of that of its file.
var programSuffix = regexp.MustCompile(`(?i)\.(app|exe)$`)

type launch struct {
	name    string
	process platform.Process
	output  string
	// answerer is the standing of an instance that was already running, and answers in its place.
	answerer standing
}

// Launch starts a command line that the user did not name, and waits until its window can be worked in.
func (ws *Workspace) Launch(ctx context.Context, args []string) error {
	return ws.launch(ctx, platform.Command{Args: args, Env: ws.Env, Dir: ws.Dir}, guest)
}

func (ws *Workspace) launch(ctx context.Context, c platform.Command, answerer standing) error {
	before, err := ws.Stack(ctx)
	if err != nil {
		return err
	}
	l := launch{name: programSuffix.ReplaceAllString(filepath.Base(c.Args[0]), ""), answerer: answerer}
	var output *os.File
	if ws.Output != nil {
		if output, err = ws.Output(c.Args); err != nil {
			return err
		}
		defer output.Close()
		l.output = output.Name()
	}
	if l.process, err = ws.start(c, output); err != nil {
		return err
	}
	ws.launched = append(ws.launched, l)
	if err := ws.awaitWindow(ctx, l, before); err != nil {
		return err
	}
	return ws.awaitTree(ctx)
}

func (ws *Workspace) awaitWindow(ctx context.Context, l launch, before []platform.Window) error {
	deadline := time.Now().Add(windowTimeout)
	for ctx.Err() == nil {
		changed, ended := ws.Desktop.NextChange(), isClosed(l.process.Done())
		if l.process.Err() != nil {
			return l.failure("failed to start")
		}
		stack, err := ws.Stack(ctx)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(stack, func(w platform.Window) bool { return w.OffLimits && l.process.Owns(w.PID) }); i >= 0 {
			return ws.refuse(l.name, stack[i])
		}
		for _, w := range workable(stack) {
			if !w.Hidden && (l.process.Owns(w.PID) || ended && l.handedOverTo(w, before)) {
				ws.join(w, l.answerer, stack)
				if !w.Active {
					_ = ws.Desktop.Activate(ctx, w) // the next frame shows how that went
				}
				return nil
			}
		}
		if ended && time.Until(deadline) > handOverTimeout {
			deadline = time.Now().Add(handOverTimeout)
		}
		if time.Now().After(deadline) {
			return l.noWindow(before, stack)
		}
		Await(ctx, changed, glance)
	}
	return ctx.Err()
}

func (l launch) noWindow(before, now []platform.Window) error {
	for _, w := range now {
		if w.OffLimits && w.PID == 0 && !slices.ContainsFunc(before, func(old platform.Window) bool { return old.ID == w.ID }) {
			return fault.New(fault.Desktop, "a window opened, but this desktop cannot tell whether it is that of %s", l.name).
				WithHint("here an app needs an accessibility tree; add --headless to use a private desktop")
		}
	}
	return fault.New(fault.AppCrashed, "%s opened no window", l.name).WithEvidence(excerpt.LastLines(l.output)...).
		WithHint("check that it is a graphical app")
}

// handedOverTo reports whether w is how an instance that was already running answered: with a new window, or a new tab.
func (l launch) handedOverTo(w platform.Window, before []platform.Window) bool {
	i := slices.IndexFunc(before, func(old platform.Window) bool { return old.ID == w.ID })
	if i < 0 {
		return true
	}
	sameApp := w.App != "" && strings.Contains(strings.ToLower(w.App), strings.ToLower(l.name))
	return w.Active && (sameApp || !before[i].Active) || sameApp && w.Title != before[i].Title
}

func (ws *Workspace) awaitTree(ctx context.Context) error {
	began := time.Now()
	for {
		frame, err := ws.lookAtTree(ctx)
		if err != nil {
			return err
		}
		if time.Since(began) >= patienceWith(frame) {
			_, _, err = ws.Settle(ctx, &som.Frame{Lags: true}, closedChannel())
			return err
		}
		Await(ctx, nil, glance)
	}
}

// lookAtTree reads no pixels, since the tree that they would stand in for may be about to come.
func (ws *Workspace) lookAtTree(ctx context.Context) (*som.Frame, error) {
	sight := ws.Sight
	ws.Sight = nil
	defer func() { ws.Sight, ws.last = sight, nil }()
	return ws.LookAfresh(ctx)
}

// patienceWith is how long after its window a frame like this may still be filling.
func patienceWith(f *som.Frame) time.Duration {
	hasPage := slices.ContainsFunc(f.Elements, func(e som.Element) bool {
		return e.Role == platform.RoleDocument && e.Name != "" && !e.State.Has(platform.Loading)
	})
	switch {
	case f.Gap == platform.Hung:
		return windowTimeout / 2
	case f.Lags && !hasPage && f.Gap != platform.TreeOff:
		return pageTimeout
	case len(f.Marks) == 0:
		return treeTimeout
	}
	return 0
}

func closedChannel() <-chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}

// crash returns the failure of a launched program, if one has failed.
func (ws *Workspace) crash(ctx context.Context, noWindowLeft bool) error {
	for _, l := range ws.launched {
		if noWindowLeft {
			Await(ctx, l.process.Done(), exitGrace)
		}
		if l.process.Err() != nil {
			return l.failure("crashed")
		}
	}
	return ctx.Err()
}

// Vanished reports a crash, if the last window has gone since frame was taken.
// How an app that we did not start has ended cannot be known, so call this only
// when no input has been sent meanwhile.
func (ws *Workspace) Vanished(ctx context.Context, frame *som.Frame) error {
	stack, err := ws.Stack(ctx)
	if err != nil || frame.Window.ID == 0 || len(ws.Own(stack)) > 0 {
		return err
	}
	if len(ws.launched) > 0 {
		return ws.crash(ctx, true)
	}
	return fault.New(fault.AppCrashed, "%s crashed or was closed", excerpt.Quote(frame.Window.Title, 100)).
		WithHint("start it with --launch to keep its output")
}

func (l launch) failure(what string) error {
	failure := fault.New(fault.AppCrashed, "%s %s: %w", l.name, what, l.process.Err()).WithEvidence(excerpt.LastLines(l.output)...)
	if l.output == "" {
		return failure.WithHint("start it by hand to see why")
	}
	return failure.WithHint("all its output is in %s", l.output)
}
