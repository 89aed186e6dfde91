package macos

import (
	"context"
	"os/user"
	"path/filepath"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// Open connects to the desktop of the user that the process runs as.
func Open(ctx context.Context, config Config) (*Desktop, error) {
	mac, err := native.Load()
	if err != nil {
		return nil, fault.New(fault.Desktop, "no desktop: this version of macOS cannot be driven: %w", err).WithHint("drive its Screen Sharing with --vnc")
	}
	me, err := user.Current() // and not HOME or TMPDIR, in which two runs on one desktop may differ
	if err != nil {
		return nil, fault.New(fault.Desktop, "no desktop: the user is unknown: %w", err)
	}
	return open(ctx, mac, filepath.Join(me.HomeDir, "Library", "Caches", "run-task", "seat"), config)
}
