//go:build linux

package desktest

import (
	"bufio"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// jwmrc has no menu, tray or key bindings. The window manager runs its start-up command once it manages the screen.
const jwmrc = `<JWM>
  <StartupCommand>touch "$HOME/managed"</StartupCommand>
  <Desktops width="1" height="1"><Background type="solid">#606870</Background></Desktops>
  <FocusModel>click</FocusModel>
  <WindowStyle><Font>DejaVu Sans-10</Font><Width>1</Width><Corner>0</Corner></WindowStyle>
  <Mouse context="title" button="1">move</Mouse>
</JWM>`

// A VNC is a TigerVNC server for one test, with a display of its own of 1280 by 800. Its desktop is named "Far away".
type VNC struct {
	Address, Password string

	// env is that of the programs on the display, and home is RUN_TASK_HOME for the desktops that Open returns.
	env  platform.Env
	home string
}

// StartVNC serves a display with a window manager on a free port of loopback.
func StartVNC(t testing.TB) *VNC {
	t.Helper()
	dir, port := t.TempDir(), freePort(t)
	v := &VNC{Address: "127.0.0.1:" + port, Password: rand.Text()[:8], home: t.TempDir(), env: platform.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LANG=C.UTF-8",
		// No app may find or start a bus.
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1", "GTK_A11Y=none", "GSETTINGS_BACKEND=memory", "GSK_RENDERER=cairo",
	}}
	obscure := v.command("tigervncpasswd", "-f")
	obscure.Stdin = strings.NewReader(v.Password + "\n")
	obscured, err := obscure.Output()
	if err != nil {
		t.Fatalf("tigervncpasswd: %v", err)
	}
	ready, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer ready.Close()
	server := v.command("Xtigervnc", "-displayfd", "3", "-geometry", "1280x800", "-depth", "24", "-dpi", "96", "-desktop", "Far away",
		"-nolisten", "tcp", "-noreset", "-interface", "127.0.0.1", "-rfbport", port, "-UseBlacklist=0",
		"-SecurityTypes", "VncAuth", "-PasswordFile", File(t, "password", string(obscured)))
	server.ExtraFiles = []*os.File{theirs}
	startUntilCleanup(t, server)
	theirs.Close()
	display, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		t.Fatalf("Xtigervnc did not start: %v", err)
	}
	v.env = v.env.With("DISPLAY=:" + strings.TrimSpace(display))
	v.Start(t, "jwm", "-f", File(t, "jwmrc", jwmrc))
	awaitFile(t, filepath.Join(dir, "managed"))
	return v
}

// Open connects to the server. All the desktops of one server share a lock and notes.
func (v *VNC) Open(t testing.TB) desktop.Desktop {
	t.Helper()
	env := platform.Env(os.Environ()).With("RUN_TASK_HOME=" + v.home)
	return open(t, desktop.Options{VNC: v.Address, VNCPassword: v.Password, Env: env})
}

// Launcher starts apps on the server's display, as a person at the remote machine would.
func (v *VNC) Launcher(t testing.TB) platform.Launcher {
	t.Helper()
	return open(t, desktop.Options{Env: v.env})
}

// Start starts an app on the server's display, and ends it with the test. It does not wait for a window.
func (v *VNC) Start(t testing.TB, args ...string) {
	t.Helper()
	startUntilCleanup(t, v.command(args...))
}

// AwaitFocus waits until a window with these words in its title has the keyboard.
func (v *VNC) AwaitFocus(t testing.TB, title string) {
	t.Helper()
	Eventually(t, title+" has the keyboard", func() bool {
		focused, _ := v.command("xdotool", "getwindowfocus", "getwindowname").Output() // it fails while none has
		return strings.Contains(string(focused), title)
	})
}

// Run runs a tool such as xdotool on the server's display, and returns what it printed.
func (v *VNC) Run(t testing.TB, args ...string) string {
	t.Helper()
	return run(t, v.env, args...)
}

func (v *VNC) command(args ...string) *exec.Cmd { return sessionCommand(v.env, args...) }
