package atspi

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/platform/internal/atspi/internal/line"
)

func dialBus(ctx context.Context, address string) (*dbus.Conn, error) {
	socket, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	conn, err := dbus.NewConn(newBufferedSocket(socket))
	if err == nil {
		err = conn.Auth(nil)
	}
	if err == nil {
		err = conn.Hello()
	}
	if err != nil {
		socket.Close()
		return nil, err
	}
	return conn, nil
}

func dialLine(ctx context.Context, address string) (*line.Conn, error) {
	socket, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { socket.Close() })()
	return line.Open(socket)
}

// dial connects to a local address only, since an app chooses what it offers us.
func dial(ctx context.Context, address string) (net.Conn, error) {
	address, _, _ = strings.Cut(address, ";")
	settings, local := strings.CutPrefix(address, "unix:")
	values, err := url.ParseQuery(strings.ReplaceAll(settings, ",", "&"))
	if !local || err != nil {
		return nil, errors.New("no local D-Bus address")
	}
	return new(net.Dialer).DialContext(ctx, "unix", cmp.Or(values.Get("path"), "@"+values.Get("abstract")))
}
