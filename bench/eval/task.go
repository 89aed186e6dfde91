package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path"

	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// A task is one kind of work. Each seed gives it other values.
type task struct {
	suite, name string
	group       group
	// fewest is the least number of actions that do it with the first seed.
	fewest int
	// stage prepares the files and apps. What it starts must end with ctx.
	stage func(ctx context.Context, s scene) (trial, error)
}

func (t task) id() string { return path.Join(t.suite, string(t.group), t.name) }

// A group says what a task's results may be used for.
type group string

const (
	tuning  group = "tuning"
	heldOut group = "held-out" // nothing is changed for its sake
	undrawn group = "undrawn"  // it is run only on request
)

// draw takes so many of total tasks at random, and holds out every third of those.
func draw(count, total int) []group {
	groups := make([]group, total)
	for turn, i := range rand.New(rand.NewPCG(2027, 1)).Perm(total) {
		switch {
		case turn >= count:
			groups[i] = undrawn
		case turn%3 == 1:
			groups[i] = heldOut
		default:
			groups[i] = tuning
		}
	}
	return groups
}

// The seeds of a first run, and of its replay.
const (
	firstSeed  = 1
	replaySeed = 2
)

// A scene is where one run takes place.
type scene struct {
	desktop desktop.Desktop
	// dir is an empty folder, in which the apps start.
	dir  string
	seed int
}

func openDesktop(ctx context.Context) (desktop.Desktop, error) {
	return desktop.Open(ctx, desktop.Options{Private: true, Env: platform.Env(os.Environ()).With("LANG=C.UTF-8", "LC_ALL", "LANGUAGE")})
}

// A trial is a task that is ready to be run.
type trial struct {
	// Task has no checks, so that the run has to find out for itself whether it is done.
	loop.Task
	// judge says what is amiss by the app's own state, which the run never sees. The apps are still open.
	judge func(ctx context.Context, result loop.Result) error
}

// errUnfinished is a judge's word for work that is neither done nor spoiled.
var errUnfinished = errors.New("not finished")
