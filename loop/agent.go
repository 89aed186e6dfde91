// Package loop is the Go SDK of run-task: it takes a task from a sentence to a checked result.
//
// Fill in an [Agent] with a desktop from package desktop and a model from
// package providers, and call [Agent.Run]. To mix sentences with exact steps, call [Agent.Lead].
package loop

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

const maxTaskBytes = 32 << 10

// An Agent runs tasks on one desktop, one at a time.
type Agent struct {
	Desktop platform.Desktop
	// Model may be nil where exact steps and recipes will do.
	Model providers.Model
	// Home is the folder for stored data. The default is that of the run-task command.
	Home string
	// PictureBytes bounds each picture that the model is sent. The default is 90,000.
	PictureBytes int
	// OCRLanguages are tesseract's codes, such as "chi_sim", for the words of apps that have no accessibility tree. The default is English and the locale's.
	OCRLanguages []string
	// Progress, which may be nil, hears of a run as it goes, on the goroutine that called Run.
	Progress func(Event)
	// Watch, which may be nil, hears each fresh look at the run's window, with secrets covered, on the same goroutine.
	// The pixels never change afterwards. It has heard the window as it stands whenever Ask or Approve is called.
	Watch func(image.Image)
	// Messages, which may be nil, returns what the task's owner has said since it was last called. It must not block.
	Messages func() []string
	// Ask puts the model's question to a person. If it is nil, a question ends the run.
	Ask func(ctx context.Context, question string) (answer string, err error)
	// Approve asks a person before an action that [Task.Allow] does not cover. If it is nil, the answer is no.
	Approve func(ctx context.Context, q Question) (Approval, error)
}

// A Task is what to do, where, and how to know that it is done.
type Task struct {
	// Goal is the task in plain language.
	Goal string
	// Launch is the apps to start first: each a command line or an installed
	// app's name. It is split into words, and never given to a shell.
	Launch []string
	// Windows is the titles of open windows to work in. With none, and nothing
	// to launch or open, the run works in the front window.
	Windows []string
	// Open is an installed app's name or a URL that is not the user's own word, but another agent's.
	// It is opened first, and held to what a model may launch: no command line, no path and no forbidden app.
	Open string
	// Continues is a folder with the trace.jsonl of an earlier run on this desktop, whose history and windows this one takes over.
	// If that run was killed and had the same Goal, this one resumes it. Otherwise Goal follows it up. Input whose fate is unknown is never repeated.
	Continues string
	// Env is "NAME=value" entries for the apps and the checks' commands, and Dir is the folder that they and relative paths start in.
	Env []string
	Dir string
	// Exclude is titles or apps that are never worked in, or shown to the model.
	Exclude []string
	// Expect must all hold before the run is completed. They count as the user's.
	// With none, a separate call to the model judges the window.
	Expect []action.Check
	Limits Limits

	// Allow is what needs no approval: "app:NAME" for an app that the run did not launch, and
	// "control:LABEL", "site:HOST" or "irreversible" for controls such as Delete, Pay and Send.
	Allow []string
	// Confirm asks for approval of every action.
	Confirm bool
	// DryRun ends the run after the first plan that would send anything, and sends none of it.
	DryRun bool
	// Secrets are values by name. The goal and the model write {{NAME}}, and only the app gets the value.
	Secrets map[string]string

	Replay Replay
	// RecipeFile, if set, has the task's recipes in place of the store. It is written when one is learned or repaired.
	RecipeFile string
}

// Limits end a run that has gone on too long. A zero field has its default.
type Limits struct {
	// Steps bounds the model's actions for one sentence. The default is 60.
	Steps int `json:"steps"`
	// Time bounds the whole run. The default is 30 minutes.
	Time time.Duration `json:"time_ns"`
	// Tokens bounds input and output together. The default is 500,000.
	Tokens int `json:"tokens"`
}

// Run carries out a task. The result is always filled in, and the error is
// nil only if its status is [Completed]. Cancelling ctx stops the run at once,
// as do Esc, the pointer in the top left corner, and `run-task stop`.
func (a *Agent) Run(ctx context.Context, task Task) (Result, error) {
	if task.Replay == Frozen && task.Validate() == nil && !a.HasRecipe(ctx, task) {
		err := noRecipe(task.redactedGoal())
		return Unstarted(err), err
	}
	return a.conduct(ctx, task, func(ctx context.Context, r *run) error {
		if r.heritage.IsResume && !r.hasRejoined {
			return errWindowsGone()
		}
		if err := r.open(ctx); err != nil {
			return err
		}
		return r.pursue(ctx, pursuit{sentence: task.Goal, expect: task.Expect, needsProof: true})
	})
}

// conduct holds the desktop and keeps the record while work is done.
func (a *Agent) conduct(ctx context.Context, task Task, work func(context.Context, *run) error) (Result, error) {
	task.Limits = Limits{cmp.Or(task.Limits.Steps, 60), cmp.Or(task.Limits.Time, 30*time.Minute), cmp.Or(task.Limits.Tokens, 500_000)}
	if err := task.Validate(); err != nil {
		return Unstarted(err), err
	}
	secrets, _ := secret.NewSet(task.Secrets) // they are valid
	task.Goal = secrets.Redact(task.Goal)
	dir, err := a.home()
	if err != nil {
		return Unstarted(err), err
	}
	holder := fmt.Sprintf("%s (process %d, since %s)", excerpt.Quote(task.Goal, 60), os.Getpid(), time.Now().Format(time.TimeOnly))
	ctx, hold, err := a.Desktop.Hold(ctx, holder)
	if err != nil {
		return Unstarted(err), err
	}
	defer hold.Release()
	ctx, leave, err := running.Enrol(ctx, dir, holder)
	if err != nil {
		return Unstarted(err), err
	}
	defer leave()
	r, err := newRun(a, task, hold, secrets, filepath.Join(dir, "runs"))
	if err != nil {
		return Unstarted(err), err
	}
	defer r.openEye()()
	if !secrets.IsEmpty() || task.Continues != "" {
		defer r.gate.Veil.ShareCovers()()
	}
	if r.memory, err = openMemory(ctx, dir, task, r.warn); err != nil {
		r.memory = &memory{}
		return r.finish(ctx, err)
	}
	defer r.memory.close()
	ctx, cancel := context.WithTimeoutCause(ctx, task.Limits.Time,
		end(LimitReached, "the time limit of %s was reached", task.Limits.Time).WithHint("raise --timeout"))
	defer cancel()
	if err = r.rejoin(ctx); err == nil {
		err = work(ctx, r)
	}
	return r.finish(ctx, r.noteFailure(ctx, err))
}

func (a *Agent) home() (string, error) {
	if a.Home != "" {
		return a.Home, nil
	}
	return home.Dir(os.Getenv)
}

func (t Task) redactedGoal() string {
	secrets, _ := secret.NewSet(t.Secrets) // bad ones hide nothing
	return secrets.Redact(t.Goal)
}

// Validate finds the mistakes in a task that show without a desktop.
func (t Task) Validate() error {
	switch {
	case strings.TrimSpace(t.Goal) == "":
		return fault.New(fault.Usage, "the task is empty")
	case len(t.Goal) > maxTaskBytes:
		return fault.New(fault.Usage, "the task is longer than %d KB", maxTaskBytes>>10)
	case t.Limits.Steps < 0 || t.Limits.Time < 0 || t.Limits.Tokens < 0:
		return fault.New(fault.Usage, "a limit cannot be negative")
	case t.Replay != "" && t.Replay != NoReplay && t.Replay != Frozen:
		return fault.New(fault.Usage, "there is no way to replay called %q", t.Replay)
	case t.Replay == Frozen && slices.ContainsFunc(t.Expect, action.Check.NeedsModel):
		return errFrozen("a looks check")
	}
	if _, err := policy.New(t.Allow); err != nil {
		return err
	}
	if _, err := secret.NewSet(t.Secrets); err != nil {
		return err
	}
	for _, line := range t.Launch {
		if _, err := notation.SplitCommand(line); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(slices.Concat(t.Windows, t.Exclude), func(title string) bool { return strings.TrimSpace(title) == "" }) {
		return fault.New(fault.Usage, "a window's title is empty")
	}
	return validateChecks(t.Expect)
}

func validateChecks(checks []action.Check) error {
	for _, check := range checks {
		if err := check.Validate(); err != nil {
			return err
		}
		// A program with a path may be one that the task is to make.
		if len(check.Command) > 0 && filepath.Base(check.Command[0]) == check.Command[0] {
			if _, err := exec.LookPath(check.Command[0]); err != nil {
				return fault.New(fault.Usage, "check %s: no such program is installed", check)
			}
		}
	}
	return nil
}
