package desktop

import (
	"context"

	"github.com/runtask/runtask/platform/internal/windows"
)

func openOwn(ctx context.Context, options Options) (Desktop, error) {
	d, err := windows.Open(ctx, windows.Config{Env: options.Env, Monitor: options.Monitor, KeyDelay: options.KeyDelay})
	if err != nil {
		return nil, err
	}
	return d, nil
}
