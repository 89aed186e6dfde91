//go:build windows

package launch

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// A packaged app, such as Calculator, has no shortcut and no program that can be run. The shell knows it by an id.
const (
	appsFolder     = "shell:AppsFolder"
	packagedPrefix = appsFolder + `\`
	mostPackaged   = 5000
)

var createItem = windows.NewLazySystemDLL("shell32.dll").NewProc("SHCreateItemFromParsingName")

// A shell makes the objects of the Windows shell. The caller releases each.
type shell struct {
	open      func(name string) *com.Object
	activator func() (*com.Object, error)
}

func (shell) Close() {}

func openItem(name string) (item *com.Object) {
	_, _, _ = createItem.Call(uintptr(unsafe.Pointer(win32.UTF16(name))), 0, uintptr(unsafe.Pointer(com.GUID(abi.ShellItem))), uintptr(unsafe.Pointer(&item)))
	return item
}

func newActivator() (*com.Object, error) { return com.Create(abi.ActivationClass, abi.Activation) }

func nameOf(item *com.Object, form uintptr) string {
	var name *uint16
	_ = item.Call(abi.ItemName, form, uintptr(unsafe.Pointer(&name)))
	defer windows.CoTaskMemFree(unsafe.Pointer(name))
	return windows.UTF16PtrToString(name)
}

func (s shell) packagedApps() (found []apps.Installed, _ error) {
	folder := s.open(appsFolder)
	defer folder.Release()
	items := folder.Get(abi.ItemBind, 0, uintptr(unsafe.Pointer(com.GUID(abi.ItemsOfFolder))), uintptr(unsafe.Pointer(com.GUID(abi.ShellItems))))
	defer items.Release()
	for range mostPackaged {
		var item *com.Object
		if _ = items.Call(abi.ItemsNext, 1, uintptr(unsafe.Pointer(&item)), 0); item == nil {
			break
		}
		id := nameOf(item, abi.NameInFolder) // such as Microsoft.WindowsCalculator_8wekyb3d8bbwe!App
		if family, _, isPackaged := strings.Cut(id, "!"); isPackaged && !isDistribution(family) {
			name, _, _ := strings.Cut(family, "_")
			found = append(found, newApp(nameOf(item, abi.NameShown), id, name[strings.LastIndex(name, ".")+1:], []string{packagedPrefix + id}))
		}
		item.Release()
	}
	return found, nil
}

// isDistribution is true of the packages that open a console: Linux, Python and the like.
func isDistribution(family string) bool {
	family = strings.ToLower(family)
	return slices.ContainsFunc(strings.Fields("wsl linux ubuntu debian suse python powershell terminal"), func(word string) bool { return strings.Contains(family, word) })
}

func (l *Launcher) activate(id string, args []string) (platform.Process, error) {
	began := time.Now()
	pid, err := com.Do(context.Background(), l.shell, activation, shellDeadline, func(s shell) (pid uint32, _ error) {
		const noErrorDialog = 2
		activator, err := s.activator()
		if err != nil {
			return 0, err
		}
		defer activator.Release()
		err = activator.Call(abi.ActivateApp, uintptr(unsafe.Pointer(win32.UTF16(id))), uintptr(unsafe.Pointer(win32.UTF16(windows.ComposeCommandLine(args)))),
			noErrorDialog, uintptr(unsafe.Pointer(&pid)))
		return pid, err
	})
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot start %q: %w", id, err)
	}
	process, err := os.FindProcess(int(pid))
	if isOurs := err == nil && win32.Birth(int(pid)) >= began.UnixNano(); !isOurs { // it was running already, or has handed over
		return &packaged{Ending: apps.Await(func() error { return nil })}, nil
	}
	return &packaged{process: process, Ending: apps.Await(func() error {
		const exception = 1 << 31 // a lesser code is how the system ends an app that was closed
		if state, err := process.Wait(); err == nil && uint32(state.ExitCode()) >= exception {
			return &exec.ExitError{ProcessState: state}
		}
		return nil
	})}, nil
}

// A packaged is a [platform.Process] that the system has started, and keeps in a job of its own.
type packaged struct {
	*apps.Ending
	process *os.Process // nil if none was started
}

func (p *packaged) Owns(pid int) bool { return !p.IsOver() && p.process != nil && p.process.Pid == pid }

func (p *packaged) Kill() {
	if p.process != nil {
		_ = p.process.Kill()
	}
}
