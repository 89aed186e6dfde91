//go:build linux

package desktest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// swayConfig has no bar and no key bindings. Its last line runs once sway takes clients, and lets root use its XWayland.
const swayConfig = `output * mode 1280x800
swaybg_command -
xwayland disable
%s
exec sh -c 'cd; test -z "$DISPLAY" || xhost +si:localuser:root; echo "$DISPLAY" > starting; mv starting started'
`

// A Sway is a headless sway for one test, with its own buses and HOME.
type Sway struct {
	// Env is that of a program started in its session.
	Env platform.Env
	// Process is the compositor.
	Process *os.Process
}

// StartSway starts a session with monitors of 1280 by 800, HEADLESS-1 and so on, and further lines of config.
func StartSway(t testing.TB, monitors int, config ...string) *Sway {
	t.Helper()
	const nobody = 65534
	theirs, ours := shortTempDir(t), shortTempDir(t)
	path := filepath.Join(theirs, "config")
	err := os.WriteFile(path, fmt.Appendf(nil, swayConfig, strings.Join(config, "\n")), 0o600)
	compositor := sessionCommand(platform.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + theirs, "XDG_RUNTIME_DIR=" + theirs,
		"WLR_BACKENDS=headless", "WLR_RENDERER=pixman", fmt.Sprint("WLR_HEADLESS_OUTPUTS=", monitors),
	}, "sway", "--config", path)
	uid := os.Geteuid()
	if uid == 0 { // sway refuses to run as root
		uid, compositor.SysProcAttr.Credential = nobody, &syscall.Credential{Uid: nobody, Gid: nobody}
		err = errors.Join(err, os.Chown(theirs, nobody, nobody), os.Chown(path, nobody, nobody))
	}
	if err != nil {
		t.Fatal(err)
	}
	startUntilCleanup(t, compositor)
	var display []byte
	Eventually(t, "sway has started", func() bool {
		display, err = os.ReadFile(filepath.Join(theirs, "started"))
		return err == nil
	})
	s := &Sway{Process: compositor.Process, Env: platform.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + ours, "XDG_RUNTIME_DIR=" + ours, "LANG=C.UTF-8", "XDG_SESSION_TYPE=wayland",
		"WAYLAND_DISPLAY=" + filepath.Join(theirs, "wayland-1"), fmt.Sprintf("SWAYSOCK=%s/sway-ipc.%d.%d.sock", theirs, uid, compositor.Process.Pid),
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(ours, "bus"), "GSETTINGS_BACKEND=memory", "GSK_RENDERER=cairo",
	}}
	if name := strings.TrimSpace(string(display)); name != "" {
		s.Env = s.Env.With("DISPLAY=" + name)
	}
	StartBus(t, s.Env, "org.a11y.Bus")
	return s
}

// Open connects to the session, and to one monitor of it unless that is empty.
func (s *Sway) Open(t testing.TB, monitor string) desktop.Desktop {
	t.Helper()
	return open(t, desktop.Options{Env: s.Env, Monitor: monitor})
}

// Start starts a program in the session, and ends it with the test. It does not wait for a window.
func (s *Sway) Start(t testing.TB, args ...string) *os.Process {
	t.Helper()
	command := sessionCommand(s.Env, args...)
	startUntilCleanup(t, command)
	return command.Process
}
