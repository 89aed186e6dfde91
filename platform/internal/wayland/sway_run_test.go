//go:build linux && full

package wayland_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

func build(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "run-task")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/run-task").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return program
}

func (r rig) task(program string, script *desktest.Script, args ...string) *exec.Cmd {
	command := exec.CommandContext(r.t.Context(), program, append(args, "--json", "--provider=openai", "--model=script", "--base-url="+desktest.Serve(r.t, script))...)
	command.Env = r.Env().With("RUN_TASK_HOME=" + filepath.Join(r.Env().Get("HOME"), "run-task"))
	return command
}

func TestTaskAndItsReplay(t *testing.T) {
	r, program := newRig(t, 1, floating), build(t)
	script := &desktest.Script{Replies: []string{
		desktest.Batch(`"action": "type", "text": "Grüße 中文"`, `"action": "click", "mark": <<menu "File">>`),
		desktest.Batch(`"action": "click", "mark": <<menuitem "Save">>`),
		desktest.Done,
	}}
	for _, wantsModel := range []bool{true, false} {
		w, path := r.edit("letter.txt", "")
		var progress strings.Builder
		command := r.task(program, script, "--window=letter.txt", "--expect={file: "+path+", contains: 中文}", "Write the greeting and save it")
		command.Stderr = &progress
		output, err := command.Output()
		if err != nil || strings.Contains(string(output), `"model_calls": 0`) == wantsModel {
			t.Fatalf("%v\n%s\n%s", err, &progress, output)
		}
		desktest.WantFile(t, path, "Grüße 中文")
		r.press("ctrl+q")
		desktest.Eventually(t, w.Title+" has closed", func() bool { return len(r.windows()) == 0 })
	}
}

// think starts a run that holds the desktop, and waits for its model for ever.
func (r rig) think(program string) *exec.Cmd {
	r.edit("thought.txt", "")
	thinking := make(chan struct{})
	command := r.task(program, &desktest.Script{Replies: []string{desktest.Done}, Before: func(ctx context.Context, _ int) {
		close(thinking)
		<-ctx.Done()
	}}, "--window=thought.txt", "Think")
	desktest.Must(r.t, command.Start())
	<-thinking
	return command
}

func TestSuspendedRunDoesNotKeepEscFromApps(t *testing.T) {
	r := newRig(t, 1)
	command := r.think(build(t))
	desktest.Must(t, command.Process.Signal(syscall.SIGSTOP))
	r.press("alt+f")
	r.element("Save")
	desktest.Eventually(t, "Esc has closed the menu", func() bool {
		r.press("escape")
		return len(r.windows()) == 1
	})
	desktest.Must(t, command.Process.Kill())
	_ = command.Wait()
}

func TestKilledRunLeavesNoBinding(t *testing.T) {
	r := newRig(t, 1)
	command := r.think(build(t))
	var janitors []string
	children, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", command.Process.Pid))
	for _, list := range children {
		pids, _ := os.ReadFile(list)
		janitors = append(janitors, strings.Fields(string(pids))...)
	}
	desktest.Must(t, command.Process.Kill())
	_ = command.Wait()
	if len(janitors) != 1 {
		t.Fatalf("the run has the children %q", janitors)
	}
	desktest.Eventually(t, "the janitor has ended", func() bool {
		commandLine, _ := os.ReadFile("/proc/" + janitors[0] + "/cmdline")
		return len(commandLine) == 0
	})
	if bindsEscape(r.Env()) {
		t.Error("the binding has outlasted the run")
	}
}

// tap returns the path of a socket that counts who connects to it, and hangs up.
func tap(t *testing.T, dir, name string, count *atomic.Int32) string {
	listener, err := net.Listen("unix", filepath.Join(dir, name))
	desktest.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			count.Add(1)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

// eager is what a person sets to keep their apps on Wayland.
var eager = []string{
	"GDK_BACKEND=wayland", "QT_QPA_PLATFORM=wayland", "MOZ_ENABLE_WAYLAND=1", "ELECTRON_OZONE_PLATFORM_HINT=wayland",
	"SDL_VIDEODRIVER=wayland", "CLUTTER_BACKEND=wayland", "WAYLAND_SOCKET=3", "XDG_CURRENT_DESKTOP=sway",
}

// workInPrivate has an app of each toolkit open on a private desktop.
func workInPrivate(t *testing.T, login platform.Env) {
	d, err := desktop.Open(t.Context(), desktop.Options{Private: true, Env: login.With(eager...)})
	desktest.Must(t, err)
	defer d.Close()
	for _, entry := range d.Env() {
		if lower := strings.ToLower(entry); strings.Contains(lower, "wayland") || strings.Contains(lower, "sway") {
			t.Errorf("apps are given %s", entry)
		}
	}
	desktest.Launch(t, d, "mousepad", "featherpad", desktest.ServeForm(t).Browser(""))
	desktest.Run(t, d, "sh", "-c", "! wl-paste && ! swaymsg nop && ! foot true")
	inside, err := desktop.Open(t.Context(), desktop.Options{Env: d.Env()}) // as under `run-task desktop --`
	desktest.Must(t, err)
	defer inside.Close()
	if inside.Name() != d.Name() {
		t.Errorf("a run inside is on %s", inside.Name())
	}
}

func TestHeadlessShowsNothingOnSway(t *testing.T) {
	r := newRig(t, 1, "xwayland force", `for_window [title=".*"] exec touch "$HOME/shown"`)
	shown := filepath.Join(filepath.Dir(r.Env().Get("WAYLAND_DISPLAY")), "shown")
	workInPrivate(t, r.Env())
	if _, err := os.Stat(shown); err == nil {
		t.Fatal("a window appeared on sway")
	}
	r.edit("seen.txt", "")
	desktest.Eventually(t, "a window on sway is noticed", func() bool { return os.Remove(shown) == nil })
}

func TestHeadlessNeverConnectsToTheSession(t *testing.T) {
	t.Parallel()
	var connections atomic.Int32
	dir := t.TempDir()
	login := platform.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=" + tap(t, dir, "wayland-0", &connections),
		"SWAYSOCK=" + tap(t, dir, "sway", &connections), "I3SOCK=" + filepath.Join(dir, "sway"), "DBUS_SESSION_BUS_ADDRESS=unix:path=" + tap(t, dir, "bus", &connections),
	}
	if workInPrivate(t, login); connections.Load() != 0 {
		t.Fatalf("%d connections were made", connections.Load())
	}
	if _, err := desktop.Open(t.Context(), desktop.Options{Env: login}); err == nil || connections.Load() != 1 {
		t.Errorf("without --headless: %v, after %d connections", err, connections.Load())
	}
}

func TestWaylandSessionNeverFallsBackToDisplay(t *testing.T) {
	t.Parallel()
	x11 := desktest.Desktop(t).Env()
	for _, sign := range []string{"WAYLAND_DISPLAY=wayland-9", "XDG_SESSION_TYPE=wayland"} {
		_, err := desktop.Open(t.Context(), desktop.Options{Env: x11.With(sign)})
		desktest.WantFault(t, err, fault.Desktop, "cannot open Wayland display")
	}
}

func TestXWaylandAloneIsRefused(t *testing.T) {
	t.Parallel()
	env := desktest.StartSway(t, 1, "xwayland force").Env.With("WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
	_, err := desktop.Open(t.Context(), desktop.Options{Env: env})
	desktest.WantFault(t, err, fault.Desktop, "is XWayland")
}
