package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/internal/settings"
	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

type workerCommand struct {
	jobOptions
	// hired is the offer that a submitter has started it with.
	hired string
}

func newWorkerCommand(out *console) *cobra.Command {
	var c workerCommand
	command := &cobra.Command{
		Use:     "worker",
		Short:   "Run jobs, side by side on private desktops",
		Example: `  run-task worker --headless --desktops 4 --database postgres://user@db.example.com/jobs`,
		Args:    cobra.NoArgs,
		PreRunE: refuseZeroLimits,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context(), out) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	c.addDesktopsFlag(flags)
	c.addDatabaseFlag(flags)
	c.addDesktopFlags(flags)
	flags.Lookup("headless").Usage = "take no job for your own desktop"
	flags.Lookup("vnc").Usage = "take the jobs for this VNC server, in place of those for your own desktop"
	c.addSightFlags(flags)
	c.addPolicyFlags(flags)
	flags.BoolVar(&c.noReplay, "no-replay", false, "use no recipe, word or hint of earlier runs")
	c.addModelFlags(flags)
	c.addLimitFlags(flags)
	describeJobLimits(flags)
	flags.StringVar(&c.hired, "hired", "", "")
	flags.Lookup("hired").Hidden = true
	return command
}

func (o *jobOptions) addDesktopsFlag(flags *pflag.FlagSet) {
	desktops := 0 // where there are none, a worker must leave their jobs to others
	if hasPrivateDesktops {
		desktops = 1
	}
	flags.IntVar(&o.desktops, "desktops", desktops, "run so many jobs at once, each on a private desktop")
}

func describeJobLimits(flags *pflag.FlagSet) {
	flags.Lookup("max-steps").Usage = "the most actions of the model in a job (default 500)"
	flags.Lookup("max-tokens").Usage = "the most tokens of a job, in and out (default 5000000)"
	flags.Lookup("timeout").Usage = "the longest job (default 1h)"
}

func (c *workerCommand) run(ctx context.Context, out *console) error {
	offer := jobs.Offer{Desktops: c.desktops, Secrets: c.secrets, VNC: c.desktop.VNC}
	if c.hired != "" && json.Unmarshal([]byte(c.hired), &offer) != nil {
		return fault.New(fault.Usage, "--hired is for run-task's own use")
	}
	c.secrets, c.desktop.VNC = offer.Secrets, offer.VNC
	base, err := c.baseTask()
	if err != nil {
		return err
	}
	if offer.Desktops == 0 && !c.hasOwnDesktop() {
		return fault.New(fault.Usage, "with no private desktop and no display, a worker has nothing to work on")
	}
	if offer.IsHired { // each job has the config file's grants as they were when it was handed over
		base.Allow, base.Exclude = nil, nil
	}
	board, wait, err := c.startWorker(ctx, out, base, offer)
	if err != nil {
		return err
	}
	defer out.close(board)
	defer c.pruneHourly(ctx, out)()
	fmt.Fprintf(out, "%s process %d waits for jobs, with %s\n", time.Now().Format(time.DateTime), os.Getpid(), count(offer.Desktops, "private desktop"))
	return wait()
}

// startWorker opens the board with a worker at it, which goes on until ctx ends. The board is closed after wait.
func (o *jobOptions) startWorker(ctx context.Context, out *console, base loop.Task, offer jobs.Offer) (_ *jobs.Board, wait func() error, err error) {
	if err := o.validateWorker(base); err != nil {
		return nil, nil, err
	}
	board, err := jobs.Open(ctx, o.boardOptions())
	if err != nil {
		return nil, nil, err
	}
	maxStored, _ := o.StoreCap(os.Getenv) // the pruning of runs tells of a bad one
	w := jobs.Worker{
		Offer: offer, Desktop: o.desktop, Task: base, PictureBytes: o.PictureBytes, MaxStored: maxStored, Model: o.modelOfJobs(out),
		OCRLanguages: o.OCRLanguages,
		Tell:         out.jobNews,
		Warn:         func(err error) { out.notice(err.Error()) },
		Halted:       func(seat platform.Seat) { _ = tools.StopOn(seat) }, // a desktop that is gone has no tools
	}
	if w.Desktop.Env = withoutOurs(o.secrets); o.databaseURL() != "" {
		w.Desktop.Env = w.Desktop.Env.With("PGPASSWORD")
	}
	if wait, err = board.Work(ctx, w); err != nil {
		out.close(board)
		return nil, nil, err
	}
	return board, wait, nil
}

func (o *jobOptions) validateWorker(base loop.Task) error {
	if o.desktops < 0 || o.desktops > maxParallel {
		return fault.New(fault.Usage, "--desktops is from 0 to %d", maxParallel)
	}
	base.Goal = "the flags that all jobs share"
	return base.Validate()
}

// modelOfJobs gives a goal of exact steps a model only if one is set.
func (o *jobOptions) modelOfJobs(out *console) func(context.Context, jobs.Model, bool) providers.Model {
	own := o.modelOnceFound(out)
	return func(ctx context.Context, named jobs.Model, isNeeded bool) providers.Model {
		its := options{Settings: o.layers.under(settings.Settings{
			Provider: named.Provider, Model: named.Name, BaseURL: named.BaseURL, Coordinates: named.Coordinates,
			ContextTokens: named.ContextTokens, RequestTimeout: named.RequestTimeout,
		})}
		switch {
		case !isNeeded && its.Provider+its.Model+its.BaseURL == "":
			return nil
		case named == jobs.Model{}:
			return own(ctx)
		}
		return its.modelOnceFound(out)(ctx)
	}
}

func (c *console) jobNews(j jobs.Brief) {
	fmt.Fprintf(c, "%s process %d has %s %s: %s\n", time.Now().Format(time.DateTime), os.Getpid(), j.ID, stateOf(j), excerpt.Cut(j.Task, 80))
}
