package main

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/runs"
	"github.com/runtask/runtask/internal/settings"
)

func newRunsPruneCommand(out *console) *cobra.Command {
	var limits runs.Limits
	command := &cobra.Command{
		Use:   "prune",
		Short: "Remove the oldest runs: those past any limit given, or with none, past max_stored",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var o options
			err := o.load()
			switch {
			case err != nil:
			case cmd.Flag("keep").Changed && limits.Keep < 1:
				err = fault.New(fault.Usage, "--keep must be more than 0").WithHint("--all removes every run")
			case limits == runs.Limits{}:
				limits.Bytes, err = o.StoreCap(os.Getenv)
			}
			if err != nil {
				return err
			}
			removed, err := runs.Prune(cmd.Context(), o.home, limits)
			out.removals(removed)
			return errors.Join(err, cmd.Context().Err())
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntVar(&limits.Keep, "keep", 0, "keep only the newest `N`")
	flags.Func("older-than", "remove those older than an `age`, such as 12h or 30d", func(text string) (err error) {
		limits.Age, err = parseAge(text)
		return err
	})
	flags.Func("max-size", "keep only the newest that fit in a `size`, such as 200MB", func(text string) (err error) {
		limits.Bytes, err = settings.ParseSize(text)
		return err
	})
	flags.BoolVar(&limits.All, "all", false, "remove every run that is not running")
	return command
}

// parseAge adds days to the usual times. A bare number is refused: it may be meant as days, and elsewhere is seconds.
func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		age, err = time.ParseDuration(days + "h")
		age = 24 * min(age, math.MaxInt64/24)
	}
	if err != nil || age <= 0 {
		return 0, errors.New("want an age above 0 with its unit, such as 12h or 30d")
	}
	return age, nil
}

func (c *console) removals(removed []runs.Removal) {
	var freed int64
	for _, r := range removed {
		c.say("removed %s %s (%s)", r.Kind, excerpt.Line(r.Name), humanize.Bytes(uint64(r.Bytes)))
		freed += r.Bytes
	}
	if len(removed) == 0 {
		c.say("nothing was removed")
		return
	}
	c.say("freed %s", humanize.Bytes(uint64(freed)))
}

// pruneMeanwhile holds the stored runs to their cap while a command works, and spares every run that begins after it.
// Call it after load, as `defer o.pruneMeanwhile(out)()`.
func (o *options) pruneMeanwhile(out *console) (stop func()) {
	const grace = 200 * time.Millisecond // for a command that ends before the pruning does; the next goes on with it
	size, err := o.StoreCap(os.Getenv)
	if err != nil {
		out.notice("no run is pruned, since " + err.Error())
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	wait := runs.StartPruning(ctx, o.home, runs.Limits{Bytes: size})
	return func() {
		defer cancel()
		defer time.AfterFunc(grace, cancel).Stop()
		if _, err := wait(); err != nil {
			out.notice(err.Error())
		}
	}
}

// pruneHourly is pruneMeanwhile for a server.
func (o *options) pruneHourly(ctx context.Context, out *console) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var pruning sync.WaitGroup
	pruning.Go(func() {
		for ctx.Err() == nil {
			stopOne := o.pruneMeanwhile(out)
			select {
			case <-time.After(time.Hour):
			case <-ctx.Done():
			}
			stopOne()
		}
	})
	return func() {
		cancel()
		pruning.Wait()
	}
}
