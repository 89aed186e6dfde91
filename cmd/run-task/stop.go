package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/platform/desktop"
)

func newStopCommand(out *console) *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "stop",
		Short: "Stop the run on this desktop, your other runs and jobs, and other agents' tools",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			// Neither way waits for the other: a display may be frozen, and a killed run never answers.
			onDisplay, inHome := make(chan halted, 1), halted{}
			go func() { onDisplay <- o.stopDisplay(cmd.Context()) }()
			if dir, err := home.Dir(os.Getenv); err == nil {
				inHome = stopHome(cmd.Context(), out, dir)
			}
			display := <-onDisplay
			if display.unreached != nil {
				out.notice(display.unreached.Error())
			}
			stopped := slices.Compact(slices.Sorted(slices.Values(append(inHome.runs, display.runs...))))
			for _, description := range stopped {
				out.say("stopped %s", excerpt.Line(description))
			}
			if inHome.tools {
				out.say("stopped %s", allTools)
			} else if len(stopped) == 0 {
				out.say("nothing is running")
			}
			if inHome.tools || display.tools {
				fmt.Fprintf(out, "hint: %s are refused until you run: run-task resume\n", allTools)
			}
		},
	}
	o.addVNCFlag(command.Flags())
	return command
}

const allTools = "the tools of other agents"

// halted is what one way of stopping has reached.
type halted struct {
	runs  []string
	tools bool
	// unreached says why a desktop that the person has named could not be asked.
	unreached error
}

func stopHome(ctx context.Context, out *console, dir string) halted {
	wereInUse, err := tools.StopIn(dir)
	if err != nil {
		out.notice(err.Error())
	}
	queued := cancelJobs(ctx, out, dir) // first, or they would take the place of those that are stopped
	return halted{runs: append(queued, running.StopAll(dir)...), tools: wereInUse && err == nil}
}

// cancelJobs cancels this machine's own, and not a fleet's. It returns what to call them.
func cancelJobs(ctx context.Context, out *console, dir string) (tasks []string) {
	if !jobs.Exists(dir) {
		return nil
	}
	defer time.AfterFunc(time.Second, func() { running.StopAll(dir) }).Stop() // a long queue or a locked file must not keep a run going
	board, err := jobs.Open(ctx, jobs.Options{Home: dir})
	var cancelled []jobs.Brief
	if err == nil {
		defer out.close(board)
		cancelled, err = board.CancelAll(ctx)
	}
	if err != nil {
		out.notice(err.Error())
	}
	for _, j := range cancelled {
		tasks = append(tasks, "the job "+j.ID+": "+j.Task)
	}
	return tasks
}

// stopDisplay stops the run on our display, whoever's it is, and the tools there.
func (o *options) stopDisplay(ctx context.Context) (h halted) {
	d, err := o.openIfThere(ctx)
	if d == nil {
		return halted{unreached: err}
	}
	defer d.Close()
	h.tools = tools.StopOn(d) == nil
	if holder, _ := d.Stop(ctx); holder != "" {
		h.runs = []string{holder}
	}
	return h
}

// openIfThere reads no config file, whose mistakes must not stand in the way of a stop. To have no display is no error, unless one was named.
func (o *options) openIfThere(ctx context.Context) (desktop.Desktop, error) {
	if err := o.loadVNC(); err != nil {
		return nil, err
	}
	d, err := desktop.Open(ctx, o.desktop)
	if o.desktop.VNC == "" {
		return d, nil
	}
	return d, err
}

func newResumeCommand(out *console) *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "resume",
		Short: "Let other agents' tools work again, after you have stopped them",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := home.Dir(os.Getenv)
			if err == nil {
				err = tools.ResumeIn(dir)
			}
			d, unreached := o.openIfThere(cmd.Context())
			if d != nil {
				defer d.Close()
				_ = tools.ResumeOn(d) // a display that is gone has no tools
			}
			if err = cmp.Or(err, unreached); err == nil {
				out.say("%s may work", allTools)
			}
			return err
		},
	}
	o.addVNCFlag(command.Flags())
	return command
}
