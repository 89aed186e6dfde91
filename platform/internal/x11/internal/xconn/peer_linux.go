package xconn

import (
	"net"

	"golang.org/x/sys/unix"
)

// SharesMemory reports whether the server runs beside us. Across a network or
// a container's edge, the id of our shared memory would name someone else's.
func (c *Conn) SharesMemory() (near bool) {
	socket, ok := c.socket.(*net.UnixConn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		near = err == nil && peer.Pid != 0
	})
	return near
}
