//go:build linux

package apps

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// launchVariable marks a launched program's descendants, even those that leave their parent.
const launchVariable = "RUN_TASK_LAUNCH"

// A Launcher is a [platform.Launcher].
type Launcher struct {
	Env platform.Env
	// Private is set on a desktop of our own, and Group is its process group. Where that is 0, programs outlive us.
	Private bool
	Group   int
}

// Start implements [platform.Launcher].
func (l *Launcher) Start(c platform.Command, output *os.File) (platform.Process, error) {
	if err := Check(c); err != nil {
		return nil, err
	}
	args, env := c.Args, l.Env.With(c.Env...)
	path, err := LookPath(args[0], env, c.Dir)
	if err != nil {
		return nil, err
	}
	p := &process{tag: launchVariable + "=" + rand.Text()}
	cmd := exec.Command(path, args[1:]...)
	if isChromium(path) {
		cmd.Args = slices.Insert(cmd.Args, 1, chromiumFlags(l.Private)...)
	}
	cmd.Dir, cmd.Env = c.Dir, env.With(p.tag, "ACCESSIBILITY_ENABLED=1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "NO_AT_BRIDGE")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: l.Group == 0, Setpgid: l.Group != 0, Pgid: l.Group}
	if output != nil {
		cmd.Stdout, cmd.Stderr = output, output
	}
	if err := cmd.Start(); err != nil {
		return nil, fault.New(fault.Usage, "cannot start %q: %w", args[0], err)
	}
	p.pid, p.Ending = cmd.Process.Pid, Await(cmd.Wait)
	return p, nil
}

// LookPath finds a program by the PATH of env. A relative path starts at from, unless that is empty.
func LookPath(program string, env platform.Env, from string) (string, error) {
	var candidates []string
	switch {
	case !strings.Contains(program, "/"):
		candidates = OnPath(program, env)
	case from == "" || filepath.IsAbs(program):
		candidates = []string{program}
	default:
		whole, _ := filepath.Abs(filepath.Join(from, program))
		candidates = []string{whole}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", ErrNoProgram(program)
}

type process struct {
	*Ending
	pid int
	tag string
}

func (p *process) Owns(pid int) bool {
	environ, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return strings.Contains(string(environ), p.tag+"\x00") || !p.IsOver() && slices.Contains(lineage(pid), p.pid)
}

func (p *process) Kill() {
	entries, _ := os.ReadDir("/proc")
	var family []int // in full before any ends, and its children lose their lineage
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && p.Owns(pid) {
			family = append(family, pid)
		}
	}
	for _, pid := range family {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

// Program returns the name that a process was started by, or "".
func Program(pid int) string {
	commandLine, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	path, _, _ := strings.Cut(string(commandLine), "\x00")
	path, _, _ = strings.Cut(path, " -") // Chromium rewrites its arguments as one
	return path[strings.LastIndex(path, "/")+1:]
}

// Ancestors returns the processes that started this one, such as its shell and its terminal.
func Ancestors() map[int]bool {
	ancestors := map[int]bool{}
	for _, pid := range lineage(os.Getppid()) {
		ancestors[pid] = true
	}
	return ancestors
}

// lineage returns pid, its parent, and so on.
func lineage(pid int) (pids []int) {
	for pid > 1 {
		pids = append(pids, pid)
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		// The name before the state and the parent may hold anything, but ends at the last parenthesis.
		fields := strings.Fields(string(stat)[strings.LastIndex(string(stat), ")")+1:])
		if len(fields) < 2 {
			break
		}
		pid, _ = strconv.Atoi(fields[1])
	}
	return pids
}
