//go:build windows

package win32

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	queryJobInformation = kernel32.NewProc("QueryInformationJobObject")
	setJobInformation   = kernel32.NewProc("SetInformationJobObject")
	ntResumeProcess     = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
)

// inspect asks about a process, and gives the zero value for one that is gone or out of reach.
func inspect[T any](pid int, ask func(windows.Handle) T) (answer T) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return answer
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it is open
	return ask(process)
}

// ProgramName returns the name of a program's file, without its folder and its extension.
func ProgramName(path string) string {
	_, name := filepath.Split(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Program returns the name of a process's program, or "".
func Program(pid int) string {
	name := inspect(pid, func(process windows.Handle) string {
		var path [4 * windows.MAX_PATH]uint16
		size := uint32(len(path))
		_ = windows.QueryFullProcessImageName(process, 0, &path[0], &size)
		return windows.UTF16ToString(path[:])
	})
	if name == "" { // it is the system's, or another user's
		entry := processes()[pid]
		name = windows.UTF16ToString(entry.ExeFile[:])
	}
	return ProgramName(name)
}

func processes() map[int]windows.ProcessEntry32 {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(snapshot) //nolint:errcheck // it is open
	all, entry := map[int]windows.ProcessEntry32{}, windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		all[int(entry.ProcessID)] = entry
	}
	return all
}

// Birth returns when a process began, in nanoseconds since 1970, or 0.
func Birth(pid int) int64 {
	return inspect(pid, func(process windows.Handle) int64 {
		var created, other windows.Filetime
		if windows.GetProcessTimes(process, &created, &other, &other, &other) != nil {
			return 0
		}
		return created.Nanoseconds()
	})
}

// Ancestors returns the processes that started this one, nearest first.
func Ancestors() (pids []int) {
	all, child := processes(), int(windows.GetCurrentProcessId())
	for range all {
		parent := int(all[child].ParentProcessID)
		if born := Birth(parent); born == 0 || born > Birth(child) { // it has ended, and its id may be another's
			break
		}
		pids, child = append(pids, parent), parent
	}
	return pids
}

// Integrity returns how far the system trusts a process. One that we may not ask is trusted most.
func Integrity(pid int) uint32 {
	level := inspect(pid, func(process windows.Handle) uint32 {
		var token windows.Token
		if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
			return 0
		}
		defer token.Close()
		label := new(struct {
			windows.Tokenmandatorylabel
			_ [128]byte // for the SID that it points to
		})
		var size uint32
		if windows.GetTokenInformation(token, windows.TokenIntegrityLevel, (*byte)(unsafe.Pointer(label)), uint32(unsafe.Sizeof(*label)), &size) != nil {
			return 0
		}
		return label.Label.Sid.SubAuthority(0)
	})
	if level == 0 {
		return math.MaxUint32
	}
	return level
}

// IsInJob reports whether a process is among the first thousand of a job.
func IsInJob(pid int, job windows.Handle) bool {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		_, listed uint32
		pids      [1000]uintptr
	}
	_, _, _ = queryJobInformation.Call(uintptr(job), windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(&list)), unsafe.Sizeof(list), 0)
	return slices.Contains(list.pids[:min(int(list.listed), len(list.pids))], uintptr(pid))
}

// Resume starts a process that was created suspended. Package exec does not keep the handle of its thread.
func Resume(process windows.Handle) error {
	if status, _, _ := ntResumeProcess.Call(uintptr(process)); int32(status) < 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// LimitJob replaces a job's JOB_OBJECT_LIMIT_ bits.
func LimitJob(job windows.Handle, limits uint32) error {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = limits
	return succeeded(setJobInformation.Call(uintptr(job), windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info)))
}
