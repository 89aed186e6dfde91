package desktop

import (
	"context"
	"image"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/vnc"
)

// openVNC has no use for aliases, since nothing can be launched there.
func openVNC(ctx context.Context, options Options) (Desktop, error) {
	if options.Private || options.Address != "" || options.Size != (image.Point{}) || options.Monitor != "" {
		return nil, fault.New(fault.Usage, "a VNC desktop cannot be private, have a size, or keep to a monitor")
	}
	d, err := vnc.Open(ctx, vnc.Config{Address: options.VNC, Password: options.VNCPassword, Env: options.Env, KeyDelay: options.KeyDelay})
	if err != nil {
		return nil, err
	}
	return d, nil
}
