package desktest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Runner starts the run-task command with a home folder of its own.
type Runner struct {
	testing.TB
	Program, Home string
}

// A GoalSet is what `run-task goal --json` prints.
type GoalSet struct {
	Summary string
	Goals   []struct {
		Name, Outcome, Reason, Summary string
		Rows                           []struct{ Status string }
	}
}

func (r Runner) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.Context(), r.Program, args...)
	command.Env = append(os.Environ(), "RUN_TASK_HOME="+r.Home, "GITHUB_ACTIONS=", "CI=1")
	for _, prefix := range []string{"RUN_TASK_", "VISION_"} { // no model is to be reached
		command.Env = append(command.Env, prefix+"PROVIDER=", prefix+"MODEL=", prefix+"BASE_URL=")
	}
	return command
}

// Goals runs goals on private desktops. All must pass, but for one that saves into the wrong folder, whose check must catch that.
func (r Runner) Goals(args ...string) (set GoalSet) {
	r.Helper()
	var progress strings.Builder
	command := r.command(append([]string{"goal", "--headless", "--json"}, args...)...)
	command.Stderr = &progress
	output, _ := command.Output() // the outcomes say more than the status
	if err := json.Unmarshal(output, &set); err != nil || len(set.Goals) == 0 {
		r.Fatalf("%v\n%s", err, &progress)
	}
	for _, g := range set.Goals {
		isCaught := g.Reason == "check_failed" && strings.Contains(g.Summary, "right/note.txt")
		if mustFail := strings.Contains(g.Name, "wrong folder"); mustFail && !isCaught || !mustFail && g.Outcome != "passed" {
			r.Errorf("%s: %s: %s\n%s", g.Name, g.Outcome, g.Summary, &progress)
		}
	}
	return set
}

// EditorScenarios runs the seven goals in dir, with these flags. First it kills one half-way, whose trace must still open, and whose desktop must go.
func (r Runner) EditorScenarios(dir string, flags ...string) {
	r.Helper()
	half := filepath.Join(r.TempDir(), "half")
	doomed := r.command("goal", "--headless", filepath.Join(dir, "killed.yaml"), "--var", "half="+half, "--var", "wait=600")
	if err := doomed.Start(); err != nil {
		r.Fatal(err)
	}
	var desktop []byte
	Eventually(r, "the goal is half-way", func() bool {
		desktop, _ = os.ReadFile(half)
		return len(desktop) > 0
	})
	_ = doomed.Process.Kill()
	_ = doomed.Wait()

	var result struct {
		Reason string
		Steps  []struct{ Effect string }
	}
	shown, _ := r.command("runs", "show", "last", "--json").Output()
	if err := json.Unmarshal(shown, &result); err != nil || result.Reason != "interrupted" || len(result.Steps) != 1 || result.Steps[0].Effect != "changed" {
		r.Errorf("the killed run shows as %s, %v", shown, err)
	}
	path, err := r.command("runs", "report", "last").Output()
	if page, _ := os.ReadFile(strings.TrimSpace(string(path))); err != nil || !strings.Contains(string(page), "interrupted") {
		r.Errorf("the killed run has no report that says so: %v", err)
	}
	if set := r.Goals(append(flags, dir, "--var", "half=/dev/null", "--var", "wait=0")...); len(set.Goals) != 7 {
		r.Errorf("%d scenarios ran", len(set.Goals))
	}
	Eventually(r, "the killed run's desktop is gone", func() bool {
		_, err := os.Stat(strings.TrimSpace(string(desktop)))
		return errors.Is(err, fs.ErrNotExist)
	})
}
