//go:build windows

package launch

import (
	"cmp"
	"os/exec"
	"runtime"

	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// A family is a [platform.Process] with all that it starts, which a job holds even after their parent has gone.
type family struct {
	*apps.Ending
	job windows.Handle
	// isTied is set while the family ends with us.
	isTied bool
}

// startFamily starts a suspended command, which is in its job before it can start another.
func startFamily(cmd *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job: job, isTied: true}
	runtime.AddCleanup(f, func(job windows.Handle) { _ = windows.CloseHandle(job) }, job) // Kill may outlast the launcher
	if err := win32.LimitJob(job, mayLeave|windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f.Ending = apps.Await(cmd.Wait)
	var joinErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		if joinErr = windows.AssignProcessToJobObject(job, windows.Handle(process)); joinErr == nil {
			joinErr = win32.Resume(windows.Handle(process))
		}
	})
	if err = cmp.Or(err, joinErr); err != nil {
		_ = cmd.Process.Kill()
		return nil, err
	}
	return f, nil
}

// mayLeave is for a child that asks to be in no job, such as an updater, which could otherwise not be started at all.
const mayLeave = windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK

func (f *family) untie() { f.isTied = win32.LimitJob(f.job, mayLeave) != nil }

func (f *family) Owns(pid int) bool {
	defer runtime.KeepAlive(f)
	return win32.IsInJob(pid, f.job)
}

func (f *family) Kill() {
	defer runtime.KeepAlive(f)
	_ = windows.TerminateJobObject(f.job, 1)
}
