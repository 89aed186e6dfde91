//go:build linux

package desktest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/platform"
)

// busConfig lets the session bus start the services in its own folder, and nothing else that the machine has.
const busConfig = `<busconfig><type>session</type><listen>unix:path=%[1]s/bus</listen><servicedir>%[1]s/services</servicedir>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// StartBus starts the session bus of env, in its runtime folder. It can start the named services of the machine, and no others.
func StartBus(t testing.TB, env platform.Env, services ...string) *dbus.Conn {
	t.Helper()
	dir := env.Get("XDG_RUNTIME_DIR")
	err := os.Mkdir(filepath.Join(dir, "services"), 0o700)
	for _, service := range services {
		err = errors.Join(err, os.Symlink("/usr/share/dbus-1/services/"+service+".service", filepath.Join(dir, "services", service+".service")))
	}
	if err != nil {
		t.Fatal(err)
	}
	startUntilCleanup(t, sessionCommand(env, "dbus-daemon", "--nofork", "--nosyslog", "--config-file", File(t, "bus.conf", fmt.Sprintf(busConfig, dir))))
	var bus *dbus.Conn
	Eventually(t, "the session bus has started", func() bool {
		bus, err = dbus.Connect("unix:path=" + filepath.Join(dir, "bus"))
		return err == nil
	})
	t.Cleanup(func() { bus.Close() })
	return bus
}

// shortTempDir leaves room for sockets, whose paths end at 107 bytes.
func shortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "run-task-session-") //nolint:usetesting // t.TempDir is too long, and closed to sway's user
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

func awaitFile(t testing.TB, path string) {
	t.Helper()
	Eventually(t, path+" is there", func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func sessionCommand(env platform.Env, args ...string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Env, command.SysProcAttr = env, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	return command
}

// startUntilCleanup ends the command's own process group gently, so that an X server removes its socket.
func startUntilCleanup(t testing.TB, command *exec.Cmd) {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		signal := func(s syscall.Signal) { _ = syscall.Kill(-command.Process.Pid, s) }
		signal(syscall.SIGTERM)
		defer time.AfterFunc(2*time.Second, func() { signal(syscall.SIGKILL) }).Stop()
		_ = command.Wait()
		signal(syscall.SIGKILL) // what it leaves behind, as sway does an XWayland that is just starting
	})
}
