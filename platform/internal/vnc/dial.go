package vnc

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

// dial returns a link that has shaken hands, and asked for nothing yet.
func dial(ctx context.Context, config Config) (*link, error) {
	conn, err := (&net.Dialer{Timeout: config.patience.greeting}).DialContext(ctx, "tcp", config.Address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(config.patience.greeting)) // a closed connection shows at once
	desktop, err := rfb.Handshake(conn, config.Password)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return newLink(conn, desktop, config.patience.answer), nil
}

// explain words an error of a first connection.
func explain(address string, err error) *fault.Error {
	failure := func(why any) *fault.Error {
		return fault.New(fault.Desktop, "no desktop: cannot use the VNC server at %s: %v", address, why)
	}
	const checkPort = "check the port: display :1 is usually 5901"
	switch network, isNetwork := errors.AsType[*net.OpError](err); {
	case errors.Is(err, rfb.ErrNoPassword):
		return failure(err).WithHint("put it in %s", passwordVariable)
	case errors.Is(err, rfb.ErrWrongPassword):
		return failure(err).WithHint("check %s; a server may lock you out after a few tries", passwordVariable)
	case is[rfb.Unsupported](err):
		return failure(err).WithHint("let the server offer VNC authentication (TigerVNC: -SecurityTypes VncAuth), and reach it through an SSH tunnel")
	case is[rfb.Refusal](err):
		return failure(err).WithHint("after wrong passwords, wait a little; otherwise see the server's log")
	case is[rfb.NotRFB](err):
		return fault.New(fault.Desktop, "no desktop: %s is not a VNC server: %w", address, err).WithHint(checkPort)
	case is[*net.DNSError](err):
		return failure(err).WithHint("check the host's name")
	case isNetwork && network.Op == "dial":
		return failure(network.Err).WithHint("start the server or its SSH tunnel, and %s", checkPort)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return failure("it does not answer, and may be no VNC server").WithHint(checkPort)
	case isHangUp(err):
		return failure("it has hung up, and may be no VNC server").WithHint("%s; behind a tunnel, check that the server runs", checkPort)
	}
	return failure(err).WithHint("see the server's log")
}

// isFinal reports whether dialling again would do no good. With a wrong password, it would get us locked out.
func isFinal(err error) bool {
	return errors.Is(err, rfb.ErrNoPassword) || errors.Is(err, rfb.ErrWrongPassword) || errors.Is(err, rfb.ErrProtocol) ||
		is[rfb.Unsupported](err) || is[rfb.NotRFB](err)
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || is[*net.OpError](err)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
