//go:build linux

package xdp

import (
	"cmp"
	"context"
	"crypto/rand"
	"image"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
)

// Values of options and results.
const (
	keyboardAndPointer uint32 = 1 | 2
	monitors           uint32 = 1
	untilRevoked       uint32 = 2
	granted, refused   uint32 = 0, 1
	// remembersFrom is the first version of RemoteDesktop that has restore tokens.
	remembersFrom uint32 = 2
)

const answerHint = `in the desktop's dialog, allow remote interaction and share the screen; or add --headless to use a private desktop`

type options map[string]any

type results map[string]dbus.Variant

// get returns the zero value for a result that is missing, or of another type.
func get[T any](from results, name string) (value T) {
	if variant, ok := from[name]; ok {
		_ = variant.Store(&value)
	}
	return value
}

// Config says whom to ask.
type Config struct {
	// Bus is the address of the session bus.
	Bus string
	// TokenFile keeps the person's answer from one session to the next, where the portal can remember it.
	TokenFile string
	// Patience is how long the person has to answer.
	Patience time.Duration
}

// Start returns once the person has answered the desktop's dialog, or at once if the portal remembers their answer.
func Start(ctx context.Context, config Config) (*Session, error) {
	s, err := connect(ctx, config.Bus)
	if err != nil {
		return nil, fault.New(fault.Desktop, "cannot reach the session bus, on which the desktop's portal is: %w", err).
			WithHint("check DBUS_SESSION_BUS_ADDRESS, or add --headless to use a private desktop")
	}
	if err := s.negotiate(ctx, config); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func connect(ctx context.Context, address string) (*Session, error) {
	bus, err := dbus.Dial(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { bus.Close() })()
	if err = bus.Auth(nil); err == nil {
		err = cmp.Or(bus.Hello(), bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, portalName)))
	}
	if err != nil {
		bus.Close()
		return nil, err
	}
	s, signals := &Session{bus: bus, responses: make(chan *dbus.Signal, 1)}, make(chan *dbus.Signal, 16)
	s.life, s.end = context.WithCancelCause(context.Background())
	bus.Signal(signals)
	go s.listen(signals)
	return s, nil
}

func (s *Session) negotiate(ctx context.Context, config Config) error {
	var version uint32
	if err := s.call(ctx, "org.freedesktop.DBus.Properties.Get", remoteDesktop, "version").Store(&version); err != nil {
		return cmp.Or(context.Cause(ctx), error(fault.New(fault.Desktop, "this desktop has no RemoteDesktop portal").WithEvidence(err.Error()).
			WithHint("install xdg-desktop-portal with xdg-desktop-portal-gnome or xdg-desktop-portal-kde, and log in again; or add --headless")))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, config.Patience,
		fault.New(fault.Desktop, "nobody answered the desktop's dialog about remote control within %s", config.Patience).WithHint(answerHint))
	defer cancel()

	created, err := s.request(ctx, remoteDesktop+".CreateSession", options{"session_handle_token": newToken()})
	if err != nil {
		return err
	}
	s.handle = get[dbus.ObjectPath](created, "session_handle")
	// Some versions tell everyone of the end of any session.
	if err := s.bus.AddMatchSignalContext(ctx, dbus.WithMatchSender(portalName), dbus.WithMatchObjectPath(s.handle)); err != nil {
		return fault.New(fault.Desktop, "cannot follow the portal's session: %w", err)
	}
	devices := options{"types": keyboardAndPointer}
	if version >= remembersFrom {
		devices["persist_mode"] = untilRevoked
		if token := takeToken(config.TokenFile); token != "" {
			devices["restore_token"] = token
		}
	}
	if _, err := s.request(ctx, remoteDesktop+".SelectDevices", devices, s.handle); err != nil {
		return err
	}
	// Unless it is asked for, the pointer is in no picture.
	if _, err := s.request(ctx, screenCast+".SelectSources", options{"types": monitors, "multiple": true}, s.handle); err != nil {
		return err
	}
	allowed, err := s.request(ctx, remoteDesktop+".Start", options{}, s.handle, "")
	if err != nil {
		return err
	}
	if err := s.accept(allowed); err != nil {
		return err
	}
	return keepToken(config.TokenFile, get[string](allowed, "restore_token"))
}

// request makes a call whose answer comes as a signal. The options are its last argument.
func (s *Session) request(ctx context.Context, method string, with options, args ...any) (results, error) {
	with["handle_token"] = newToken()
	if err := s.call(ctx, method, append(args, with)...).Err; err != nil {
		return nil, err
	}
	var response *dbus.Signal
	select {
	case response = <-s.responses:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-s.life.Done():
		if len(s.responses) == 0 { // a refusal ends the session too
			return nil, fault.New(fault.Desktop, "the request for remote control got no answer: %v", context.Cause(s.life))
		}
		response = <-s.responses
	}
	var code uint32
	var answer results
	switch err := dbus.Store(response.Body, &code, &answer); {
	case err == nil && code == granted:
		return answer, nil
	case err == nil && code == refused:
		return nil, fault.New(fault.Desktop, "remote control was refused in the desktop's dialog").WithHint(answerHint)
	}
	return nil, fault.New(fault.Desktop, "the desktop did not allow remote control: its dialog was closed, or its portal failed").
		WithHint("check that PipeWire runs; then, " + answerHint)
}

func (s *Session) accept(allowed results) error {
	type pair struct{ X, Y int32 }
	type stream struct {
		Node  uint32
		Facts results
	}
	for _, offered := range get[[]stream](allowed, "streams") {
		at, size := get[pair](offered.Facts, "position"), get[pair](offered.Facts, "size")
		if size.X > 0 && size.Y > 0 {
			bounds := image.Rect(0, 0, int(size.X), int(size.Y)).Add(image.Pt(int(at.X), int(at.Y)))
			s.Streams = append(s.Streams, Stream{offered.Node, bounds})
		}
	}
	switch {
	case get[uint32](allowed, "devices")&keyboardAndPointer != keyboardAndPointer:
		return fault.New(fault.Desktop, "the screen was shared without the keyboard and the pointer").WithHint(answerHint)
	case len(s.Streams) == 0:
		return fault.New(fault.Desktop, "no monitor was shared").WithHint(answerHint)
	}
	return nil
}

func newToken() string { return "runtask" + rand.Text() }

// takeToken removes what it returns, since a token serves once.
func takeToken(file string) string {
	token, _ := os.ReadFile(file) // without one, the person is asked
	_ = os.Remove(file)
	return strings.TrimSpace(string(token))
}

func keepToken(file, token string) error {
	if token == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = home.Replace(file, []byte(token+"\n"))
	}
	return home.Cannot("remember that remote control is allowed", err)
}
