package experience

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, home string) *Store {
	t.Helper()
	s, err := Open(t.Context(), home)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// files returns the time and the bytes of each file in a folder. SQLite's shared memory is known by name alone, since readers write to it.
func files(t *testing.T, home string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(home)
	must(t, err)
	all := map[string]string{}
	for _, entry := range entries {
		if all[entry.Name()] = ""; !strings.HasSuffix(entry.Name(), "-shm") {
			info, err := entry.Info()
			must(t, err)
			data, err := os.ReadFile(filepath.Join(home, entry.Name()))
			must(t, err)
			all[entry.Name()] = fmt.Sprint(info.ModTime(), string(data))
		}
	}
	return all
}

func TestStoreIsPrivateAndReadingChangesNothing(t *testing.T) {
	ctx, home := t.Context(), filepath.Join(t.TempDir(), "a b?c#d%41é")
	missing, err := OpenToRead(ctx, home)
	must(t, err)
	if runs, err := missing.Recall(ctx, "save", ""); err != nil || runs != nil || missing.Record(ctx, Run{}) == nil {
		t.Errorf("a missing store gave %v, %v, or took a run", runs, err)
	}
	if _, err := os.Stat(home); err == nil {
		t.Error("reading made the folder")
	}

	s := open(t, home)
	must(t, s.Record(ctx, Run{Task: "save"}))
	for name, want := range map[string]os.FileMode{"": 0o700, FileName: 0o600, FileName + "-wal": 0o600, FileName + "-shm": 0o600} {
		if info, err := os.Stat(filepath.Join(home, name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%q: %v, %v", name, info, err)
		}
	}
	must(t, s.Close())

	before := files(t, home)
	reader, err := OpenToRead(ctx, home)
	must(t, err)
	if count, err := reader.CountRuns(ctx, ""); count != 1 || reader.Record(ctx, Run{}) == nil {
		t.Errorf("the reader counts %d runs (%v), or took one", count, err)
	}
	must(t, reader.Close())
	if !maps.Equal(before, files(t, home)) {
		t.Error("reading changed the folder")
	}
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	database := func(statements string) func(string) {
		return func(home string) {
			db, err := connect(filepath.Join(home, FileName), "mode=rwc")
			must(t, err)
			_, err = db.Exec(statements)
			must(t, errors.Join(err, db.Close()))
		}
	}
	for name, prepare := range map[string]func(home string){
		"newer":                       database("CREATE TABLE later (a); PRAGMA user_version = 3"),
		"newer, with a log":           database("PRAGMA journal_mode = WAL; CREATE TABLE later (a); PRAGMA user_version = 3"),
		"newer, by a writer who died": func(home string) { startHelper(t, "upgrade", home).killAfter(t, 1) },
		"another program's":           database("CREATE TABLE notes (a)"),
		"another program's first":     database("CREATE TABLE notes (a); PRAGMA user_version = 1"),
		"text": func(home string) {
			must(t, os.WriteFile(filepath.Join(home, FileName), []byte("not a database\n"), 0o600))
		},
		"cut short": func(home string) {
			must(t, open(t, home).Close())
			must(t, os.Truncate(filepath.Join(home, FileName), 5000))
		},
	} {
		home := t.TempDir()
		prepare(home)
		before := files(t, home)
		for _, open := range []func(context.Context, string) (*Store, error){Open, OpenToRead} {
			_, err := open(t.Context(), home)
			isNewer := strings.HasPrefix(name, "newer")
			if err == nil || errors.Is(err, ErrTooNew) != isNewer || strings.Contains(err.Error(), "damaged") == isNewer ||
				!strings.Contains(err.Error(), FileName) || fault.From(err).Hint == "" {
				t.Errorf("%s: %v", name, err)
			}
			if !maps.Equal(before, files(t, home)) {
				t.Errorf("%s: the folder has changed", name)
			}
		}
	}
}

func TestWaitingForAWriterCanBeCancelled(t *testing.T) {
	home := t.TempDir()
	s := open(t, home)
	tx, err := open(t, home).db.Begin()
	must(t, err)
	_, err = s.Recall(t.Context(), "a reader does not wait", "")
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), patience/200)
	defer cancel()
	if err := s.Record(ctx, Run{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	must(t, tx.Rollback())
	must(t, s.Record(t.Context(), Run{}))
}

func TestForgottenTextLeavesTheFiles(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	s := open(t, home)
	must(t, open(t, home).Record(ctx, Run{})) // another connection keeps the log alive
	for _, app := range []string{"alpha", "bravo", "charlie"} {
		for i := range 20 {
			must(t, s.Record(ctx, Run{Task: fmt.Sprintf("send %srun %d", app, i), App: app, Outline: strings.Repeat(app, 50)}))
		}
		must(t, s.LearnWord(ctx, app, app+"word", action.Target{Name: "OK"}))
		must(t, s.PutRecipe(ctx, Recipe{App: app, Task: "send", Text: app + "recipe"}, 0))
	}
	if _, err := s.Forget(ctx, Selection{Recipes: []int64{1, 9}}); err == nil {
		t.Error("a recipe that is not there was forgotten")
	}
	for _, step := range []struct {
		what Selection
		want Counts
		text string
	}{
		{Selection{Recipes: []int64{1, 1}}, Counts{Recipes: 1}, "alpharecipe"},
		{Selection{App: "Alpha", Phrase: "ALPHAWORD"}, Counts{Words: 1}, "alphaword"},
		{Selection{App: "Bravo"}, Counts{1, 1, 20, 0}, "bravo"},
		{Selection{All: true}, Counts{1, 1, 41, 0}, "charlie"},
	} {
		if runs, err := s.Recall(ctx, "send charlierun 3", ""); len(runs) == 0 {
			t.Errorf("before %+v, another app's runs are gone: %v", step.what, err)
		}
		if got, err := s.Forget(ctx, step.what); err != nil || got != step.want {
			t.Errorf("%+v: %+v, %v", step.what, got, err)
		}
		for name, content := range files(t, home) {
			if strings.Contains(content, step.text) {
				t.Errorf("%s still has %s", name, step.text)
			}
		}
	}
}
