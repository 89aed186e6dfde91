package runs_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/runs"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/trace"
)

const day = 24 * time.Hour

type store struct {
	*testing.T
	home string
}

func newStore(t *testing.T) store { return store{t, t.TempDir()} }

func (s store) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s store) write(path string, size int) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, make([]byte, size), 0o600))
}

func (s store) age(path string, by time.Duration) {
	s.must(os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

// begin starts a run of a little over 10 kB. All have ids of about the same second, in no order.
func (s store) begin(task string, ago time.Duration) *trace.Writer {
	w, err := trace.Create(filepath.Join(s.home, "runs"), map[string]any{"task": task, "time": time.Now().Add(-ago)}, secret.Set{})
	s.must(err)
	s.write(filepath.Join(w.Dir, "screen-0001.png"), 10_000)
	return w
}

func (s store) add(task string, ago time.Duration) string {
	w := s.begin(task, ago)
	s.must(w.End(map[string]any{"status": "completed", "steps": []struct{}{{}, {}}}))
	return w.Dir
}

func (s store) addLive(task string, ago time.Duration) {
	w := s.begin(task, ago)
	s.Cleanup(func() { s.must(w.End(nil)) })
}

func (s store) want(tasks string) {
	s.Helper()
	list, err := runs.List(s.home, 0)
	s.must(err)
	var got []string
	for _, run := range list {
		got = append(got, run.Task)
	}
	if strings.Join(got, " ") != tasks {
		s.Errorf("the store has %q, want %q", got, tasks)
	}
}

func (s store) prune(limits runs.Limits) (names []string) {
	removed, err := runs.Prune(s.Context(), s.home, limits)
	s.must(err)
	for _, r := range removed {
		names = append(names, r.Name)
	}
	return names
}

func TestListSkipsSetsAndShowsWhatItCannotRead(t *testing.T) {
	s := newStore(t)
	s.add("old", 3*day)
	s.add("ended", day)
	s.addLive("live", time.Hour)
	s.write(filepath.Join(s.home, "runs", "20200101-000000-1", trace.FileName), 10)
	_, err := runs.NewSet(s.home)
	s.must(err)
	list, err := runs.List(s.home, 3)
	s.must(err)
	if len(list) != 3 || list[0].Status != runs.Unreadable || list[1].Status != trace.Running || list[2].Status != "completed" || list[2].Steps != 2 {
		t.Errorf("got %+v", list)
	}
}

func TestFind(t *testing.T) {
	s := newStore(t)
	if _, err := runs.Find(s.home, "last"); err == nil {
		t.Error("an empty store has a last run")
	}
	var dirs []string
	for i, id := range []string{"20260101-100000-12", "20260101-100000-123", "20250101-100000-77"} {
		dirs = append(dirs, filepath.Join(s.home, "runs", id))
		s.must(os.Rename(s.add("", time.Duration(i+1)*day), dirs[i]))
	}
	_, err := runs.NewSet(s.home)
	s.must(err)
	elsewhere := newStore(t).add("", 0)
	for id, want := range map[string]string{
		"last": dirs[0], "20260101-100000-12": dirs[0], "23": dirs[1], "2025": dirs[2],
		elsewhere: elsewhere, filepath.Join(elsewhere, trace.FileName): elsewhere,
		"20260101": `2 runs match "20260101"`, "100000": `there is no run "100000"`, "": `there is no run ""`, "..": `there is no run ".."`,
	} {
		got, err := runs.Find(s.home, id)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", id, got, want)
		}
	}
}

func TestPruningTakesTheOldestAndNeverALiveRun(t *testing.T) {
	for limits, want := range map[runs.Limits]string{
		{}:                       "a b c live",
		{Keep: 2}:                "a b live",
		{Bytes: 25_000}:          "a b live",
		{Age: day + time.Hour}:   "a live",
		{Keep: 3, Bytes: 15_000}: "a live",
		{All: true}:              "live",
	} {
		s := newStore(t)
		s.add("b", 2*day)
		s.addLive("live", 4*day)
		s.add("a", day)
		s.add("c", 3*day)
		s.prune(limits)
		s.want(want)
	}
}

func TestPruningLeavesWhatIsNotItsOwn(t *testing.T) {
	s := newStore(t)
	at := func(path string) string { return filepath.Join(s.home, path) }
	stays := []string{"runs/notes/a", "runs/20260101-100000-1/lock", "work/in-use/deep/a", "elsewhere/a"}
	for _, path := range append(stays, "runs/20200101-100000-2/lock", "runs/20200101-100000-3.pruned/a", "work/old/locked/a", "work/recent/a") {
		s.write(at(path), 1)
	}
	s.must(os.Symlink(at("elsewhere"), at("runs/20200101-100000-4")))
	s.must(os.Chmod(at("work/old/locked"), 0o500))
	for _, path := range []string{"runs/notes", "runs/20200101-100000-2", "work/in-use", "work/in-use/deep", "work/old", "work/old/locked", "work/old/locked/a"} {
		s.age(at(path), 8*day)
	}
	s.age(at("work/recent"), 6*day)
	s.age(at("work/recent/a"), 6*day)
	set, err := runs.NewSet(s.home)
	s.must(err)

	if got := s.prune(runs.Limits{}); !slices.Equal(got, []string{"old"}) {
		t.Errorf("with no limit it removed %q", got)
	}
	if got := s.prune(runs.Limits{All: true}); !slices.Equal(got, []string{"20200101-100000-2", filepath.Base(set), "recent"}) {
		t.Errorf("with all it removed %q", got)
	}
	for _, path := range stays {
		_, err := os.Stat(at(path))
		s.must(err)
	}
	if trash, _ := filepath.Glob(at("*/*.pruned")); trash != nil {
		t.Errorf("it left %q", trash)
	}
}

func TestTwoPruningsShareTheWork(t *testing.T) {
	s := newStore(t)
	for i := range 60 {
		s.add(fmt.Sprint(i), time.Duration(i)*time.Hour)
	}
	limits, total := runs.Limits{Bytes: 35_000}, 0
	for _, wait := range []func() ([]runs.Removal, error){runs.StartPruning(t.Context(), s.home, limits), runs.StartPruning(t.Context(), s.home, limits)} {
		removed, err := wait()
		s.must(err)
		total += len(removed)
	}
	if s.want("0 1 2"); total != 57 {
		t.Errorf("together they claim %d runs", total)
	}
}

func TestPruningSparesLaterRunsAndStopsWhenTold(t *testing.T) {
	s := newStore(t)
	s.add("earlier", time.Hour)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err := runs.Prune(stopped, s.home, runs.Limits{All: true})
	s.must(err)
	s.want("earlier")

	wait := runs.StartPruning(t.Context(), s.home, runs.Limits{All: true})
	s.add("later", day) // even by a clock that has been set back
	_, err = wait()
	s.must(err)
	s.want("later")
}
