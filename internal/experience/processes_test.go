package experience

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const helperRuns = 15

func TestMain(m *testing.M) {
	role := os.Getenv("EXPERIENCE_HELPER")
	if role == "" {
		os.Exit(m.Run())
	}
	if err := help(context.Background(), role, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// help is another process. It prints a line for each thing that it has done.
func help(ctx context.Context, role, home string) error {
	awaitParent := func() { _, _ = io.Copy(io.Discard, os.Stdin) }
	if role == "share" {
		awaitParent() // so that all create the store at once
	}
	s, err := Open(ctx, home)
	if err != nil {
		return err
	}
	switch role {
	case "upgrade":
		_, err = s.db.Exec("PRAGMA user_version = 3")
		fmt.Println()
		awaitParent()
	case "hang": // in a transaction so large that it has spilled into the log
		_, err = s.db.Exec(`PRAGMA cache_size = 5; BEGIN; DELETE FROM runs; INSERT INTO postings VALUES ('half', 0, zeroblob(500000))`)
		fmt.Println()
		awaitParent()
	default:
		for i := 0; err == nil && (role == "endless" || i < helperRuns); i++ {
			task := fmt.Sprintf("save file %d of %d", i, os.Getpid())
			_, err = s.Score(ctx, "shared", true)
			err = errors.Join(err, s.Record(ctx, Run{Task: task, Outline: task}), s.PutRecipe(ctx, Recipe{Task: "one", Text: task}, 0))
			fmt.Println()
		}
	}
	return errors.Join(err, s.Close())
}

type helper struct {
	*exec.Cmd
	stdin  io.Closer
	lines  *bufio.Scanner
	stderr strings.Builder
}

func startHelper(t *testing.T, role, home string) *helper {
	t.Helper()
	h := &helper{Cmd: exec.CommandContext(t.Context(), os.Args[0], home)}
	h.Env, h.Stderr = append(os.Environ(), "EXPERIENCE_HELPER="+role, "GORACE=atexit_sleep_ms=0"), &h.stderr
	stdout, err := h.StdoutPipe()
	must(t, err)
	h.stdin, err = h.StdinPipe()
	must(t, errors.Join(err, h.Start()))
	h.lines = bufio.NewScanner(stdout)
	return h
}

func (h *helper) killAfter(t *testing.T, lines int) {
	t.Helper()
	for lines > 0 && h.lines.Scan() {
		lines--
	}
	must(t, h.Process.Kill())
	if _ = h.Wait(); lines > 0 || h.stderr.Len() > 0 {
		t.Fatalf("the helper failed: %s", &h.stderr)
	}
}

func checkWhole(t *testing.T, s *Store) (runs int) {
	t.Helper()
	var verdict string
	var indexed int
	must(t, s.db.QueryRow("PRAGMA integrity_check").Scan(&verdict))
	must(t, s.db.QueryRow("SELECT sum(length(list)) / ? FROM postings WHERE term IN ('save', 'half')", postingSize).Scan(&indexed))
	runs, err := s.CountRuns(t.Context(), "")
	must(t, err)
	recipes, err := s.Recipes(t.Context(), nil)
	if verdict != "ok" || indexed != runs || len(recipes) != 1 {
		t.Errorf("%s; %d of %d runs are indexed; %d recipes, %v", verdict, indexed, runs, len(recipes), err)
	}
	return runs
}

func TestProcessesCreateAndWriteAtOnce(t *testing.T) {
	shareAtOnce(t, filepath.Join(t.TempDir(), "new"))
}

func TestProcessesUpgradeAtOnce(t *testing.T) { shareAtOnce(t, firstVersion(t, "")) }

func shareAtOnce(t *testing.T, home string) {
	t.Helper()
	var helpers []*helper
	for range 8 {
		helpers = append(helpers, startHelper(t, "share", home))
	}
	for _, h := range helpers {
		must(t, h.stdin.Close())
	}
	for _, h := range helpers {
		if err := h.Wait(); err != nil {
			t.Errorf("%v: %s", err, &h.stderr)
		}
	}
	s := open(t, home)
	var replays int
	must(t, s.db.QueryRow("SELECT replays FROM scores").Scan(&replays))
	if runs, want := checkWhole(t, s), len(helpers)*helperRuns; runs != want || replays != want {
		t.Errorf("%d runs and %d replays, want %d", runs, replays, want)
	}
}

func TestKilledWriterLeavesTheStoreWhole(t *testing.T) {
	home := t.TempDir()
	startHelper(t, "endless", home).killAfter(t, 10)
	startHelper(t, "hang", home).killAfter(t, 1)
	reader, err := OpenToRead(t.Context(), home)
	must(t, err)
	if runs := checkWhole(t, reader); runs < 10 {
		t.Errorf("%d runs are left of 10 or more", runs)
	}
	must(t, reader.Close())
	s := open(t, home)
	must(t, s.Record(t.Context(), Run{Task: "save it", Outline: "saved"}))
	checkWhole(t, s)
}
