package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

// runOptions holds what a task and a goal both take.
type runOptions struct {
	options
	secrets          []string
	limits           loop.Limits
	confirm          bool
	noReplay, frozen bool
}

func (o *runOptions) addReplayFlags(command *cobra.Command) {
	command.Flags().BoolVar(&o.noReplay, "no-replay", false, "use no recipe, word or hint of earlier runs")
	command.Flags().BoolVar(&o.frozen, "frozen", false, "only replay: ask no model, learn nothing, and fail where a recipe does not fit")
	command.MarkFlagsMutuallyExclusive("no-replay", "frozen")
}

func (o *runOptions) replay() loop.Replay {
	switch {
	case o.noReplay:
		return loop.NoReplay
	case o.frozen:
		return loop.Frozen
	}
	return ""
}

func (o *runOptions) addPolicyFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.Allow, "allow", nil, "`what` needs no asking: app:NAME, control:LABEL, site:HOST or irreversible (repeatable)")
	flags.StringArrayVar(&o.secrets, "secret", nil, "an environment variable's `name`, whose value is typed for {{name}} and never shown (repeatable)")
	flags.BoolVar(&o.confirm, "confirm", false, "ask before every action")
}

func (o *runOptions) addLimitFlags(flags *pflag.FlagSet) {
	flags.IntVar(&o.limits.Steps, "max-steps", 0, "the most actions of the model for one sentence (default 60)")
	flags.IntVar(&o.limits.Tokens, "max-tokens", 0, "the most tokens, in and out (default 500000)")
	flags.Var((*duration)(&o.limits.Time), "timeout", "the longest run (default 30m)")
	flags.Var((*duration)(&o.KeyDelay), "key-delay", "a pause after each typed character, such as 20ms")
}

// refuseZeroLimits is needed because zero would quietly mean the default.
func refuseZeroLimits(command *cobra.Command, _ []string) error {
	for _, name := range []string{"max-steps", "max-tokens", "timeout"} {
		if flag := command.Flag(name); flag.Changed && flag.Value.String() == "0" {
			return fault.New(fault.Usage, "--%s must be more than 0", name)
		}
	}
	return nil
}

// baseTask loads the settings, and returns all of a task that the shared flags say.
func (o *runOptions) baseTask() (loop.Task, error) {
	if err := o.load(); err != nil {
		return loop.Task{}, err
	}
	task := loop.Task{
		Launch: o.launch, Windows: o.windows, Exclude: o.Exclude, Limits: o.limits,
		Allow: o.Allow, Confirm: o.confirm, Secrets: map[string]string{}, Replay: o.replay(),
	}
	for i, name := range o.secrets {
		if task.Secrets[name] = os.Getenv(name); task.Secrets[name] == "" {
			if mayBeValue(name) {
				name = fmt.Sprint("number ", i+1)
			}
			return task, fault.New(fault.Usage, "--secret %s names no environment variable that is set", name).
				WithHint("give a variable's name, and not its value: PIN=… run-task --secret PIN \"Enter {{PIN}}\"")
		}
	}
	return task, nil
}

// mayBeValue reports whether what should name a secret could be the secret itself.
func mayBeValue(name string) bool {
	return name != strings.ToUpper(name) || strings.Contains(name, "=")
}

// hideFromApps keeps secrets and our own keys out of the desktop's environment.
func (o *runOptions) hideFromApps(secrets []string) { o.desktop.Env = withoutOurs(secrets) }

func withoutOurs(secrets []string) platform.Env {
	return platform.Env(os.Environ()).With(slices.Concat(secrets, []string{"RUN_TASK_API_KEY", "VISION_API_KEY", "RUN_TASK_TOKEN", "RUN_TASK_DATABASE", vncPasswordVariable})...)
}

// agent returns one that tells out of its progress and asks there, unless out is nil.
func (o *runOptions) agent(d platform.Desktop, model providers.Model, out *console) *loop.Agent {
	agent := &loop.Agent{Desktop: d, Model: model, Home: o.home, PictureBytes: o.PictureBytes, OCRLanguages: o.OCRLanguages}
	if out == nil {
		return agent
	}
	if agent.Progress = out.progress; out.interactive {
		agent.Approve = out.approve
		agent.Ask = func(ctx context.Context, question string) (string, error) {
			return out.ask(ctx, "The model asks: "+question+"\n> ")
		}
	}
	return agent
}
