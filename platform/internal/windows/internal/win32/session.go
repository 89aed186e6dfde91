//go:build windows

package win32

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	closeDesktop             = user32.NewProc("CloseDesktop")
	getProcessWindowStation  = user32.NewProc("GetProcessWindowStation")
	getThreadDesktop         = user32.NewProc("GetThreadDesktop")
	getUserObjectInformation = user32.NewProc("GetUserObjectInformationW")
	openInputDesktop         = user32.NewProc("OpenInputDesktop")
	querySessionInformation  = wtsapi32.NewProc("WTSQuerySessionInformationW")
)

// Session returns the number of our logon session. That of services is 0.
func Session() (id uint32) {
	_ = windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &id)
	return id
}

// HasScreen is false for a service, and for a login over SSH.
func HasScreen() bool {
	station, _, _ := getProcessWindowStation.Call()
	return Session() != 0 && strings.EqualFold(nameOf(station), "WinSta0")
}

// IsLocked is true while input would not reach our desktop: behind the lock screen or a
// prompt of User Account Control, and in a remote session that nobody is connected to.
func IsLocked() bool {
	const readObjects = 1
	input, _, _ := openInputDesktop.Call(0, 0, readObjects)
	if input == 0 {
		return true
	}
	defer closeDesktop.Call(input) //nolint:errcheck // it is open
	ours, _, _ := getThreadDesktop.Call(uintptr(windows.GetCurrentThreadId()))
	return nameOf(input) != nameOf(ours) || isSessionLocked()
}

// isSessionLocked also knows of the picture before the password's box, which shows on the ordinary desktop.
func isSessionLocked() bool {
	const currentSession, sessionInfoEx, locked = 0xffffffff, 25, 0
	var info *struct { // the start of WTSINFOEXW
		level, _, id, state, flags uint32
	}
	var size uint32
	if succeeded(querySessionInformation.Call(0, currentSession, sessionInfoEx, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size)))) != nil {
		return false
	}
	defer windows.WTSFreeMemory(uintptr(unsafe.Pointer(info)))
	return info.level == 1 && (info.flags == locked || info.state == windows.WTSDisconnected)
}

func nameOf(object uintptr) string {
	const objectName = 2
	var name [128]uint16
	_, _, _ = getUserObjectInformation.Call(object, objectName, uintptr(unsafe.Pointer(&name)), unsafe.Sizeof(name), 0)
	return windows.UTF16ToString(name[:])
}
