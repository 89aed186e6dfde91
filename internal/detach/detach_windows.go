package detach

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Attributes give a process a console that nobody sees, or each of its children would open one. They also
// take it out of our job, if that may be done, since whoever made the job ends it when we end.
func Attributes() *syscall.SysProcAttr {
	flags := uint32(windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP)
	if mayLeaveJob() {
		flags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
	return &syscall.SysProcAttr{CreationFlags: flags}
}

func mayLeaveJob() bool {
	var job windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("QueryInformationJobObject")
	_, _, _ = query.Call(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&job)), unsafe.Sizeof(job), 0)
	return job.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}
