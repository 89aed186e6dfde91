package desktop

import (
	"context"

	"github.com/runtask/runtask/platform/internal/macos"
)

func openOwn(ctx context.Context, options Options) (Desktop, error) {
	d, err := macos.Open(ctx, macos.Config{Env: options.Env, Monitor: options.Monitor, KeyDelay: options.KeyDelay})
	if err != nil {
		return nil, err
	}
	return d, nil
}
