// Eval runs the configured model over MiniWoB++ and over twenty goals in desktop apps, and replays each
// success with other values. Run it with `make eval`. docs/benchmarks.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"

	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/settings"
	"github.com/runtask/runtask/providers"
)

type options struct {
	miniwob, out      string
	only              *regexp.Regexp
	all, reach, table bool
	frozen            bool
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.StringVar(&o.miniwob, "miniwob", ".tools/miniwob/miniwob/html", "the `folder` of MiniWoB++'s pages")
	flag.StringVar(&o.out, "out", "eval-results", "the `folder` for results and traces; a run that it has is not made again")
	flag.Func("run", "only tasks that match this `regexp`, which is tried on names such as pages/held-out/click-link", func(text string) (err error) {
		o.only, err = regexp.Compile(text)
		return err
	})
	flag.BoolVar(&o.all, "all", false, "all of MiniWoB++, and not only the drawn pages")
	flag.BoolVar(&o.frozen, "frozen", false, "end a replay where the model would take over")
	flag.BoolVar(&o.table, "table", false, "only print the results that are in the folder")
	flag.BoolVar(&o.reach, "reach", false, "with no model, count the pages on which every needed control has a mark")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := o.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func (o options) run(ctx context.Context) error {
	pages, err := loadPages(o.miniwob)
	if err != nil {
		return err
	}
	if o.reach {
		return printReach(ctx, os.Stdout, slices.DeleteFunc(pages, func(p page) bool { return !o.only.MatchString(p.task().id()) }))
	}
	tasks := goals()
	for _, p := range pages {
		if p.group != undrawn || o.all {
			tasks = append(tasks, p.task())
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return !o.only.MatchString(t.id()) })

	e := examiner{out: o.out, frozen: o.frozen}
	if !o.table {
		if e.model, err = configuredModel(ctx); err != nil {
			return err
		}
		for _, t := range tasks {
			if err := e.examine(ctx, t); err != nil {
				return fmt.Errorf("%s: %w", t.id(), err)
			}
		}
	}
	return printTable(os.Stdout, e, tasks)
}

// configuredModel is the one that run-task itself would use.
func configuredModel(ctx context.Context) (providers.Model, error) {
	dir, err := home.Dir(os.Getenv)
	if err != nil {
		return nil, err
	}
	file, err := settings.Load(settings.Path(dir))
	if err != nil {
		return nil, err
	}
	fromEnv := settings.FromEnv(os.Getenv)
	config, err := providers.Resolve(ctx, fromEnv.Over(file.Under(fromEnv)).ModelConfig(), os.Getenv)
	if err != nil {
		return nil, err
	}
	return providers.New(ctx, config)
}
