package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
)

// open starts and joins what the task names, or with nothing named, the front window.
func (r *run) open(ctx context.Context) error { return r.openOr(ctx, true) }

// openNamed is open for a step that brings its own window, so that the front one is left alone.
func (r *run) openNamed(ctx context.Context) error { return r.openOr(ctx, false) }

func (r *run) openOr(ctx context.Context, takesFront bool) error {
	if r.isOpen {
		return nil
	}
	defer r.endLap()
	err := r.openFirst(ctx, takesFront)
	if r.isOpen = true; err == nil {
		r.noteWindows()
	}
	return err
}

// rejoin takes over the earlier run's windows, in the place of opening any. A resume that has lost them all cannot go on.
func (r *run) rejoin(ctx context.Context) (err error) {
	if len(r.heritage.Windows) == 0 {
		return nil
	}
	if r.hasRejoined, err = r.workspace.Rejoin(ctx, r.heritage.Windows); err == nil && !r.hasRejoined && r.heritage.IsResume {
		return errWindowsGone()
	}
	if r.isOpen = r.hasRejoined; r.isOpen {
		_, err = r.workspace.Raise(ctx) // it looks first, and so whoever watches has the window before any question
	}
	return err
}

func errWindowsGone() error {
	return end(Interrupted, "the run was interrupted, and no window of it is left to go on in").WithHint("look at what it has done before you run it again")
}

// noteWindows keeps the trace's windows current. With none left the last ones stay, since the run did have them.
func (r *run) noteWindows() {
	if now := r.workspace.Roster(); r.isOpen && len(now) > 0 && !slices.Equal(now, r.roster) {
		r.roster = now
		_ = r.trace.Write("roster", trace.Roster{Windows: now}) // the next record meets the same error
	}
}

func (r *run) openFirst(ctx context.Context, takesFront bool) error {
	t := r.task
	if _, err := r.workspace.Yield(ctx); err != nil {
		return err
	}
	if t.Open != "" {
		if err := r.openForHost(ctx); err != nil {
			return err
		}
	}
	if len(t.Launch) > 0 {
		r.tell(Event{Busy: "starting " + strings.Join(t.Launch, ", ")})
	}
	if len(t.Launch)+len(t.Windows) == 0 && (t.Open != "" || !takesFront) {
		return nil
	}
	return r.workspace.Open(ctx, t.Launch, t.Windows)
}

// openForHost comes before any sentence, so it is no step of one, and in no recipe.
func (r *run) openForHost(ctx context.Context) error {
	name := strings.TrimSpace(r.task.Open)
	launch := action.Action{Verb: action.Launch, App: name, Origin: action.Host}
	if strings.Contains(name, "://") {
		launch.App, launch.Text = r.browser(), name
	}
	r.tell(Event{Busy: "opening " + excerpt.Quote(name, 80)})
	r.gate.DryRun = false // a dry run starts its apps too
	outcome, err := r.gate.Do(ctx, gate.Order{Action: launch, Planned: &som.Frame{}})
	r.gate.DryRun = r.task.DryRun
	r.record(outcome, Step{Source: string(action.Host)})
	r.gate.Acknowledge()
	if code := fault.CodeOf(err); code == fault.NotFound || code == fault.Ambiguous {
		failure := fault.From(fmt.Errorf("cannot open %s: %w", excerpt.Quote(name, 80), err))
		failure.Code = fault.Usage
		return failure.WithHint("give an installed app's name, or a URL with its https://")
	}
	return err
}

// browser names the one that is installed, or of several, the first that is well known.
func (r *run) browser() string {
	const generic = "Web Browser"
	for _, name := range []string{generic, "firefox", "firefox-esr", "chromium", "google-chrome"} {
		if _, err := r.Desktop.FindApp(name, ""); err == nil {
			return name
		}
	}
	return generic
}
