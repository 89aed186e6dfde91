package desktop

import (
	"context"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/x11"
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
	case options.Env.Get("XDG_SESSION_TYPE") == "wayland":
		// Through XWayland we would see some windows and type into others.
		err = fault.New(fault.Desktop, "no desktop: this is a Wayland session, and only X11 is supported").
			WithHint("add --headless to use a private desktop, or log in to an X11 session")
	default:
		d, err = x11.Open(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}
