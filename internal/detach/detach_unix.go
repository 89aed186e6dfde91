//go:build unix

package detach

import "syscall"

// Attributes give a process a session of its own, which the end of our terminal does not reach.
func Attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
