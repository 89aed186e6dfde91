//go:build linux

package portal_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal"
)

// fakeReader stands in for gst-launch-1.0. Its one picture, of 4 by 2 pixels, has the bytes of "a" to "H".
const fakeReader = "#!/bin/sh\necho $$ > \"$HOME/reader\"; printf abcdefghijklmnopqrstuvwxABCDEFGH; exec /bin/sleep 600\n"

// What the person does with the dialog. The first three are the portal's own codes.
const (
	allows = iota
	refuses
	closesIt
	ignoresIt
	allowsOnlyLooking
)

type options = map[string]dbus.Variant

// A fakePortal is the RemoteDesktop and ScreenCast portals and a screen saver, on a bus of their own.
type fakePortal struct {
	env     platform.Env
	bus     *dbus.Conn
	version uint32
	socket  dbus.UnixFD

	mu       sync.Mutex
	answer   int
	isLocked bool
	asked    options // of SelectDevices
	token    string  // the one that is good
	starts   int
	dialogs  int
}

func startPortal(t *testing.T, version uint32, answer int) *fakePortal {
	t.Helper()
	dir := t.TempDir()
	p := &fakePortal{version: version, answer: answer, env: platform.Env{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "PATH=" + dir, "RUN_TASK_HOME=" + dir + "/data"}}
	p.bus = desktest.StartBus(t, p.env)
	const path = "/org/freedesktop/portal/desktop"
	socket, err := os.Open(os.DevNull)
	t.Cleanup(func() { socket.Close() })
	p.socket = dbus.UnixFD(socket.Fd())
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "gst-launch-1.0"), []byte(fakeReader), 0o700),
		p.bus.Export(p, path, "org.freedesktop.portal.RemoteDesktop"), p.bus.Export(p, path, "org.freedesktop.portal.ScreenCast"),
		p.bus.Export(p, path, "org.freedesktop.DBus.Properties"), p.bus.Export(p, "/org/gnome/ScreenSaver", "org.gnome.ScreenSaver"))
	for _, name := range []string{"org.freedesktop.portal.Desktop", "org.gnome.ScreenSaver"} {
		_, refusal := p.bus.RequestName(name, 0)
		err = errors.Join(err, refusal)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *fakePortal) open(t *testing.T) (_ *portal.Desktop, closeIt func()) {
	t.Helper()
	d, closeIt, err := portal.WithoutCompositor(p.env, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(closeIt)
	return d, closeIt
}

func (p *fakePortal) with(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func (p *fakePortal) wantDialogs(t *testing.T, want int) {
	t.Helper()
	p.with(func() {
		if p.dialogs != want {
			t.Errorf("%d dialogs were shown, want %d", p.dialogs, want)
		}
	})
}

func (p *fakePortal) tokenFile() string {
	return filepath.Join(p.env.Get("RUN_TASK_HOME"), "portal-token")
}

// end tells everyone that a session has ended, as version 1.16 of the real one does.
func (p *fakePortal) end(t *testing.T, session dbus.ObjectPath) {
	t.Helper()
	desktest.Must(t, p.bus.Emit(session, "org.freedesktop.portal.Session.Closed", options{}))
}

// respond answers before the call has returned, as a quick portal may.
func (p *fakePortal) respond(to dbus.Sender, asked options, code int, results map[string]any) (dbus.ObjectPath, *dbus.Error) {
	path := dbus.ObjectPath(fmt.Sprint("/org/freedesktop/portal/desktop/request/", strings.ReplaceAll(string(to[1:]), ".", "_"), "/", asked["handle_token"].Value()))
	if code != ignoresIt {
		body := []any{uint32(code), results}
		p.bus.Send(&dbus.Message{Type: dbus.TypeSignal, Body: body, Headers: map[dbus.HeaderField]dbus.Variant{
			dbus.FieldDestination: dbus.MakeVariant(string(to)), dbus.FieldPath: dbus.MakeVariant(path), dbus.FieldSignature: dbus.MakeVariant(dbus.SignatureOf(body...)),
			dbus.FieldInterface: dbus.MakeVariant("org.freedesktop.portal.Request"), dbus.FieldMember: dbus.MakeVariant("Response"),
		}}, nil)
	}
	return path, nil
}

func (p *fakePortal) Get(_, _ string) (dbus.Variant, *dbus.Error) {
	return dbus.MakeVariant(p.version), nil
}

func (p *fakePortal) GetActive() (isLocked bool, _ *dbus.Error) {
	p.with(func() { isLocked = p.isLocked })
	return isLocked, nil
}

func (p *fakePortal) CreateSession(from dbus.Sender, asked options) (dbus.ObjectPath, *dbus.Error) {
	return p.respond(from, asked, allows, map[string]any{"session_handle": "/session"}) // a string, as in the real one
}

func (p *fakePortal) SelectDevices(from dbus.Sender, _ dbus.ObjectPath, asked options) (dbus.ObjectPath, *dbus.Error) {
	p.with(func() { p.asked = asked })
	return p.respond(from, asked, allows, nil)
}

func (p *fakePortal) SelectSources(from dbus.Sender, _ dbus.ObjectPath, asked options) (dbus.ObjectPath, *dbus.Error) {
	if _, persists := asked["persist_mode"]; persists {
		return "/", dbus.MakeFailedError(errors.New("remote desktop sessions cannot persist"))
	}
	return p.respond(from, asked, allows, nil)
}

func (p *fakePortal) Start(from dbus.Sender, _ dbus.ObjectPath, _ string, asked options) (dbus.ObjectPath, *dbus.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	type pair struct{ X, Y int32 }
	type stream struct {
		Node  uint32
		Facts map[string]any
	}
	results := map[string]any{"devices": uint32(3), "streams": []stream{{42, map[string]any{"position": pair{10, 0}, "size": pair{4, 2}}}}}
	answer := allows
	if p.starts++; p.asked["restore_token"].Value() != p.token {
		p.dialogs, answer = p.dialogs+1, p.answer
	}
	if p.token = ""; answer == allows && p.asked["persist_mode"].Value() == uint32(2) {
		p.token = fmt.Sprint("token-", p.starts)
		results["restore_token"] = p.token
	}
	if answer == allowsOnlyLooking {
		answer, results["devices"] = allows, uint32(0)
	}
	return p.respond(from, asked, answer, results)
}

func (p *fakePortal) OpenPipeWireRemote(dbus.ObjectPath, options) (dbus.UnixFD, *dbus.Error) {
	return p.socket, nil
}
