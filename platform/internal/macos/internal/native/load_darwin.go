package native

import (
	"sync"

	"golang.org/x/sys/unix"
)

// Load returns the real Mac. It is the same one each time, since libraries and callbacks last as long as the process.
func Load() (*Mac, error) { return load() }

var load = sync.OnceValues(func() (*Mac, error) {
	find, err := openLibraries(
		"/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation",
		"/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics",
		"/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices",
		"/usr/lib/libobjc.A.dylib",
		"/usr/lib/libSystem.B.dylib",
	)
	if err != nil {
		return nil, err
	}
	m, err := bind(find)
	if err != nil {
		return nil, err
	}
	m.Processes, m.Kill = processes, func(pid int) { _ = unix.Kill(pid, unix.SIGKILL) }
	return m, nil
})

func processes() (all []Process) {
	listed, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // with no list, no process is taken for ours
	for _, p := range listed {
		all = append(all, Process{PID: int(p.Proc.P_pid), Parent: int(p.Eproc.Ppid), Started: p.Proc.P_starttime.Nano() / 1000})
	}
	return all
}
