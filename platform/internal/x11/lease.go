//go:build linux

package x11

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/platform/internal/apps"
)

// Files in a private desktop's folder.
const (
	// entranceFile has the variables that lead to the desktop, for as long as it can be rejoined.
	entranceFile = "entrance"
	// leaseFile has the seconds that the supervisor is to wait, and a stamp by which it sees a renewal.
	leaseFile = "lease"
)

// Address names a private desktop for [Lease] and [Rejoin]. It is empty for any other.
func (d *Desktop) Address() string {
	if d.private == nil {
		return ""
	}
	return d.private.dir
}

// Lease lets a private desktop stand for so long after this call, or after its first owner has left, whichever is later.
// With no time, it ends the lease.
func Lease(address string, life time.Duration) error {
	if _, err := entranceOf(address); err != nil {
		return err
	}
	return home.Replace(filepath.Join(address, leaseFile), fmt.Appendln(nil, int64(life.Round(time.Second).Seconds()), time.Now().UnixNano()))
}

func isLeased(address string) bool {
	lease, err := os.ReadFile(filepath.Join(address, leaseFile))
	return err == nil && !strings.HasPrefix(string(lease), "0 ")
}

// Rejoin connects to a private desktop that stands by its lease. The caller must go on renewing that.
func Rejoin(ctx context.Context, config Config, address string) (*Desktop, error) {
	entrance, err := entranceOf(address)
	if err != nil {
		return nil, err
	}
	config.Env = privateEnv(config.Env, address).With(entrance...)
	d, err := Open(ctx, config)
	if err != nil {
		return nil, err
	}
	// Its process group is in another session, and cannot be joined. The supervisor knows new apps by their environment.
	d.private, d.Launcher = &session{dir: address}, &apps.Launcher{Env: config.Env, Private: true}
	return d, nil
}

func (s *session) publishEntrance() error {
	lines := "DISPLAY=" + s.env.Get("DISPLAY") + "\nDBUS_SESSION_BUS_ADDRESS=" + s.env.Get("DBUS_SESSION_BUS_ADDRESS")
	return os.WriteFile(filepath.Join(s.dir, entranceFile), []byte(lines), 0o600)
}

func entranceOf(address string) ([]string, error) {
	lines, err := os.ReadFile(filepath.Join(address, entranceFile))
	if err != nil || !filepath.IsAbs(address) {
		return nil, fault.New(fault.Desktop, "the private desktop in %s is gone", address)
	}
	return strings.Split(string(lines), "\n"), nil
}
