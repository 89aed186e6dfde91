// Package check says whether an [action.Check] holds. Call [Checker.Await].
package check

import (
	"cmp"
	"context"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

const (
	defaultTimeout = 5 * time.Second
	// pollEvery is for files and commands, which send no event.
	pollEvery = 200 * time.Millisecond
)

// A Checker judges checks in one run's workspace.
type Checker struct {
	Workspace *workspace.Workspace
	// Env is what a command runs in. If it is nil, the process's own is used.
	Env platform.Env
	// Dir is where a command runs, and where a relative path starts. The default is our own folder.
	Dir string
	// Judge asks a model whether a sentence is true of a frame.
	Judge func(ctx context.Context, f *som.Frame, sentence string) (holds bool, why string, err error)
	// Secrets stand as their placeholders on the screen and in verdicts, and as themselves in files and output.
	Secrets secret.Set

	only *som.Frame // if set, all that is looked at
}

// A Verdict is the result of one check.
type Verdict = trace.Verdict

// A truth has a third value, which stays itself when it is turned round, and never counts as yes.
type truth int

const (
	no      truth = -1
	unknown truth = 0
	yes     truth = 1
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// A finding is a truth and its grounds.
type finding struct {
	truth truth
	got   string
}

// Await polls a check until it holds or its time is up. A model is asked once.
func (c *Checker) Await(ctx context.Context, check action.Check) (Verdict, error) {
	for deadline := time.Now().Add(timeoutOf(check)); ; {
		verdict, err := c.Once(ctx, check)
		if err != nil || verdict.Holds || verdict.ModelJudged || time.Now().After(deadline) {
			return c.withFound(check, verdict, err)
		}
		workspace.Await(ctx, nil, pollEvery)
	}
}

// Once says how a check stands now.
func (c *Checker) Once(ctx context.Context, check action.Check) (Verdict, error) {
	found, err := c.evaluate(ctx, check, check.Origin, timeoutOf(check))
	err = cmp.Or(ctx.Err(), err)
	return Verdict{
		Check: c.Secrets.Redact(check.String()), Got: c.Secrets.Redact(found.got),
		Holds: err == nil && found.truth == yes, Unknown: found.truth == unknown, ModelJudged: check.NeedsModel(),
	}, err
}

// withFound reads a failed check's file again, for the person. That is done once, and not at each poll.
func (c *Checker) withFound(check action.Check, verdict Verdict, err error) (Verdict, error) {
	if check.File != "" && !verdict.Holds && err == nil {
		verdict.Found = c.describePath(c.pathOf(check))
	}
	return verdict, err
}

// Of says how a check stands of one frame, whatever the run's other windows show.
func (c *Checker) Of(ctx context.Context, f *som.Frame, check action.Check) (Verdict, error) {
	narrowed := *c
	narrowed.only = f
	verdict, err := narrowed.Once(ctx, check)
	return c.withFound(check, verdict, err)
}

// TellsOf reports whether a check that has just held says which window a frame is of.
func (c *Checker) TellsOf(ctx context.Context, f *som.Frame, check action.Check) bool {
	switch {
	case !workspace.Recognises(check):
		return false
	case check.NeedsModel():
		return true
	case check.Window != "":
		return workspace.IsCalled(f.Window, check.Window)
	}
	verdict, _ := c.Of(ctx, f, check) // with an error, it does not hold
	return verdict.Holds
}

func timeoutOf(check action.Check) time.Duration {
	if check.Timeout == 0 && check.Not != nil {
		return timeoutOf(*check.Not)
	}
	return cmp.Or(check.Timeout, defaultTimeout)
}

func (c *Checker) evaluate(ctx context.Context, check action.Check, origin action.Origin, timeout time.Duration) (finding, error) {
	switch {
	case check.Not != nil:
		found, err := c.evaluate(ctx, *check.Not, origin, timeout)
		return finding{-found.truth, found.got}, err
	case (check.File != "" || len(check.Command) > 0) && origin != action.User:
		return finding{}, fault.New(fault.HardDenied, "only the user's checks may read a file or run a command")
	case check.File != "":
		return inspectFile(c.pathOf(check), reworded(check, c.reveal)), nil
	case len(check.Command) > 0:
		return c.runCommand(ctx, reworded(check, c.reveal), timeout), nil
	}
	return c.inspectScreen(ctx, reworded(check, c.Secrets.Redact))
}

func (c *Checker) reveal(text string) string { return c.Secrets.Fill(text) }

// reworded rewrites the texts that a check looks for.
func reworded(check action.Check, rewrite func(string) string) action.Check {
	for _, text := range []*string{&check.Text, &check.Window, &check.Looks, &check.Contains, &check.Element.Name, &check.Gone.Name} {
		*text = rewrite(*text)
	}
	for _, optional := range []**string{&check.Value, &check.Equals} {
		if *optional != nil {
			*optional = new(rewrite(**optional))
		}
	}
	return check
}

func (c *Checker) inspectScreen(ctx context.Context, check action.Check) (finding, error) {
	switch {
	case check.Window != "":
		return c.findWindow(ctx, check.Window)
	case check.Looks != "":
		return c.judge(ctx, check.Looks)
	case check.Text != "" && c.only == nil: // it is mostly in front, and another window may be slow to read
		front, err := c.Workspace.Look(ctx)
		if err != nil {
			return finding{}, err
		}
		if found := findText([]*som.Frame{front}, check.Text); found.truth == yes {
			return found, nil
		}
	}
	frames, err := c.frames(ctx)
	switch {
	case check.Text != "":
		return findText(frames, check.Text), err
	case !check.Gone.IsZero():
		found := findElement(frames, action.Check{Element: check.Gone})
		return finding{-found.truth, found.got}, err
	}
	return findElement(frames, check), err
}

func (c *Checker) judge(ctx context.Context, sentence string) (finding, error) {
	frame, err := c.only, error(nil)
	if frame == nil {
		frame, err = c.Workspace.Raise(ctx)
	}
	if err != nil || frame.Window.ID == 0 {
		return finding{unknown, "no window of the task is open"}, err
	}
	holds, why, err := c.Judge(ctx, frame, sentence)
	if fault.CodeOf(err) == fault.BadReply {
		return finding{unknown, err.Error()}, nil
	}
	return finding{truthOf(holds), why}, err
}
