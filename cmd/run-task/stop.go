package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/platform/desktop"
)

func newStopCommand(out *console) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the run on this desktop, your runs on private ones, and other agents' tools",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			// Neither way waits for the other: a display may be frozen, and a killed run never answers.
			onDisplay := make(chan []string, 1)
			go func() { onDisplay <- stopDisplay(cmd.Context()) }()
			var stopped []string
			if dir, err := home.Dir(os.Getenv); err == nil {
				stopped = stopHome(out, dir)
			}
			stopped = slices.Compact(slices.Sorted(slices.Values(append(stopped, <-onDisplay...))))
			for _, description := range stopped {
				out.say("stopped %s", excerpt.Line(description))
			}
			if len(stopped) == 0 {
				out.say("nothing is running")
			}
			fmt.Fprintln(out, "hint: other agents' tools stay stopped until you run: run-task resume")
		},
	}
}

const allTools = "the tools of other agents"

func stopHome(out *console, dir string) []string {
	wereInUse, err := tools.StopIn(dir)
	stopped := running.StopAll(dir)
	if err != nil {
		out.notice(err.Error())
	} else if wereInUse {
		stopped = append(stopped, allTools)
	}
	return stopped
}

// stopDisplay stops the run on our display, whoever's it is, and the tools there.
func stopDisplay(ctx context.Context) []string {
	d, err := desktop.Open(ctx, desktop.Options{})
	if err != nil {
		return nil
	}
	defer d.Close()
	_ = tools.StopOn(d) // a display that is gone has no tools
	if holder, _ := d.Stop(ctx); holder != "" {
		return []string{holder}
	}
	return nil
}

func newResumeCommand(out *console) *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "Let other agents' tools work again, after you have stopped them",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var inHome, onDisplay bool
			dir, err := home.Dir(os.Getenv)
			if err == nil {
				inHome, err = tools.ResumeIn(dir)
			}
			if d, noDisplay := desktop.Open(cmd.Context(), desktop.Options{}); noDisplay == nil {
				defer d.Close()
				onDisplay, _ = tools.ResumeOn(d) // a display that is gone has no tools
			}
			switch {
			case err != nil:
			case inHome || onDisplay:
				out.say("resumed %s", allTools)
			default:
				out.say("nothing is stopped")
			}
			return err
		},
	}
}
