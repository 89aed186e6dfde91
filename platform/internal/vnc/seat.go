package vnc

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/seat"
)

// openSeat goes by the address that answered, so that a server's names all lead to one seat.
func openSeat(homeDir string, server net.Addr) (*seat.Seat, error) {
	name := server.String()
	if at, err := netip.ParseAddrPort(name); err == nil && (at.Addr() == netip.IPv6Loopback() || at.Addr().String() == "127.0.0.1") {
		name = fmt.Sprint("localhost:", at.Port())
	}
	return seat.Open(filepath.Join(homeDir, "vnc", fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))), seat.Unattended{})
}

// Hold implements [platform.Seat]. Only Stop ends the context as cancelled: there is no Esc to watch.
func (d *Desktop) Hold(ctx context.Context, holder string) (context.Context, platform.Hold, error) {
	ctx, hold, err := d.seat.Hold(ctx, holder)
	if err == nil {
		d.claimPointer(d.link.Load())
	}
	return ctx, hold, err
}
