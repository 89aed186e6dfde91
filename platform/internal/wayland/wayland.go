//go:build linux

// Package wayland is the desktop of a Wayland session, with AT-SPI for its tree.
//
// [Open] drives sway through the protocols of wlroots, and other desktops through their portals.
// Most programs let package desktop choose.
package wayland

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlroots"
)

// Config says which session to drive, and how.
type Config struct {
	// Env names the compositor and its buses, and is given to launched apps.
	Env platform.Env
	// Monitor is a monitor's name or its number from 1. Empty means all of them.
	Monitor string
	// KeyDelay is a pause after each typed character, for apps that drop keys.
	KeyDelay time.Duration
}

// A Desktop is a [platform.Desktop] in a Wayland session. Package desktop says what its further methods do.
type Desktop interface {
	platform.Desktop
	Name() string
	Env() platform.Env
	Address() string
	CheckAccessibility(ctx context.Context) error
	CheckInput(ctx context.Context) error
}

// Open connects to the session that config.Env names.
func Open(ctx context.Context, config Config) (Desktop, error) {
	display := cmp.Or(config.Env.Get("WAYLAND_DISPLAY"), "wayland-0")
	socket := display
	if !filepath.IsAbs(display) {
		socket = filepath.Join("/", config.Env.Get("XDG_RUNTIME_DIR"), display)
	}
	conn, err := wire.Dial(ctx, socket)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), fault.New(fault.Desktop, "no desktop: cannot open Wayland display %q: %w", display, err).
			WithHint("add --headless to use a private desktop; for the X11 display in DISPLAY, unset WAYLAND_DISPLAY and XDG_SESSION_TYPE"))
	}
	var d Desktop
	if wlr.Offered(conn) {
		d, err = wlroots.Open(ctx, conn, socket, wlroots.Config(config))
	} else {
		d, err = portal.Open(ctx, conn, socket, portal.Config(config))
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}
