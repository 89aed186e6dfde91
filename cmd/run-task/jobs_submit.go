package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/goal"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/loop"
)

type submitCommand struct {
	jobsCommand
	context      string
	expect, vars []string
	wait         bool
}

func newJobsSubmitCommand(out *console) *cobra.Command {
	c := &submitCommand{jobsCommand: jobsCommand{out: out}}
	command := c.command("submit TASK|FILE", "Hand over a sentence or a goal file, and print the job's id", c.run)
	command.Example = `  run-task jobs submit --headless --launch mousepad "Write a shopping list, and save it as list.txt"
  run-task jobs submit --headless --wait orders.yaml --var day=monday`
	command.PreRunE = refuseZeroLimits
	flags := command.Flags()
	flags.BoolVar(&c.wait, "wait", false, "follow the job to its end")
	flags.StringVar(&c.context, "context", "", "`text` that the model should know beside the task")
	flags.StringArrayVar(&c.vars, "var", nil, "set a goal's variable, as `name=value` (repeatable)")
	c.addJobFlags(flags)
	c.addTaskFlags(command, &c.expect, &c.dryRun)
	describeJobLimits(flags)
	return command
}

func (c *submitCommand) run(ctx context.Context, args []string) error {
	spec, err := c.spec(args[0])
	if err != nil {
		return err
	}
	j, err := c.board.Submit(ctx, spec, true)
	switch {
	case err != nil:
		return err
	case c.wait:
		fmt.Fprintln(c.out, "job", j.ID)
		return c.follow(ctx, j.ID, 0)
	case c.json:
		c.out.json(j)
	default:
		c.out.say("%s", j.ID)
	}
	if j.Doing != "" {
		c.out.notice("the job is " + j.Doing + "; run-task worker starts one")
	}
	return nil
}

func (c *submitCommand) spec(task string) (spec jobs.Spec, err error) {
	named := c.secrets
	// One that is not set here may be a worker's.
	c.secrets = slices.DeleteFunc(slices.Clone(named), func(name string) bool { return os.Getenv(name) == "" && !mayBeValue(name) })
	base, err := c.baseTask()
	if err != nil {
		return spec, err
	}
	spec = c.specOf(base)
	spec.Task, spec.Context, spec.Secrets, spec.Model = task, c.context, named, c.namedModel()
	if isGoalFile(task) {
		return spec, c.addGoal(&spec)
	}
	if len(c.vars) > 0 {
		return spec, fault.New(fault.Usage, "--var is for a goal file")
	}
	spec.Expect, err = parseChecks(c.expect)
	return spec, err
}

// isGoalFile tells a file, even a missing one, from a sentence that ends with the name of one.
func isGoalFile(arg string) bool {
	_, err := os.Stat(arg)
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(arg))) && (err == nil || !strings.Contains(arg, " "))
}

func (c *submitCommand) addGoal(spec *jobs.Spec) error {
	if c.context != "" || len(c.expect) > 0 || c.dryRun {
		return fault.New(fault.Usage, "--context, --expect and --dry-run are for a sentence, and not a goal file")
	}
	vars, err := parseVars(c.vars)
	if err != nil {
		return err
	}
	g, mistakes := goal.Load(spec.Task, goal.Given{Vars: vars, Secrets: spec.Secrets})
	if len(mistakes) == 0 {
		runner := goal.Runner{InCI: isInCI(), Task: loop.Task{Replay: spec.Replay}}
		if spec.Replay = runner.ReplayOf(g); spec.Replay == loop.Frozen {
			mistakes = g.WithoutModel()
		}
	}
	for _, m := range mistakes {
		c.out.mistake(m)
	}
	if len(mistakes) > 0 {
		return fault.New(fault.Usage, "%s in %s; nothing was handed over", count(len(mistakes), "mistake"), spec.Task)
	}
	if err := refuseUnused(vars, g); err != nil {
		return err
	}
	spec.Task, spec.Secrets = g.Name, slices.Compact(slices.Sorted(slices.Values(append(spec.Secrets, g.Secrets...))))
	spec.Goal, err = c.board.Pack(g, vars)
	return err
}
