//go:build linux

package x11

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
)

// The supervisor is a shell script, so that a program that embeds us need not be able to start itself again.
//
//go:embed supervisor.sh
var supervisorScript string

// A session is the folder and the processes of a private desktop, and the supervisor that removes them.
type session struct {
	dir        string
	env        platform.Env
	group      int // the process group of all that runs on the desktop
	supervisor *exec.Cmd
	lifeline   io.WriteCloser
}

func newSession() (*session, error) {
	dir, err := os.MkdirTemp(shortTempDir(), "run-task-desktop-")
	if err != nil {
		return nil, err
	}
	s := &session{dir: dir, supervisor: exec.Command("/bin/sh", "-c", supervisorScript, "run-task-supervisor", dir)}
	s.supervisor.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // beyond the reach of whatever ends us
	s.supervisor.Env = []string{"PATH=" + os.Getenv("PATH") + ":/usr/bin:/bin"}
	if s.lifeline, err = s.supervisor.StdinPipe(); err == nil {
		err = s.supervisor.Start()
	}
	if err != nil {
		_ = os.Remove(dir)
		return nil, err
	}
	return s, nil
}

// shortTempDir leaves room for the sockets inside, whose paths end at 107 bytes.
func shortTempDir() string {
	if dir := os.TempDir(); len(dir) <= 20 {
		return dir
	}
	return "/tmp"
}

// start runs a daemon. The first one founds the process group.
func (s *session) start(descriptor3 *os.File, args ...string) error {
	log, err := os.OpenFile(s.logPath(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	daemon := exec.Command(args[0], args[1:]...)
	daemon.Env, daemon.Dir, daemon.Stdout, daemon.Stderr = s.env, s.dir, log, log
	daemon.ExtraFiles = []*os.File{descriptor3}
	daemon.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: s.group}
	if err := daemon.Start(); err != nil {
		return err
	}
	go func() { _ = daemon.Wait() }()
	if s.group == 0 {
		s.group = daemon.Process.Pid
		s.entrust(strconv.Itoa(s.group))
	}
	return nil
}

// entrust tells the supervisor of the group, and then of the display's socket.
func (s *session) entrust(line string) { fmt.Fprintln(s.lifeline, line) }

// leave removes the desktop, unless its lease keeps it.
func (s *session) leave() error {
	if s.supervisor == nil { // it was rejoined
		return nil
	}
	s.lifeline.Close()
	if isLeased(s.dir) {
		go func() { _ = s.supervisor.Wait() }()
		return nil
	}
	if err := s.supervisor.Wait(); err != nil {
		return fmt.Errorf("remove the private desktop in %s: %w", s.dir, err)
	}
	return nil
}

func (s *session) logPath() string      { return filepath.Join(s.dir, "log") }
func (s *session) lastOutput() []string { return excerpt.LastLines(s.logPath()) }
