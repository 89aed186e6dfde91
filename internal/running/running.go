// Package running lists the runs that are under way in one home folder, so that
// they can be stopped from a terminal that knows nothing of their desktops.
//
// A run calls [Enrol], and whoever wants it stopped calls [StopAll].
package running

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
)

const (
	// A file that appears sends no event that is the same on every system.
	pollEvery = 20 * time.Millisecond
	// answerTimeout is how long a run has to show that it is alive.
	answerTimeout = time.Second
	stopSuffix    = ".stop"
)

// Enrol lists a run until leave is called. The context ends when the run is to stop.
func Enrol(ctx context.Context, homeDir, description string) (_ context.Context, leave func(), err error) {
	dir := filepath.Join(homeDir, "running")
	var entry *os.File
	if err = os.MkdirAll(dir, 0o700); err == nil {
		entry, err = os.CreateTemp(dir, "")
	}
	if err != nil {
		return nil, nil, home.Cannot("write to the folder for stored data", err)
	}
	_, _ = entry.WriteString(description) // a run with no description can still be stopped
	entry.Close()

	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		for ticks := time.Tick(pollEvery); ctx.Err() == nil; <-ticks {
			if os.Remove(entry.Name()+stopSuffix) == nil {
				stop(fault.New(fault.Cancelled, "stopped by run-task stop"))
			}
		}
	}()
	return ctx, func() {
		stop(nil)
		_ = os.Remove(entry.Name())
		_ = os.Remove(entry.Name() + stopSuffix)
	}, nil
}

// StopAll stops every run, and returns their descriptions. It forgets those that were killed.
func StopAll(homeDir string) (stopped []string) {
	dir := filepath.Join(homeDir, "running")
	entries, _ := os.ReadDir(dir) // with no folder, nothing has ever run
	asked := map[string]string{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		description, _ := os.ReadFile(path)
		if request := strings.TrimSuffix(path, stopSuffix) + stopSuffix; os.Rename(path, request) == nil {
			asked[request] = string(description)
		}
	}
	deadline := time.Now().Add(answerTimeout)
	for request, description := range asked {
		for exists(request) && time.Now().Before(deadline) {
			<-time.After(pollEvery)
		}
		if os.Remove(request) != nil {
			stopped = append(stopped, description)
		}
	}
	slices.Sort(stopped)
	return stopped
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
