package main

import (
	"context"
	"sync"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/providers"
)

// deskOptions holds what mcp and tool both take.
type deskOptions struct {
	runOptions
	dryRun bool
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
}

func (o *deskOptions) newDesk(out *console, name string, oneCall bool) (*tools.Desk, error) {
	task, err := o.baseTask()
	if err != nil {
		return nil, err
	}
	task.DryRun = o.dryRun
	o.hideFromApps(o.secrets)
	return tools.New(tools.Config{
		Name: name, OneCall: oneCall, Task: task, Home: o.home, PictureBytes: o.PictureBytes, Private: o.desktop.Private,
		Open:  func(ctx context.Context) (platform.Desktop, error) { return desktop.Open(ctx, o.desktop) },
		Model: o.modelOnceFound(out),
	})
}

// modelOnceFound keeps a model that has connected. Until one has, each call looks again, since the person may have set one up.
func (o *deskOptions) modelOnceFound(out *console) func(context.Context) providers.Model {
	var found *providers.Client
	return func(ctx context.Context) providers.Model {
		return lateModel(sync.OnceValues(func() (_ *providers.Client, err error) {
			if found == nil {
				found, err = o.connect(ctx, out)
			}
			return found, err
		}))
	}
}
