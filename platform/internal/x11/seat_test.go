//go:build linux

package x11_test

import (
	"context"
	"errors"
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

var endless = strings.Repeat("aB合", 10_000)

func TestOneRunHoldsADesktop(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	other := visit(t, d)
	if holder, err := other.Stop(t.Context()); holder != "" || err != nil {
		t.Errorf("with no run, Stop gives %q, %v", holder, err)
	}
	_, first, err := d.Hold(t.Context(), "first\x1b\nrun"+strings.Repeat(".", 300_000))
	must(t, err)
	for _, second := range []platform.Desktop{d, other} {
		_, _, err := second.Hold(t.Context(), "second")
		if f := fault.From(err); fault.CodeOf(err) != fault.Busy || !strings.HasPrefix(f.Evidence[0], "first run.") || len(f.Evidence[0]) > 210 {
			t.Errorf("a second hold gives %+v", f)
		}
	}
	must(t, first.Check(t.Context()))
	first.Release()
	hold(t, other)
	if err := first.Check(t.Context()); fault.CodeOf(err) != fault.Busy {
		t.Errorf("a lost hold gives %v", err)
	}
}

func TestAKilledHolderFreesTheDesktop(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	holder := startHelper(t, d.Env(), "hold")
	desktest.WantFile(t, holder.Stdout.(*os.File).Name(), "<nil>\n")
	if _, _, err := d.Hold(t.Context(), "second"); fault.CodeOf(err) != fault.Busy {
		t.Fatalf("got %v", err)
	}
	must(t, holder.Process.Kill())
	_ = holder.Wait()
	desktest.Eventually(t, "the desktop is free", func() bool {
		_, _, err := d.Hold(t.Context(), "second")
		return err == nil
	})
}

func TestEachStopEndsTypingWithNoKeyDown(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	desktest.Run(t, d, "xrandr", "--setmonitor", "right", "640/200x800/150+640+0", "none")
	app := openXev(t, d, "300x200+100+100")
	xdotool(t, d, "key shift")
	before := keyboardState(t, d)
	for _, stop := range []struct{ xdotool, words string }{
		{"key Escape", "Esc"}, {"mousemove 0 0", "corner"}, {"mousemove 641 1", "corner"}, {"", "run-task stop"},
	} {
		ctx, h := hold(t, d)
		ended := app.typeInBackground(ctx, t, d, endless)
		if stop.xdotool != "" {
			xdotool(t, d, stop.xdotool)
		} else if holder, err := visit(t, d).Stop(t.Context()); holder != "the test" {
			t.Errorf("Stop gives %q, %v", holder, err)
		}
		wantStop(ctx, t, stop.words)
		if err := <-ended; !errors.Is(err, context.Canceled) || errors.Is(err, platform.ErrNotSent) {
			t.Errorf("typing ended with %v", err)
		}
		if err := d.Type(t.Context(), app.Window, "late"); !errors.Is(err, platform.ErrNotSent) {
			t.Errorf("typing after the stop gives %v", err)
		}
		h.Release()
		if down, up := app.count(t, d, "KeyPress"), app.logged("KeyRelease"); down != up || keyboardState(t, d) != before {
			t.Errorf("%d keys went down and %d up, and the keyboard is\n%s", down, up, keyboardState(t, d))
		}
	}
}

func TestOurOwnInputIsNotThePersons(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	app := openXev(t, d, "300x200+100+100")
	ctx, h := hold(t, d)
	press(t, d, app.Window, "escape")
	must(t, d.Move(ctx, image.Pt(0, 0)))
	must(t, d.Click(ctx, app.Window, app.middle(), platform.Left, 2))
	must(t, d.Scroll(ctx, app.Window, app.middle(), image.Pt(1, -2)))
	must(t, d.Drag(ctx, app.Window, app.middle(), app.middle().Add(image.Pt(40, 40))))
	must(t, d.Type(ctx, app.Window, "Hé 合"))
	if h.InUse() || ctx.Err() != nil {
		t.Errorf("in use: %t, stopped: %v", h.InUse(), context.Cause(ctx))
	}
	if escapes, down, up := app.count(t, d, "Escape"), app.logged("ButtonPress"), app.logged("ButtonRelease"); escapes != 2 || down != 6 || up != 6 {
		t.Errorf("xev got %d events of Esc, %d presses and %d releases of buttons", escapes, down, up)
	}
	xdotool(t, d, "key Escape")
	wantStop(ctx, t, "Esc")
}

func TestTypingGivesWayToThePerson(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	app := openXev(t, d, "300x200+100+100")
	ctx, h := hold(t, d)

	ended := app.typeInBackground(ctx, t, d, endless)
	xdotool(t, d, "mousemove 600 600")
	desktest.Eventually(t, "typing pauses while the pointer moves", func() bool {
		typed := app.count(t, d, "KeyPress")
		xdotool(t, d, strings.Repeat("mousemove_relative 1 0 sleep 0.1 ", 4))
		return app.count(t, d, "KeyPress") == typed
	})
	paused := app.logged("KeyPress")
	desktest.Eventually(t, "typing goes on", func() bool { return app.logged("KeyPress") > paused })

	xdotool(t, d, "keydown ctrl")
	if err := <-ended; fault.CodeOf(err) != fault.StaleSnapshot || !strings.HasSuffix(err.Error(), " of 30000 characters") {
		t.Errorf("typing ended with %v", err)
	}
	patience, cancel := context.WithTimeout(ctx, 1200*time.Millisecond)
	defer cancel()
	if h.AwaitIdle(patience) == nil {
		t.Error("a held key counts as idle")
	}
	xdotool(t, d, "keyup ctrl")
	must(t, h.AwaitIdle(ctx))
}

func TestALockedScreenGetsNoInput(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	app := openXev(t, d, "300x200+100+100")
	own := visit(t, d)
	ctx, h := hold(t, own)
	ended := app.typeInBackground(ctx, t, own, endless)
	locker, _ := open(t, d, "i3lock", "--nofork")
	if err := <-ended; fault.CodeOf(err) != fault.FocusFailed {
		t.Errorf("typing ended with %v", err)
	}
	desktest.Eventually(t, "the screen counts as locked", func() bool { return fault.CodeOf(h.Check(ctx)) == fault.ScreenLocked })
	wantUnsent(t, own.Type(ctx, app.Window, "guess"), fault.ScreenLocked)
	wantUnsent(t, own.Click(ctx, app.Window, app.middle(), platform.Left, 1), fault.ScreenLocked)
	end(t, locker)
	desktest.Eventually(t, "the screen is unlocked", func() bool { return h.Check(ctx) == nil })
}

func TestALauncherGetsNoKeysAndIsNoLockUnlessTheSessionSaysSo(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	app := openXev(t, d, "300x200+100+100")
	ctx, h := hold(t, d)
	open(t, d, "dmenu")
	wantUnsent(t, d.Type(ctx, app.Window, "reboot"), fault.FocusFailed)
	must(t, h.Check(ctx))

	const name = "org.gnome.ScreenSaver"
	shell, err := dbus.Connect(d.Env().Get("DBUS_SESSION_BUS_ADDRESS"))
	must(t, err)
	defer shell.Close()
	must(t, shell.ExportMethodTable(map[string]any{"GetActive": func() (bool, *dbus.Error) { return true, nil }}, "/org/gnome/ScreenSaver", name))
	_, err = shell.RequestName(name, 0)
	must(t, err)
	desktest.Eventually(t, "the screen counts as locked", func() bool { return fault.CodeOf(h.Check(ctx)) == fault.ScreenLocked })
}
