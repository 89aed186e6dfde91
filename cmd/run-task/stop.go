package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/platform/desktop"
)

func newStopCommand(out *console) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the run on this desktop, and your runs on private ones",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			// Neither way waits for the other: a display may be frozen, and a killed run never answers.
			onDisplay := make(chan []string, 1)
			go func() { onDisplay <- stopHolder(cmd.Context()) }()
			var stopped []string
			if dir, err := home.Dir(os.Getenv); err == nil {
				stopped = running.StopAll(dir)
			}
			stopped = slices.Compact(slices.Sorted(slices.Values(append(stopped, <-onDisplay...))))
			for _, description := range stopped {
				out.say("stopped %s", excerpt.Line(description))
			}
			if len(stopped) == 0 {
				out.say("nothing is running")
			}
		},
	}
}

// stopHolder stops the run on our display, whoever's it is. With no display there is none.
func stopHolder(ctx context.Context) []string {
	d, err := desktop.Open(ctx, desktop.Options{})
	if err != nil {
		return nil
	}
	defer d.Close()
	if holder, _ := d.Stop(ctx); holder != "" {
		return []string{holder}
	}
	return nil
}
