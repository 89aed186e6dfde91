//go:build unix

package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// An Executable is the path of a process's program. It is empty if that is unknown.
type Executable string

// ExecutableOf returns what a process runs.
func ExecutableOf(mac *native.Mac, pid int) Executable {
	const pathInfoMaxSize = 4096
	path := make([]byte, pathInfoMaxSize)
	length := mac.ProcPIDPath(int32(pid), &path[0], pathInfoMaxSize)
	return Executable(path[:min(max(length, 0), pathInfoMaxSize)])
}

// Program is the file's name.
func (e Executable) Program() string { return string(e[strings.LastIndex(string(e), "/")+1:]) }

// Bundle is the app that it is the program of, or "".
func (e Executable) Bundle() string {
	if dir, ok := strings.CutSuffix(filepath.Dir(string(e)), "/Contents/MacOS"); ok && filepath.Ext(dir) == ".app" {
		return dir
	}
	return ""
}

// App is that app's name, which is the same in every language, or "".
func (e Executable) App() string {
	if e.Bundle() == "" {
		return ""
	}
	return nameOf(e.Bundle())
}

func nameOf(bundle string) string { return strings.TrimSuffix(filepath.Base(bundle), ".app") }

// IsChromium knows browsers and Electron apps by a file that they all ship.
func (e Executable) IsChromium() bool { return e.Bundle() != "" && isChromium(e.Bundle()) }

func isChromium(bundle string) bool {
	dir := filepath.Join(bundle, "Contents", "Frameworks")
	frameworks, _ := os.ReadDir(dir)
	return slices.ContainsFunc(frameworks, func(framework os.DirEntry) bool {
		_, err := os.Stat(filepath.Join(dir, framework.Name(), "Resources", "chrome_100_percent.pak"))
		return err == nil
	})
}

// Hosts returns the processes that started this one, such as its shell and its terminal.
// The last is the one that the system holds responsible for it, whose permissions it has.
func Hosts(mac *native.Mac) []int {
	hosts := lineage(mac.Processes(), os.Getppid())
	if mac.ResponsiblePID != nil { // which knows the terminal even of a shell that has left it
		if responsible := int(mac.ResponsiblePID(int32(os.Getpid()))); responsible > 1 {
			hosts = append(hosts, responsible)
		}
	}
	return hosts
}

// lineage returns pid, its parent, and so on, short of launchd.
func lineage(all []native.Process, pid int) (pids []int) {
	for pid > 1 && !slices.Contains(pids, pid) {
		i := slices.IndexFunc(all, func(p native.Process) bool { return p.PID == pid })
		if i < 0 {
			break
		}
		pids, pid = append(pids, pid), all[i].Parent
	}
	return pids
}
