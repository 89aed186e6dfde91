package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

type taskCommand struct {
	options
	expect, secrets []string
	limits          loop.Limits
	confirm, dryRun bool
}

func newRootCommand(out *console) *cobra.Command {
	var c taskCommand
	root := &cobra.Command{
		Use:   `run-task [flags] "task"`,
		Short: "Carry out a task on the desktop, from a sentence to a checked result",
		Example: `  run-task setup
  run-task --window Mousepad "Turn on word wrap"
  run-task --headless --launch galculator --expect '{text: "437"}' "Work out 23 times 19"`,
		Version:       version(),
		Args:          oneTask,
		PreRunE:       refuseZeroLimits,
		RunE:          func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), out, args[0]) },
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	flags := root.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&c.expect, "expect", nil, "a `check` that must hold at the end, such as '{text: Saved}' (repeatable)")
	c.addWindowFlags(flags)
	flags.StringArrayVar(&c.Allow, "allow", nil, "`what` needs no asking: app:NAME, control:LABEL, site:HOST or irreversible (repeatable)")
	flags.BoolVar(&c.confirm, "confirm", false, "ask before every action")
	flags.BoolVar(&c.dryRun, "dry-run", false, "show the first plan, and send nothing")
	flags.StringArrayVar(&c.secrets, "secret", nil, "an environment variable's `name`, whose value is typed for {{name}} and never shown (repeatable)")
	c.addDesktopFlags(flags)
	c.addModelFlags(flags)
	flags.IntVar(&c.limits.Steps, "max-steps", 0, "the most actions (default 60)")
	flags.IntVar(&c.limits.Tokens, "max-tokens", 0, "the most tokens, in and out (default 500000)")
	flags.Var((*duration)(&c.limits.Time), "timeout", "the longest run (default 30m)")
	flags.Var((*duration)(&c.KeyDelay), "key-delay", "a pause after each typed character, such as 20ms")
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	root.AddCommand(newRunsCommand(out))
	root.AddCommand(newObserveCommand(out), newDesktopCommand(), newDoctorCommand(out), newSetupCommand(out), newStopCommand(out))
	return root
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "unknown"
}

// oneTask keeps a mistyped command from being sent to a model as a task.
func oneTask(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fault.New(fault.Usage, "no task was given").WithHint(`try run-task "Turn on word wrap", or see run-task --help`)
	}
	var commands []string
	for _, command := range root.Commands() {
		commands = append(commands, command.Name())
	}
	if meant, isSlip := spelling.Nearest(args[0], commands); isSlip && root.ArgsLenAtDash() != 0 && !strings.Contains(args[0], " ") {
		return fault.New(fault.Usage, "unknown command %q", args[0]).WithHint("did you mean %q? To run it as a task, put -- before it", meant)
	}
	if len(args) > 1 {
		return fault.New(fault.Usage, "a task is one argument, and %d were given", len(args)).WithHint("put it in quotes: run-task %q", strings.Join(args, " "))
	}
	return nil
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

func (c *taskCommand) run(ctx context.Context, out *console, goal string) error {
	task, err := c.task(goal)
	if err != nil {
		return err
	}
	defer c.pruneMeanwhile(out)()
	c.desktop.Env = platform.Env(os.Environ()).With(append(c.secrets, "RUN_TASK_API_KEY", "VISION_API_KEY")...) // no app inherits these
	d, err := desktop.Open(ctx, c.desktop)
	if err != nil {
		return err
	}
	defer out.close(d)
	model, err := c.connect(ctx, out)
	if err != nil {
		return err
	}
	out.announce(model.Traits())

	agent := loop.Agent{Desktop: d, Model: model, Home: c.home, PictureBytes: c.PictureBytes, Progress: out.progress}
	if out.interactive {
		agent.Approve = out.approve
		agent.Ask = func(ctx context.Context, question string) (string, error) {
			return out.ask(ctx, "The model asks: "+question+"\n> ")
		}
	}
	result, _ := agent.Run(ctx, task) // the result carries the error
	out.result(result, c.json)
	return exitStatus(exitCode(result))
}

// task finds every mistake that it can before anything is started.
func (c *taskCommand) task(goal string) (loop.Task, error) {
	if err := c.load(); err != nil {
		return loop.Task{}, err
	}
	task := loop.Task{
		Goal: goal, Launch: c.launch, Windows: c.windows, Exclude: c.Exclude, Limits: c.limits,
		Allow: c.Allow, Confirm: c.confirm, DryRun: c.dryRun, Secrets: map[string]string{},
	}
	for i, name := range c.secrets {
		if task.Secrets[name] = os.Getenv(name); task.Secrets[name] == "" {
			if name != strings.ToUpper(name) || strings.Contains(name, "=") { // it may be the value itself
				name = fmt.Sprint("number ", i+1)
			}
			return task, fault.New(fault.Usage, "--secret %s names no environment variable that is set", name).
				WithHint("give a variable's name, and not its value: PIN=… run-task --secret PIN \"Enter {{PIN}}\"")
		}
	}
	for _, source := range c.expect {
		check, err := notation.ParseCheck(source)
		if err != nil {
			return task, err
		}
		task.Expect = append(task.Expect, check)
	}
	return task, task.Validate()
}
