//go:build windows

// Package launch is the [platform.Launcher] of Windows: the Start menu's apps, and programs in job objects.
package launch

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
)

// A Launcher is a [platform.Launcher].
//
// A program ends with us, however we end, until it has shown a window: nobody could see it to close it. From then on
// it may hold the person's work, and outlives us.
type Launcher struct {
	env   platform.Env
	shell *com.Apartment[shell]

	mu       sync.Mutex
	families []*family
}

// New returns a launcher whose programs get env.
func New(env platform.Env) *Launcher {
	return &Launcher{env: env, shell: com.NewApartment(func() (shell, error) { return shell{openItem, newActivator}, nil })}
}

// Start implements [platform.Launcher].
func (l *Launcher) Start(c platform.Command, output *os.File) (platform.Process, error) {
	if err := apps.Check(c); err != nil {
		return nil, err
	}
	name, env := c.Args[0], l.env.With(c.Env...)
	if id, isPackaged := strings.CutPrefix(name, packagedPrefix); isPackaged {
		return l.activate(id, c.Args[1:])
	}
	path, err := lookPath(name, env, c.Dir)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, c.Args[1:]...)
	if isChromium(path) {
		cmd.Args = slices.Insert(cmd.Args, 1, "--force-renderer-accessibility")
	}
	// Without our console, it does not hear Ctrl+C, or end when the terminal is closed.
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, env, &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if output != nil {
		cmd.Stdout, cmd.Stderr = output, output
	}
	f, err := startFamily(cmd)
	if errors.Is(err, windows.ERROR_ELEVATION_REQUIRED) {
		return nil, fault.New(fault.Usage, "cannot start %q: it runs only as administrator", name).WithHint("start run-task as administrator too")
	} else if err != nil {
		return nil, fault.New(fault.Usage, "cannot start %q: %w", name, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.families = append(l.families, f)
	return f, nil
}

// Saw tells the launcher which windows there are.
func (l *Launcher) Saw(shown []platform.Window) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.families {
		if f.isTied && slices.ContainsFunc(shown, func(w platform.Window) bool { return f.Owns(w.PID) }) {
			f.untie()
		}
	}
}

// Close ends the programs that have shown no window.
func (l *Launcher) Close() {
	l.shell.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.families {
		if f.isTied {
			f.Kill()
		}
	}
	l.families = nil
}

// lookPath finds only real programs, since a batch file's arguments go through a shell.
func lookPath(program string, env platform.Env, from string) (string, error) {
	file := program
	if extension := strings.ToLower(filepath.Ext(file)); extension == ".bat" || extension == ".cmd" {
		return "", fault.New(fault.Usage, "cannot start %q: a batch file needs a shell", program).WithHint("start it as: cmd /c %s", program)
	} else if extension != ".exe" && extension != ".com" {
		file += ".exe"
	}
	var candidates []string
	switch {
	case filepath.Base(file) == file:
		candidates = append(apps.OnPath(file, env), registered(registry.CURRENT_USER, file), registered(registry.LOCAL_MACHINE, file))
	case filepath.IsAbs(file) || os.IsPathSeparator(file[0]):
		candidates = []string{file}
	default:
		candidates = []string{filepath.Join(from, file)}
	}
	for _, candidate := range candidates {
		if info, err := os.Lstat(candidate); err == nil && !info.IsDir() { // a packaged app's alias cannot be followed
			return filepath.Abs(candidate)
		}
	}
	return "", apps.ErrNoProgram(program)
}

// registered returns where an installer has said that a program is, as those of Office and the browsers do.
func registered(root registry.Key, file string) string {
	key, err := registry.OpenKey(root, `Software\Microsoft\Windows\CurrentVersion\App Paths\`+file, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	path, _, _ := key.GetStringValue("")
	if path, _ = registry.ExpandString(strings.Trim(path, `"`)); !strings.EqualFold(filepath.Ext(path), ".exe") {
		return ""
	}
	return path
}

// isChromium knows browsers and Electron apps by a file that they all ship, beside the program or in a folder for its version.
func isChromium(path string) bool {
	dir := filepath.Dir(path)
	homes := []string{dir}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := strings.TrimPrefix(entry.Name(), "app-"); entry.IsDir() && name != "" && '0' <= name[0] && name[0] <= '9' {
			homes = append(homes, filepath.Join(dir, entry.Name()))
		}
	}
	return slices.ContainsFunc(homes, func(home string) bool {
		return exists(filepath.Join(home, "chrome_100_percent.pak")) || exists(filepath.Join(home, "msedge_100_percent.pak"))
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
