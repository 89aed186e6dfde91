// Package runs is the store of past runs in a home folder: [List] them, [Find] one, or [Prune] them.
package runs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/trace"
)

// ours matches the folders that [trace.Create] and [NewSet] make. Whatever else is in the store is left alone.
var ours = regexp.MustCompile(`^\d{8}-\d{6}-(set-)?\d+$`)

// A folder is a run's or a set's.
type folder struct {
	id, dir string
	isSet   bool
	// began is when a run started. For a set, or a trace that cannot be read, it is when the folder last changed.
	began    time.Time
	hasStart bool
}

func storeOf(home string) string { return filepath.Join(home, "runs") }

// NewSet makes a folder for the index of a set of goals. It is not listed, and is pruned as a run is.
func NewSet(homeDir string) (dir string, err error) {
	if err = os.MkdirAll(storeOf(homeDir), 0o700); err == nil {
		dir, err = os.MkdirTemp(storeOf(homeDir), time.Now().UTC().Format("20060102-150405-")+"set-")
	}
	if err != nil {
		return "", home.Cannot("write to the folder for stored data", err)
	}
	return dir, nil
}

// survey returns what the store has now, by name alone.
func survey(home string) (folders []folder, err error) {
	entries, err := os.ReadDir(storeOf(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Usage, "cannot read the stored runs: %w", err)
	}
	for _, entry := range entries {
		if id := entry.Name(); entry.IsDir() && ours.MatchString(id) {
			folders = append(folders, folder{id: id, dir: filepath.Join(storeOf(home), id), isSet: strings.Contains(id, "set")})
		}
	}
	return folders, nil
}

// newestFirst dates and sorts folders. Their names alone would leave the runs of one second in any order.
func newestFirst(folders []folder) []folder {
	for i := range folders {
		f := &folders[i]
		if start, err := trace.ReadStart(f.dir); err == nil {
			f.began, f.hasStart = start.Time, true
		} else if info, err := os.Stat(f.dir); err == nil {
			f.began = info.ModTime()
		}
	}
	slices.SortFunc(folders, func(a, b folder) int { return cmp.Or(b.began.Compare(a.began), strings.Compare(b.id, a.id)) })
	return folders
}

func surveyRuns(home string) ([]folder, error) {
	folders, err := survey(home)
	return slices.DeleteFunc(folders, func(f folder) bool { return f.isSet }), err
}

// A Summary is a run in a list.
type Summary struct {
	ID    string    `json:"id"`
	Began time.Time `json:"began"`
	// Status is the result's, or "running", or "unreadable". Then Reason says why.
	Status string        `json:"status"`
	Reason string        `json:"reason"`
	Steps  int           `json:"steps"`
	Time   time.Duration `json:"time_ns"`
	Task   string        `json:"task"`
	Dir    string        `json:"run_dir"`
}

// Unreadable is the status of a run whose trace is missing, damaged or of a newer version.
const Unreadable = "unreadable"

// List returns the newest runs, newest first: so many at most, or with 0, all.
func List(home string, most int) ([]Summary, error) {
	folders, err := surveyRuns(home)
	if folders = newestFirst(folders); most > 0 {
		folders = folders[:min(most, len(folders))]
	}
	list := make([]Summary, len(folders))
	for i, f := range folders {
		list[i] = summarize(f)
	}
	return list, err
}

func summarize(f folder) Summary {
	run, err := trace.Skim(f.dir)
	if err != nil {
		return Summary{ID: f.id, Began: f.began, Status: Unreadable, Reason: err.Error(), Dir: f.dir}
	}
	r := run.Result
	return Summary{ID: f.id, Began: f.began, Status: r.Status, Reason: r.Reason, Steps: len(r.Steps), Time: r.Time.Total, Task: run.Start.Task, Dir: f.dir}
}
