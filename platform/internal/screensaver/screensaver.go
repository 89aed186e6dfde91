// Package screensaver asks a session whether its screen saver is on, for the
// lock screens that a shell draws without a window.
package screensaver

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/platform"
)

const (
	timeout = 250 * time.Millisecond
	// Each has an object and an interface of its own name.
	services = "org.freedesktop.ScreenSaver org.gnome.ScreenSaver org.cinnamon.ScreenSaver org.mate.ScreenSaver org.xfce.ScreenSaver"
)

// Active reports whether a screen saver on env's session bus says that it is on. None is started by the asking.
func Active(ctx context.Context, env platform.Env) bool {
	address := cmp.Or(env.Get("DBUS_SESSION_BUS_ADDRESS"), "unix:path="+env.Get("XDG_RUNTIME_DIR")+"/bus")
	if address, _, _ = strings.Cut(address, ";"); !strings.HasPrefix(address, "unix:") {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer bus.Close()

	names := strings.Fields(services)
	answers := make(chan *dbus.Call, len(names))
	for _, name := range names {
		path := dbus.ObjectPath("/" + strings.ReplaceAll(name, ".", "/"))
		bus.Object(name, path).GoWithContext(ctx, name+".GetActive", dbus.FlagNoAutoStart, answers)
	}
	for range names {
		var active bool
		if (<-answers).Store(&active) == nil && active {
			return true
		}
	}
	return false
}
