package main

import (
	"context"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
)

type taskCommand struct {
	runOptions
	expect []string
	dryRun bool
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
	c.addTaskFlags(root, &c.expect, &c.dryRun)
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	root.AddCommand(
		newGoalCommand(out), newRunsCommand(out), newMemoryCommand(out), newLearnCommand(out), newObserveCommand(out), newMCPCommand(out), newToolCommand(out),
		newJobsCommand(out), newWorkerCommand(out), newServeCommand(out),
		newDesktopCommand(), newDoctorCommand(out), newSetupCommand(out), newStopCommand(out), newResumeCommand(out),
	)
	return root
}

// addTaskFlags adds what a sentence takes, whether it is run here or handed over.
func (o *runOptions) addTaskFlags(command *cobra.Command, expect *[]string, dryRun *bool) {
	flags := command.Flags()
	flags.StringArrayVar(expect, "expect", nil, "a `check` that must hold at the end, such as '{text: Saved}' (repeatable)")
	o.addWindowFlags(flags)
	o.addPolicyFlags(flags)
	flags.BoolVar(dryRun, "dry-run", false, "show the first plan, and send nothing")
	o.addReplayFlags(command)
	command.MarkFlagsMutuallyExclusive("dry-run", "frozen")
	o.addDesktopFlags(flags)
	o.addModelFlags(flags)
	o.addLimitFlags(flags)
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

func (c *taskCommand) run(ctx context.Context, out *console, goal string) error {
	task, err := c.task(goal)
	if err != nil {
		return err
	}
	defer c.pruneMeanwhile(out)()
	c.hideFromApps(c.secrets)
	d, err := desktop.Open(ctx, c.desktop)
	if err != nil {
		return err
	}
	defer out.close(d)
	model := c.lateModel(ctx, out, new(sync.Once))
	agent := c.agent(d, model, out)
	if task.Replay != loop.Frozen && !agent.HasRecipe(ctx, task) { // a model that is missing is better found before an app starts
		if _, err := model(); err != nil {
			return err
		}
	}
	result, _ := agent.Run(ctx, task) // the result carries the error
	out.result(result, c.json)
	return exitStatus(exitCode(result))
}

// task finds every mistake that it can before anything is started.
func (c *taskCommand) task(goal string) (loop.Task, error) {
	task, err := c.baseTask()
	if err != nil {
		return task, err
	}
	task.Goal, task.DryRun = goal, c.dryRun
	if task.Expect, err = parseChecks(c.expect); err != nil {
		return task, err
	}
	return task, task.Validate()
}

func parseChecks(sources []string) (checks []action.Check, err error) {
	for _, source := range sources {
		check, err := notation.ParseCheck(source)
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	return checks, nil
}
