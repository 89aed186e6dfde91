package loop

import (
	"context"
	"fmt"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/som"
)

// open starts and joins what the task names, or with nothing named, the front window.
func (r *run) open(ctx context.Context) error { return r.openOr(ctx, true) }

// openNamed is open for a step that brings its own window, so that the front one is left alone.
func (r *run) openNamed(ctx context.Context) error { return r.openOr(ctx, false) }

func (r *run) openOr(ctx context.Context, takesFront bool) error {
	if r.isOpen {
		return nil
	}
	r.isOpen = true
	defer r.endLap()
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
