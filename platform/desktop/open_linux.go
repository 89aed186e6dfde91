package desktop

import (
	"context"
	"time"

	"github.com/runtask/runtask/platform/internal/wayland"
	"github.com/runtask/runtask/platform/internal/x11"
)

func lease(address string, life time.Duration) error { return x11.Lease(address, life) }

func open(ctx context.Context, options Options) (Desktop, error) {
	config := x11.Config{Env: options.Env, Monitor: options.Monitor, KeyDelay: options.KeyDelay}
	var d *x11.Desktop
	var err error
	switch {
	case options.Address != "":
		d, err = x11.Rejoin(ctx, config, options.Address)
	case options.Private:
		d, err = x11.OpenPrivate(ctx, config, options.Size)
	case options.Env.Get("WAYLAND_DISPLAY") != "" || options.Env.Get("XDG_SESSION_TYPE") == "wayland":
		// DISPLAY is then XWayland, through which we would see some windows and type into others.
		return wayland.Open(ctx, wayland.Config(config))
	default:
		d, err = x11.Open(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}
