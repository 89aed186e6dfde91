//go:build !linux

package desktop

import (
	"context"
	"runtime"

	"github.com/runtask/runtask/fault"
)

func open(context.Context, Options) (Desktop, error) {
	return nil, fault.New(fault.Desktop, "no desktop: %s is not supported, only Linux with X11", runtime.GOOS)
}
