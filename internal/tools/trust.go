package tools

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/runtask/runtask/platform"
)

// An app is a running program. Its name tells it from a later one with the same id.
type app struct {
	PID     int
	Program string
	// Window stands in where the process is unknown.
	Window platform.WindowID `json:",omitempty"`
}

func appOf(w platform.Window) app {
	if w.PID == 0 {
		return app{Window: w.ID}
	}
	return app{PID: w.PID, Program: w.Program}
}

func (a app) isAmong(windows []platform.Window) bool {
	return slices.ContainsFunc(windows, func(w platform.Window) bool { return appOf(w) == a })
}

// mostStarted bounds the processes whose later windows are still known for theirs.
const mostStarted = 100

// trusting is a desktop that marks the windows of the apps that a tool has started on it, or that the person has named.
type trusting struct {
	platform.Desktop
	all     bool
	started []platform.Process
	// verdicts has each app that has been judged, or admitted.
	verdicts map[app]bool
}

func newTrusting(d platform.Desktop, all bool) *trusting {
	return &trusting{Desktop: d, all: all, verdicts: map[app]bool{}}
}

// Start implements [platform.Launcher].
func (t *trusting) Start(c platform.Command, output *os.File) (platform.Process, error) {
	process, err := t.Desktop.Start(c, output)
	if err == nil {
		t.started = append(t.started[max(0, len(t.started)-mostStarted):], process)
	}
	return process, err
}

// Windows implements [platform.Screen].
func (t *trusting) Windows(ctx context.Context) ([]platform.Window, error) {
	windows, err := t.Desktop.Windows(ctx)
	for i, w := range windows {
		if _, isJudged := t.verdicts[appOf(w)]; !isJudged && !t.all {
			t.verdicts[appOf(w)] = t.judge(w, windows)
		}
		windows[i].Trusted = w.Trusted || t.all || t.verdicts[appOf(w)]
	}
	if err == nil { // ids come round again
		maps.DeleteFunc(t.verdicts, func(a app, _ bool) bool { return !a.isAmong(windows) })
	}
	return windows, err
}

// judge also notes an app that this process has started, for those that come after it.
func (t *trusting) judge(w platform.Window, open []platform.Window) bool {
	noted := readNote[[]app](t, openedNote)
	if !slices.ContainsFunc(t.started, func(p platform.Process) bool { return p.Owns(w.PID) }) {
		return slices.Contains(noted, appOf(w))
	}
	noted = slices.DeleteFunc(noted, func(a app) bool { return !a.isAmong(open) })
	_ = writeNote(t, openedNote, append(noted, appOf(w))) // without it, the next process asks
	return true
}

func (t *trusting) admit(windows ...platform.Window) {
	for _, w := range windows {
		t.verdicts[appOf(w)] = true
	}
}
