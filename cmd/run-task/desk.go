package main

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// deskOptions holds what mcp, serve and tool all take.
type deskOptions struct {
	jobOptions
}

func (o *deskOptions) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags, command.PreRunE = false, refuseZeroLimits
	o.addDesktopFlags(flags)
	o.addWindowFlags(flags)
	flags.Lookup("picture-bytes").Usage = "the largest picture (default 700000 for a tool, and 90000 for the model)"
	o.addPolicyFlags(flags)
	flags.BoolVar(&o.dryRun, "dry-run", false, "resolve and judge each action, and send nothing")
	flags.BoolVar(&o.noReplay, "no-replay", false, "use no recipe, word or hint of earlier runs")
	o.addModelFlags(flags)
	o.addLimitFlags(flags)
	o.addJobFlags(flags)
	o.addDatabaseFlag(flags)
}

// A staffing says who runs the jobs of a desk.
type staffing int

const (
	// hiring is for a process that makes one call.
	hiring staffing = iota
	// ownWorker has a worker inside for the desk's own jobs, and sharedWorker one that takes anybody's.
	ownWorker
	sharedWorker
)

// An office is a desk with its jobs.
type office struct {
	*tools.Desk
	open func(context.Context) (_ *jobs.Board, wait func() error, err error)
	// working ends when the worker is to.
	working context.Context
	end     context.CancelFunc

	mu    sync.Mutex
	board *jobs.Board
	wait  func() error
}

func (o *deskOptions) newOffice(ctx context.Context, out *console, name string, staff staffing) (*office, error) {
	task, err := o.baseTask()
	if task.DryRun = o.dryRun; err != nil {
		return nil, err
	}
	spec := o.specOf(task)
	if err := cmp.Or(o.validateWorker(task), spec.ValidateTimes()); err != nil {
		return nil, err
	}
	if staff == hiring {
		spec.Model = o.namedModel()
	}
	o.hideFromApps(o.secrets)
	office, model := &office{open: o.staffed(out, task, staff)}, o.modelOnceFound(out)
	office.working, office.end = context.WithCancel(ctx)
	office.Desk, err = tools.New(tools.Config{
		Name: name, OneCall: staff == hiring, Task: task, Home: o.home, PictureBytes: o.PictureBytes, Private: o.desktop.Private,
		OCRLanguages: o.OCRLanguages,
		Open:         func(ctx context.Context) (platform.Desktop, error) { return desktop.Open(ctx, o.desktop) },
		Model:        model,
		Jobs:         tools.Jobs{Board: office.openBoard, Spec: spec, IsModelReady: o.isModelReady},
	})
	return office, err
}

func (o *deskOptions) staffed(out *console, base loop.Task, staff staffing) func(context.Context) (*jobs.Board, func() error, error) {
	return func(ctx context.Context) (*jobs.Board, func() error, error) {
		if staff == hiring {
			board, err := o.openHiring(ctx)
			return board, func() error { return nil }, err
		}
		return o.startWorker(ctx, out, base, jobs.Offer{Desktops: o.desktops, Secrets: o.secrets, IsExclusive: staff == ownWorker})
	}
}

// isModelReady costs no tokens, so it cannot tell whether a hosted model's key is good.
func (o *options) isModelReady(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_, err := o.connect(ctx, func(string) {})
	return err == nil
}

// openBoard opens it once. Until it has, each call tries again, since the database may have come up.
func (f *office) openBoard(context.Context) (_ *jobs.Board, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.working.Err() != nil {
		return nil, f.working.Err()
	}
	if f.board == nil {
		f.board, f.wait, err = f.open(f.working)
	}
	return f.board, err
}

// Close stops the worker's jobs, and waits until they are on record.
func (f *office) Close() error {
	f.end()
	err := f.Desk.Close()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.board != nil {
		err = errors.Join(err, f.wait(), f.board.Close())
		f.board = nil
	}
	return err
}
