//go:build windows && full

package windows_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	system "golang.org/x/sys/windows"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

// A user has a home for run-task, a model, and a file whose path has a space and backslashes.
type user struct {
	t    *testing.T
	env  platform.Env
	file string
}

func newUser(t *testing.T) *user {
	u := &user{t: t, file: filepath.Join(t.TempDir(), "my notes.txt")}
	u.env = platform.Env(os.Environ()).With("RUN_TASK_HOME="+t.TempDir(), "RUN_TASK_PROVIDER=openai", "RUN_TASK_MODEL=scripted",
		"RUN_TASK_BASE_URL="+desktest.Serve(t, &desktest.Script{Reply: u.reply}), "OPENAI_API_KEY=none")
	return u
}

// reply looks before it acts, since on a busy machine Wine's tree can come late.
func (u *user) reply(prompt string) string {
	switch saved, _ := os.ReadFile(u.file); {
	case len(saved) > 0:
		return desktest.Done
	case !strings.Contains(prompt, `] button "Save"`):
		return desktest.Batch(`"action": "wait", "amount": 1`)
	case !strings.Contains(prompt, `= "Grüße, 世界"`):
		return desktest.Batch(`"action": "type", "mark": <<textbox "Text">>, "text": "Grüße, 世界"`)
	}
	return desktest.Batch(`"action": "click", "mark": <<button "Save">>`)
}

func (u *user) run(args ...string) string {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), program(u.t, "run-task"), args...)
	cmd.Env = u.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("run-task %q: %v\n%s", args, err, output)
	}
	u.t.Logf("%s", output)
	return string(output)
}

func (u *user) task() []string {
	return []string{
		"--launch", program(u.t, "testapp") + ` "` + u.file + `"`, "--expect", "{file: '" + u.file + "', contains: Grüße}", "Write a greeting and save it",
	}
}

// wantSaved also ends the app, which has outlived run-task.
func (u *user) wantSaved() {
	u.t.Helper()
	if saved, _ := os.ReadFile(u.file); string(saved) != "Grüße, 世界" {
		u.t.Errorf("the file holds %q", saved)
	}
	end(u.t, u.app())
	desktest.Must(u.t, os.Remove(u.file))
}

func (u *user) app() (pid int) { return awaitWindow(u.t, openDesktop(u.t), "my notes.txt").PID }

func end(t *testing.T, pid int) {
	process, err := os.FindProcess(pid)
	desktest.Must(t, err)
	desktest.Must(t, process.Kill())
	_, _ = process.Wait()
}

func parentOf(t *testing.T, pid int) int {
	process, err := system.OpenProcess(system.PROCESS_QUERY_INFORMATION, false, uint32(pid))
	desktest.Must(t, err)
	var info system.PROCESS_BASIC_INFORMATION
	desktest.Must(t, system.NtQueryInformationProcess(process, system.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil))
	desktest.Must(t, system.CloseHandle(process))
	return int(info.InheritedFromUniqueProcessId)
}

func TestAWholeRunAndItsReplay(t *testing.T) {
	u := newUser(t)
	u.run(u.task()...)
	u.wantSaved()
	replay := u.run(u.task()...)
	if u.wantSaved(); !strings.Contains(replay, "no model call") {
		t.Error("the replay asked the model")
	}
}

func TestAJobIsDoneByAWorkerOfItsOwn(t *testing.T) {
	u := newUser(t)
	id := strings.Fields(u.run(append([]string{"jobs", "submit"}, u.task()...)...))[0]
	u.run("jobs", "wait", id)
	end(t, parentOf(t, u.app())) // the worker, which would wait for another job
	u.wantSaved()
}

func TestAGoalSavesThroughNotepadsDialog(t *testing.T) {
	u := newUser(t)
	goal := filepath.Join(t.TempDir(), "save.yaml")
	steps := "name: Save\nlaunch: notepad\nsteps:\n- type: new words\n- press: ctrl+s\n- save_as: '" + u.file + "'\n"
	desktest.Must(t, os.WriteFile(goal, []byte(steps+"expect:\n- window: my notes.txt\n"), 0o600))
	u.run("goal", goal)
	end(t, u.app())
	if saved, _ := os.ReadFile(u.file); string(saved) != "new words" {
		t.Errorf("the file holds %q", saved)
	}
}
