package goal

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

// An export is a goal in YAML, being written from a run.
type export struct {
	strings.Builder
	// kept is the names that read has kept so far, which are all its variables.
	kept     []string
	cautions []string
}

// FromRun writes a goal that does what a run did, to be stored in dir: in exact steps where
// they can be told, unless asSentence is set. Cautions says what the person should look at.
func FromRun(run *trace.Run, dir string, asSentence bool) (text string, cautions []string) {
	if goals := recordsOf[trace.Goal](run.Records); len(goals) > 0 {
		return fromGoal(goals[0], dir)
	}
	var e export
	e.line("version: %d", version)
	e.line("name: %s", e.quote(excerpt.Cut(excerpt.Line(run.Start.Task), 70)))
	hasApps := e.apps(run, dir)
	e.list("window", run.Start.Windows)
	var secrets []string
	for _, placeholder := range run.Start.Secrets {
		secrets = append(secrets, strings.Trim(placeholder, "{}"))
	}
	e.list("secrets", secrets)
	actions, whyNot := exactSteps(run)
	if asSentence || whyNot != "" {
		e.list("allow", run.Start.Allow)
		e.line("task: %s", e.quote(run.Start.Task))
	} else {
		e.line("description: %s", e.quote(run.Start.Task))
		e.steps(actions)
	}
	if whyNot != "" && !asSentence {
		e.cautions = append(e.cautions, whyNot+", so the goal has its sentence, and needs a model")
	}
	e.checks(run, hasApps)
	return e.String(), e.cautions
}

func fromGoal(g trace.Goal, dir string) (text string, cautions []string) {
	if g.Dir != dir {
		cautions = append(cautions, "this is a copy of "+g.File+", whose relative paths start in another folder")
	}
	for _, name := range slices.Sorted(maps.Keys(g.Vars)) {
		cautions = append(cautions, "it ran with --var "+notation.JoinCommand([]string{name + "=" + g.Vars[name]}))
	}
	return g.Text, cautions
}

func recordsOf[T any](records []trace.Record) (found []T) {
	for _, record := range records {
		if data, ok := record.Data.(T); ok {
			found = append(found, data)
		}
	}
	return found
}

func (e *export) line(format string, args ...any) { fmt.Fprintf(e, format+"\n", args...) }

func (e *export) quote(text string) string { return e.literal(strconv.QuoteToGraphic(text)) }

func (e *export) literal(text string) string {
	return notation.Literal(text, func(name string) bool { return slices.Contains(e.kept, name) })
}

func (e *export) list(key string, items []string) {
	if len(items) > 0 {
		e.line("%s:", key)
	}
	for _, item := range items {
		e.line("  - %s", e.quote(item))
	}
}

// apps writes those that were started before the model was asked, or a recipe begun.
func (e *export) apps(run *trace.Run, dir string) bool {
	asked := slices.IndexFunc(run.Records, func(r trace.Record) bool { return r.Type == "task" || r.Type == "recipe" })
	if asked < 0 {
		asked = len(run.Records)
	}
	apps := recordsOf[trace.Launch](run.Records[:asked])
	if len(apps) > 0 {
		e.line("launch:")
	}
	cwd, err := filepath.Rel(dir, run.Start.Dir)
	for _, app := range apps {
		if command := e.quote(notation.JoinCommand(app.Args)); err != nil || cwd == "." {
			e.line("  - %s", command)
		} else {
			e.line("  - {command: %s, cwd: %s}", command, e.quote(filepath.ToSlash(cwd)))
		}
	}
	return len(apps) > 0
}

// exactSteps returns the actions that were sent, or says why they would not do the same again.
func exactSteps(run *trace.Run) (actions []action.Action, whyNot string) {
	if run.Result.Status != string(loop.Completed) {
		return nil, "the run did not complete"
	}
	for _, outcome := range recordsOf[trace.Outcome](run.Records) {
		a := outcome.Action
		_, badName := notation.Name(a.As)
		switch {
		case outcome.Effect == action.NotSent || a.Verb == action.Zoom || a.Verb == action.Wait: // exact steps wait by themselves
		case outcome.Effect == action.Unknown || outcome.Error != nil:
			return nil, "one of its steps broke off"
		case outcome.Vague || a.Target.Point != nil || a.To.Point != nil || a.Via != nil || a.As != "" && badName != nil:
			return nil, "one of its targets has no name of its own"
		default:
			actions = append(actions, a)
		}
	}
	if len(actions) == 0 {
		return nil, "the run took no step"
	}
	return actions, ""
}

func (e *export) steps(actions []action.Action) {
	e.cautions = append(e.cautions, "read its steps before you run it: an exact step asks for no approval")
	e.line("steps:")
	for _, a := range actions {
		e.line("  - %s: %s", a.Verb, e.literal(notation.FormatAction(a)))
		if a.Guard != nil {
			e.line("    guard: %s", e.literal(a.Guard.String()))
		}
		if a.As != "" {
			e.kept = append(e.kept, a.As)
		}
	}
}

func (e *export) checks(run *trace.Run, hasApps bool) {
	checks := run.Start.Expect
	if len(checks) == 0 {
		checks = []action.Check{{Looks: "This task has been done: " + run.Start.Task}}
		e.cautions = append(e.cautions, "the run had no check, so the goal has the model judge; a text or a file check is surer, and needs no model")
	}
	e.kept = nil // the checks were written before anything was read
	e.line("expect:")
	for _, check := range checks {
		if check.File != "" && !hasApps {
			check.File = within(run.Start.Dir, check.File)
		}
		written := e.literal(check.String())
		if timeout := cmp.Or(check.Timeout, cmp.Or(check.Not, &check).Timeout); timeout != 0 {
			written = fmt.Sprintf("%s, timeout: %s}", written[:len(written)-1], timeout)
		}
		e.line("  - %s", written)
	}
}
