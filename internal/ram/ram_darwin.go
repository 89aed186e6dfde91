package ram

import "golang.org/x/sys/unix"

// Bytes returns the machine's memory.
func Bytes() uint64 {
	total, _ := unix.SysctlUint64("hw.memsize") // with 0, the person names the model
	return total
}
