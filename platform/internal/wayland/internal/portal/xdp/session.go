//go:build linux

// Package xdp talks to the RemoteDesktop and ScreenCast portals of xdg-desktop-portal.
//
// [Start] has the desktop ask the person, and returns the [Session] that they have allowed.
package xdp

import (
	"context"
	"errors"
	"image"
	"os"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
)

const (
	portalName    = "org.freedesktop.portal.Desktop"
	portalPath    = "/org/freedesktop/portal/desktop"
	remoteDesktop = "org.freedesktop.portal.RemoteDesktop"
	screenCast    = "org.freedesktop.portal.ScreenCast"

	// callTimeout bounds a call that does not wait for the person.
	callTimeout = 10 * time.Second
)

// ErrEnded is the cause of a session that the desktop has ended.
var ErrEnded = errors.New("the desktop has ended the sharing of its screen")

// A Session is the person's leave to see some monitors, and to send input. It has a connection of its own to the
// session bus, so it ends with our process, and the compositor then releases whatever is held down.
type Session struct {
	// Streams has at least one.
	Streams []Stream

	bus       *dbus.Conn
	handle    dbus.ObjectPath
	responses chan *dbus.Signal
	life      context.Context
	end       context.CancelCauseFunc
}

// A Stream is one monitor.
type Stream struct {
	// Node is its number in PipeWire.
	Node uint32
	// Bounds is in the compositor's coordinates.
	Bounds image.Rectangle
}

// Life ends with the session. Its cause is [ErrEnded], or a fault.
func (s *Session) Life() context.Context { return s.life }

// Close ends the session, and takes down any dialog.
func (s *Session) Close() {
	s.end(fault.New(fault.Desktop, "the desktop is closed"))
	s.bus.Close()
}

// listen runs until the connection ends. It hears only of our own requests and session.
func (s *Session) listen(signals <-chan *dbus.Signal) {
	for signal := range signals {
		switch signal.Name {
		case "org.freedesktop.portal.Request.Response":
			select {
			case s.responses <- signal:
			default: // we make one request at a time
			}
		case "org.freedesktop.portal.Session.Closed":
			s.end(ErrEnded)
		case "org.freedesktop.DBus.NameOwnerChanged":
			var name, was, now string
			if dbus.Store(signal.Body, &name, &was, &now) == nil && name == portalName && was != "" {
				s.end(fault.New(fault.Desktop, "the desktop's portal has exited"))
			}
		}
	}
	s.end(fault.New(fault.Desktop, "the session bus is gone"))
}

func (s *Session) call(ctx context.Context, method string, args ...any) *dbus.Call {
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	call := s.bus.Object(portalName, portalPath).CallWithContext(limited, method, 0, args...)
	switch {
	case call.Err == nil:
	case ctx.Err() != nil:
		call.Err = context.Cause(ctx)
	case s.life.Err() != nil:
		call.Err = context.Cause(s.life)
	case limited.Err() != nil:
		call.Err = fault.New(fault.Desktop, "the desktop's portal did not answer within %s", callTimeout)
	default:
		call.Err = fault.New(fault.Desktop, "the desktop's portal refused a request: %w", call.Err)
	}
	return call
}

// notify is never cancelled, so that its caller knows what is held down.
func (s *Session) notify(what string, args ...any) error {
	return s.call(context.Background(), remoteDesktop+".Notify"+what, append([]any{s.handle, options{}}, args...)...).Err
}

func state(isDown bool) uint32 {
	if isDown {
		return 1
	}
	return 0
}

// Point moves the pointer to a point of a stream's Bounds.
func (s *Session) Point(on Stream, to image.Point) error {
	to = to.Sub(on.Bounds.Min)
	return s.notify("PointerMotionAbsolute", on.Node, float64(to.X), float64(to.Y))
}

// Button presses or releases a button, by its evdev code.
func (s *Session) Button(code int32, isDown bool) error {
	return s.notify("PointerButton", code, state(isDown))
}

// Wheel turns the wheel: positive is right and down.
func (s *Session) Wheel(notches image.Point) error {
	for axis, steps := range []int{notches.Y, notches.X} {
		if steps == 0 {
			continue
		}
		if err := s.notify("PointerAxisDiscrete", uint32(axis), int32(steps)); err != nil {
			return err
		}
	}
	return nil
}

// Keysym presses or releases the key that has a symbol. One that the layout lacks is dropped without a word.
func (s *Session) Keysym(symbol uint32, isDown bool) error {
	return s.notify("KeyboardKeysym", int32(symbol), state(isDown))
}

// Keycode presses or releases a key, by its evdev code.
func (s *Session) Keycode(code uint32, isDown bool) error {
	return s.notify("KeyboardKeycode", int32(code), state(isDown))
}

// PipeWire returns a socket on which only the session's streams can be seen. It serves one reader.
func (s *Session) PipeWire(ctx context.Context) (*os.File, error) {
	var socket dbus.UnixFD
	if err := s.call(ctx, screenCast+".OpenPipeWireRemote", s.handle, options{}).Store(&socket); err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(socket), "pipewire"), nil
}
