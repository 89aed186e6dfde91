// Command run-task carries out a task on the desktop, from a sentence to a checked result.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/loop"
)

// Exit codes.
const (
	exitNotAchieved = 1
	exitUsage       = 2
	exitFault       = 3
	exitDenied      = 4
	exitStopped     = 130
)

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// stampedVersion is set by the linker under make, since Go notes no commit in a git worktree or with -buildvcs=false.
var stampedVersion string

func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "unknown"
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// If stopping itself hangs, another signal kills. One that comes at once is the same Ctrl+C, passed on by a parent.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe must not kill a run in mid-action

	out := newConsole(os.Stdin, os.Stdout, os.Stderr)
	defer out.idle()
	root := newRootCommand(out)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if fault.CodeOf(err) == "" { // cobra's own errors are all of usage
		err = fault.New(fault.Usage, "%w", err).WithHint("see %s --help", command.CommandPath())
	}
	result := loop.Unstarted(err)
	if (command == root || command.Name() == "goal") && (slices.Contains(args, "--json") || slices.Contains(args, "--json=true")) {
		out.json(result)
	}
	out.failure(result.Error)
	return exitCode(result)
}

func exitCode(result loop.Result) int {
	switch result.Reason {
	case "":
		return 0
	case loop.BadUsage:
		return exitUsage
	case loop.ProviderFault, loop.DesktopFault:
		return exitFault
	case loop.Denied:
		return exitDenied
	case loop.Cancelled:
		return exitStopped
	}
	return exitNotAchieved
}
