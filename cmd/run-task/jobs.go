package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/loop"
)

// A jobsCommand is one of the commands under jobs, with the board open.
type jobsCommand struct {
	jobOptions
	out   *console
	board *jobs.Board
}

func newJobsCommand(out *console) *cobra.Command {
	command := newJobsListCommand(out)
	command.Use, command.Short = "jobs", "Hand over tasks that run without you, and watch and steer them"
	command.Long = command.Short + ".\n\nAn ID is a job's id, or a start that no other id has."
	command.AddCommand(
		newJobsSubmitCommand(out), newJobsListCommand(out), newJobsShowCommand(out), newJobsWaitCommand(out),
		newJobsMessageCommand(out), newJobsApproveCommand(out), newJobsCancelCommand(out), newJobsRemoveCommand(out),
	)
	return command
}

// command makes one whose use names its arguments. An ID among them is resolved.
func (c *jobsCommand) command(use, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	wanted := strings.Fields(use)[1:]
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	if len(wanted) > 0 {
		command.Args = func(_ *cobra.Command, args []string) error {
			if len(args) != len(wanted) {
				return fault.New(fault.Usage, "it takes %s, and has got %d", count(len(wanted), "argument"), len(args)).WithHint("write run-task jobs %s", use)
			}
			return nil
		}
	}
	command.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := c.load(); err != nil {
			return err
		}
		if c.board, err = c.openHiring(cmd.Context()); err != nil {
			return err
		}
		defer c.out.close(c.board)
		if len(wanted) > 0 && wanted[0] == "ID" {
			if args[0], err = c.board.Resolve(cmd.Context(), args[0]); err != nil {
				return asUsage(err)
			}
		}
		return run(cmd.Context(), args)
	}
	command.Flags().SortFlags = false
	command.Flags().BoolVar(&c.json, "json", false, "print JSON")
	c.addDatabaseFlag(command.Flags())
	return command
}

// asUsage keeps a wrong id from exiting as a job that has failed does.
func asUsage(err error) error {
	e := fault.From(err)
	if e.Code == fault.NotFound || e.Code == fault.Ambiguous {
		e.Code = fault.Usage
	}
	return e
}

func newJobsListCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	var most uint
	command := c.command("list", "List jobs, newest first", func(ctx context.Context, _ []string) error {
		switch list, err := c.board.List(ctx, int(min(cmp.Or(most, math.MaxInt32), math.MaxInt32))); {
		case err != nil:
			return err
		case c.json:
			out.json(list)
		case len(list) == 0:
			fmt.Fprintln(out, "there is no job")
		default:
			out.jobs(list)
		}
		return nil
	})
	command.Flags().UintVarP(&most, "number", "n", 20, "list the last `N` that have ended, or with 0, all")
	return command
}

func (c *console) jobs(list []jobs.Brief) {
	var rows [][]string
	for _, j := range list {
		rows = append(rows, []string{j.ID, humanize.Time(j.Submitted), stateOf(j), fmt.Sprint(j.Steps), excerpt.Cut(j.Task, 60)})
	}
	c.say("%s", table("ID\tAGE\tSTATE\tSTEPS\tTASK", rows))
}

func stateOf(j jobs.Brief) string {
	switch {
	case j.WaitingFor != nil:
		return "waiting for an " + j.WaitingFor.Kind
	case j.Reason != "":
		return fmt.Sprintf("%s (%s)", j.State, j.Reason)
	}
	return string(j.State)
}

func newJobsShowCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	return c.command("show ID", "Print a job's result, or how far it has got", func(ctx context.Context, args []string) error {
		const mostShown = 10
		r, err := c.board.Result(ctx, args[0], 0)
		if err != nil {
			return err
		}
		if !c.json {
			out.say("%s", r.Task)
		}
		if lines := r.Lines(); !c.json && r.End == nil {
			for _, line := range lines[max(0, len(lines)-mostShown):] {
				out.say("  %s", line)
			}
		}
		c.tellResult(r)
		return nil
	})
}

// tellResult ends with a line that says where the job stands, as a run does.
func (c *jobsCommand) tellResult(r jobs.Result) {
	if c.json {
		c.out.json(r)
		return
	}
	for line := range strings.Lines(r.Summary) {
		c.out.say("%s", strings.TrimSuffix(line, "\n"))
	}
	if r.End == nil {
		c.hintAtReply(r.Brief)
		return
	}
	if r.Report != "" {
		fmt.Fprintln(c.out, c.out.faint("report: "+r.Report))
	}
	if r.Story.Hint != "" {
		fmt.Fprintln(c.out, "hint:", r.Story.Hint)
	}
	c.out.say("%s: %s, %s, %.1fs", c.out.verdict(stateOf(r.Brief), r.Verdict == jobs.Done), count(r.Steps, "step"), count(r.ModelCalls, "model call"), r.Duration)
}

func (c *jobsCommand) hintAtReply(j jobs.Brief) {
	switch q := j.WaitingFor; {
	case q == nil:
	case q.Kind == jobs.ForApproval:
		fmt.Fprintf(c.out, "hint: run-task jobs approve %s allows it, and with --deny refuses\n", j.ID)
	default:
		fmt.Fprintf(c.out, "hint: answer with run-task jobs message %s TEXT\n", j.ID)
	}
}

func (c *jobsCommand) tellReceipt(id string, status jobs.Receipt, detail string) {
	if c.json {
		c.out.json(map[string]any{"task_id": id, "status": status})
	} else {
		c.out.say("%s%s", strings.ReplaceAll(string(status), "_", " "), detail)
	}
}

func newJobsMessageCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	return c.command("message ID TEXT", "Answer a job's question, steer it, or continue one that has ended", func(ctx context.Context, args []string) error {
		receipt, err := c.board.Message(ctx, args[0], args[1])
		if err == nil {
			c.tellReceipt(args[0], receipt, "")
		}
		return err
	})
}

func newJobsApproveCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	var deny, forJob bool
	var number int
	command := c.command("approve ID", "Allow or refuse the action that a job waits with", func(ctx context.Context, args []string) error {
		approval, receipt := loop.Once, jobs.Receipt("approved")
		if deny {
			approval, receipt = loop.Refuse, "refused"
		} else if forJob {
			approval = loop.ForRun
		}
		asked, err := c.board.Approve(ctx, args[0], number, approval)
		if err == nil {
			c.tellReceipt(args[0], receipt, ": "+asked.Text)
		}
		return err
	})
	command.Flags().BoolVar(&forJob, "for-job", false, "allow it for the rest of the job too")
	command.Flags().BoolVar(&deny, "deny", false, "refuse it, which ends the job")
	command.Flags().IntVar(&number, "question", 0, "only if the job still waits with the question of this `number`")
	command.MarkFlagsMutuallyExclusive("for-job", "deny")
	return command
}

func newJobsCancelCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	return c.command("cancel ID", "Stop a job, which ends with what it has achieved", func(ctx context.Context, args []string) error {
		receipt, err := c.board.Cancel(ctx, args[0])
		if err == nil {
			c.tellReceipt(args[0], receipt, "")
		}
		return err
	})
}

func newJobsRemoveCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	return c.command("remove ID", "Delete a job that has ended, with its evidence", func(ctx context.Context, args []string) error {
		err := c.board.Remove(ctx, args[0])
		if err == nil {
			c.tellReceipt(args[0], "removed", "")
		}
		return err
	})
}
