package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/loop"
)

func newJobsWaitCommand(out *console) *cobra.Command {
	c := &jobsCommand{out: out}
	var limit duration
	command := c.command("wait ID", "Follow a job to its end, and exit as a run does", func(ctx context.Context, args []string) error {
		return c.follow(ctx, args[0], time.Duration(limit))
	})
	command.Flags().Var(&limit, "timeout", "stop waiting after so long; the job goes on")
	return command
}

// follow tells of a job's steps as they come. A limit of 0 is none.
func (c *jobsCommand) follow(ctx context.Context, id string, limit time.Duration) error {
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	if limit > 0 {
		defer time.AfterFunc(limit, cancel).Stop()
	}
	for told, asked, isFirst := 0, 0, true; ; isFirst = false {
		r, err := c.board.Result(context.WithoutCancel(ctx), id, told)
		if err != nil {
			return err
		}
		if r.End == nil || !isFirst {
			c.tellNews(r, told)
		}
		switch told = r.ObservationsTotal; {
		case r.End != nil:
			c.tellResult(r)
			return exitStatus(exitCode(loop.Result{Reason: r.Reason}))
		case waiting.Err() != nil:
			return c.stopWaiting(ctx, r)
		case r.WaitingFor != nil && r.WaitingFor.Number != asked:
			asked = r.WaitingFor.Number
			c.reply(waiting, r)
			continue
		}
		c.out.busy(stateOf(r.Brief))
		if err := c.board.Await(waiting, id, told); err != nil && waiting.Err() == nil {
			return err
		}
	}
}

func (c *jobsCommand) tellNews(r jobs.Result, told int) {
	lines := r.Lines()
	lines = lines[max(0, len(lines)-(r.ObservationsTotal-told)):]
	if r.End != nil && len(lines) > 0 { // the summary says that
		lines = lines[:len(lines)-1]
	}
	c.out.idle()
	for _, line := range lines {
		fmt.Fprintln(c.out, " ", line)
	}
}

func (c *jobsCommand) stopWaiting(ctx context.Context, r jobs.Result) error {
	c.tellResult(r)
	fmt.Fprintf(c.out, "the job goes on; run-task jobs cancel %s stops it\n", r.ID)
	if ctx.Err() != nil {
		return exitStatus(exitStopped)
	}
	return exitStatus(exitNotAchieved)
}

// reply puts a job's question to the person, until it is answered here or elsewhere.
func (c *jobsCommand) reply(ctx context.Context, r jobs.Result) {
	if !c.out.interactive {
		c.hintAtReply(r.Brief)
		return
	}
	open, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = c.board.AwaitReply(open, r.ID, r.WaitingFor.Number) // the next look meets the same error
		cancel()
	}()
	var err error
	if q := r.WaitingFor; q.Kind == jobs.ForApproval {
		approval, unanswered := c.out.approve(open, loop.Question{Action: q.Text, Reason: q.Reason})
		if unanswered == nil {
			_, err = c.board.Approve(ctx, r.ID, q.Number, approval)
		}
	} else if answer, unanswered := c.out.ask(open, "\aThe job asks: "+q.Text+"\n> "); unanswered == nil && answer != "" {
		_, err = c.board.Message(ctx, r.ID, answer)
	}
	if err != nil {
		c.out.notice(err.Error())
	}
}
