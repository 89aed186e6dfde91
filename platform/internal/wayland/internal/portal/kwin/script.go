package kwin

import (
	"context"
	_ "embed" // the script
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/seat"
)

const (
	service     = "org.kde.KWin"
	scripting   = "org.kde.kwin.Scripting"
	screenSaver = "org.freedesktop.ScreenSaver"
	// inboxPath and inboxInterface are where the script sends its answer.
	inboxPath, inboxInterface = "/runtask", "runtask.Inbox"

	scriptTimeout = 3 * time.Second
	unloadTimeout = time.Second
)

//go:embed windows.js
var script string

// takeovers are the effects that take all input, while the window that had the keyboard still counts as active.
var takeovers = []string{"overview", "windowview", "desktopgrid", "cube", "tileseditor"}

// An inbox has room for one answer.
type inbox chan string

// Deliver is called over the bus.
func (i inbox) Deliver(answer string) *dbus.Error {
	select {
	case i <- answer:
	default:
	}
	return nil
}

// ask runs the script. The window to activate may be "".
func (s *Shell) ask(ctx context.Context, activate string) (windows []window, err error) {
	limited, cancel := context.WithTimeoutCause(ctx, scriptTimeout, fmt.Errorf("it did not answer within %s", scriptTimeout))
	defer cancel()
	// With a connection of its own, a question never gets the late answer to another. That outlasts the question, to unload the script.
	connected, hangUp := context.WithTimeout(context.WithoutCancel(ctx), scriptTimeout+unloadTimeout)
	defer hangUp()
	var effects []string
	bus, err := dbus.Connect(s.config.SessionBus, dbus.WithContext(connected))
	if err == nil {
		defer bus.Close()
		if isLocked(limited, bus) {
			return nil, seat.ErrLocked()
		}
		err = bus.Object(service, "/Effects").CallWithContext(limited, "org.freedesktop.DBus.Properties.Get", 0, "org.kde.kwin.Effects", "activeEffects").Store(&effects)
	}
	if slices.ContainsFunc(effects, func(effect string) bool { return slices.Contains(takeovers, effect) }) {
		return nil, fault.New(fault.FocusFailed, "the desktop's overview hides the windows").WithHint("leave it with Esc")
	}
	if err == nil {
		windows, err = s.run(limited, bus, activate)
	}
	if err != nil && ctx.Err() == nil {
		return nil, fault.New(fault.Desktop, "KWin does not say where its windows are, so no click could be checked: %w", err).
			WithHint("that needs Plasma 6; add --headless to use a private desktop")
	}
	return windows, ctx.Err()
}

// isLocked is part of every question, since nothing says that the sharing ends at the lock screen, or that a window stops being active.
func isLocked(ctx context.Context, bus *dbus.Conn) (isActive bool) {
	_ = bus.Object(screenSaver, "/ScreenSaver").CallWithContext(ctx, screenSaver+".GetActive", dbus.FlagNoAutoStart).Store(&isActive) // there may be none
	return isActive
}

func (s *Shell) run(ctx context.Context, bus *dbus.Conn, activate string) (windows []window, err error) {
	answers := make(inbox, 1)
	task, _ := json.Marshal(map[string]string{"service": bus.Names()[0], "path": inboxPath, "interface": inboxInterface, "activate": activate})
	name := "run-task" + bus.Names()[0]
	file := filepath.Join(s.config.Dir, name+".js")
	if err := errors.Join(bus.Export(answers, inboxPath, inboxInterface), os.WriteFile(file, fmt.Appendf(nil, "const task = %s;\n%s", task, script), 0o600)); err != nil {
		return nil, err
	}
	defer os.Remove(file)

	scripts := bus.Object(service, "/Scripting")
	defer func() { // a script may have been loaded although we gave up waiting for that
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unloadTimeout)
		defer cancel()
		scripts.CallWithContext(ctx, scripting+".unloadScript", 0, name)
	}()
	var number int32
	if err := scripts.CallWithContext(ctx, scripting+".loadScript", 0, file, name).Store(&number); err != nil {
		return nil, err
	}
	if err := bus.Object(service, dbus.ObjectPath(fmt.Sprint("/Scripting/Script", uint32(number)))).CallWithContext(ctx, "org.kde.kwin.Script.run", 0).Err; err != nil {
		return nil, err
	}
	select {
	case answer := <-answers:
		err = json.Unmarshal([]byte(answer), &windows)
		return windows, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
