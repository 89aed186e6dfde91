//go:build linux

package desktest

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

const (
	// gnomeServices are all that the session bus may start.
	gnomeServices = "org.a11y.Bus org.freedesktop.portal.Desktop org.freedesktop.impl.portal.desktop.gnome org.freedesktop.impl.portal.PermissionStore"
	mutter        = "org.gnome.Mutter.RemoteDesktop"
	leftButton    = int32(0x110)
)

// A GNOME is a headless GNOME Shell for one test, with its portals, and a person at it whom the test plays.
type GNOME struct {
	// Env is that of a program started in its session.
	Env platform.Env

	bus *dbus.Conn
	// hands is the person's keyboard and mouse. It is Mutter's own interface, which asks nobody, and so is for tests alone.
	hands dbus.BusObject
	// eyes only ever lists windows and reads trees.
	eyes desktop.Desktop
}

// StartGNOME starts a session whose monitor shows 1280 by 800 pixels, at a scale. Each setting is "SCHEMA KEY VALUE".
func StartGNOME(t testing.TB, scale int, settings ...string) *GNOME {
	t.Helper()
	dir := shortTempDir(t)
	g := &GNOME{Env: platform.Env{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LANG=C.UTF-8",
		"XDG_CURRENT_DESKTOP=GNOME", "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=wayland-0",
		"LIBGL_ALWAYS_SOFTWARE=1", "GSK_RENDERER=cairo", "GSETTINGS_BACKEND=keyfile", "GIO_USE_VFS=local",
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + dir + "/bus", "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + dir + "/bus",
	}}
	g.bus = StartBus(t, g.Env, strings.Fields(gnomeServices)...)
	for _, setting := range append(settings, "org.gnome.desktop.interface enable-animations false",
		"org.gnome.desktop.notifications show-banners false", "org.gnome.shell welcome-dialog-last-shown-version '999'",
		fmt.Sprint("org.gnome.desktop.interface scaling-factor ", scale)) {
		run(t, g.Env, append([]string{"gsettings", "set"}, strings.SplitN(setting, " ", 3)...)...)
	}
	g.Start(t, "pipewire")
	awaitFile(t, filepath.Join(dir, "pipewire-0"))
	g.Start(t, "wireplumber")
	g.Start(t, "gnome-shell", "--headless", "--wayland", "--no-x11", "--virtual-monitor", fmt.Sprintf("%dx%d", 1280*scale, 800*scale))
	shell := g.bus.Object("org.gnome.Shell", "/org/gnome/Shell")
	Eventually(t, "GNOME Shell shows its overview", func() bool {
		isActive, _ := shell.GetProperty("org.gnome.Shell.OverviewActive")
		return isActive.Value() == true
	})
	Eventually(t, "the shell has started IBus, which gets every key of a real session", func() bool {
		return g.bus.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, "org.freedesktop.IBus").Err == nil
	})
	var path dbus.ObjectPath
	if err := g.bus.Object(mutter, "/org/gnome/Mutter/RemoteDesktop").Call(mutter+".CreateSession", 0).Store(&path); err != nil {
		t.Fatal(err)
	}
	g.hands, g.eyes = g.bus.Object(mutter, path), open(t, desktop.Options{Env: g.Env})
	g.do(t, "Start")
	g.do(t, "NotifyPointerMotionRelative", 1.0, 1.0)
	Eventually(t, "the overview has gone", func() bool {
		g.Press(t, 1) // Esc
		return g.eyes.CheckAccessibility(t.Context()) == nil
	})
	return g
}

// Open connects to the session, and has the person allow remote control.
func (g *GNOME) Open(t testing.TB) desktop.Desktop {
	t.Helper()
	d, asked := open(t, desktop.Options{Env: g.Env}), make(chan error, 1)
	go func() { asked <- d.CheckInput(t.Context()) }()
	g.Allow(t)
	if err := <-asked; err != nil {
		t.Fatal(err)
	}
	return d
}

// Start starts a program in the session, and ends it with the test. It does not wait for a window.
func (g *GNOME) Start(t testing.TB, args ...string) {
	t.Helper()
	startUntilCleanup(t, sessionCommand(g.Env, args...))
}

// Allow has the person allow remote control, once they are asked.
func (g *GNOME) Allow(t testing.TB) {
	t.Helper()
	g.Answer(t, "Allow remote interaction", "Share")
}

// StopSharing has the person click the shell's orange button in the top bar. That ends their own hands too.
func (g *GNOME) StopSharing(t testing.TB) {
	t.Helper()
	g.push(t, image.Pt(1180, 16))
}

// Answer waits for the portal's dialog, and has the person click the named controls.
func (g *GNOME) Answer(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		var control platform.Element
		Eventually(t, "the portal's dialog offers "+name, func() bool {
			windows, _ := g.eyes.Windows(t.Context())
			windows = slices.DeleteFunc(windows, func(w platform.Window) bool { return !w.Active || w.Program != "xdg-desktop-portal-gnome" })
			tree, _ := g.eyes.Tree(t.Context(), windows)
			for _, e := range tree.Elements {
				if e.Name == name {
					control = e
				}
			}
			return !control.Bounds.Empty()
		})
		g.Click(t, control.Bounds.Min.Add(control.Bounds.Max).Div(2))
	}
}

// Click has the person click at a point.
func (g *GNOME) Click(t testing.TB, at image.Point) {
	t.Helper()
	g.push(t, at)
	g.do(t, "NotifyPointerButton", leftButton, false)
}

func (g *GNOME) push(t testing.TB, at image.Point) {
	t.Helper()
	const far = 10000.0 // into the bottom right corner, from where the way is known
	g.do(t, "NotifyPointerMotionRelative", far, far)
	g.do(t, "NotifyPointerMotionRelative", float64(at.X-1279), float64(at.Y-799))
	g.do(t, "NotifyPointerButton", leftButton, true)
}

// Press has the person press keys together, by their evdev codes.
func (g *GNOME) Press(t testing.TB, codes ...uint32) {
	t.Helper()
	for _, code := range codes {
		g.do(t, "NotifyKeyboardKeycode", code, true)
	}
	if len(codes) > 1 {
		<-time.After(250 * time.Millisecond) // as a hand does, or the key would come out of IBus after its modifier is up
	}
	for _, code := range slices.Backward(codes) {
		g.do(t, "NotifyKeyboardKeycode", code, false)
	}
}

func (g *GNOME) do(t testing.TB, method string, args ...any) {
	t.Helper()
	if err := g.hands.Call(mutter+".Session."+method, 0, args...).Err; err != nil {
		t.Fatal(err)
	}
}
