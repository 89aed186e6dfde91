package ram

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Bytes returns the machine's memory, or its container's share.
func Bytes() uint64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	total := uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // it is narrower on 32-bit systems
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max")
	if share, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return min(total, share)
	}
	return total
}
