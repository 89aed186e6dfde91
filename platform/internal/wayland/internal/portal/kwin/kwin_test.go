//go:build linux && full

package kwin_test

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/kwin"
)

// workspace is KWin's scripting interface as its documentation has it, with windows from back to front.
const workspace = `
const here = {}, at = (x, y) => ({x, y, width: 99.6, height: 50});
const window = (caption, more) => ({caption, internalId: {toString: () => "{" + caption + "}"}, resourceClass: "kate", pid: 7, active: false,
	clientGeometry: at(10, 40), frameGeometry: at(10, 20), desktops: [here], activities: [], transientFor: null, ...more});
const main = window("main");
const workspace = {currentDesktop: here, currentActivity: "a", set activeWindow(w) { w.active = w.caption !== "shy" }, stackingOrder: [
	window("away", {desktops: [{}]}), window("shy"), main, window("dialog", {transientFor: main, modal: true, active: true}),
	window("closing", {deleted: true}), window("panel", {specialWindow: true, pid: 8}), window("menu", {popupWindow: true, pid: 8}),
]};
const callDBus = (...args) => console.log(JSON.stringify(args));
`

// A fakeKWin has Node.js run the script. It shows that our two halves agree, and nothing of KWin itself.
type fakeKWin struct {
	bus *dbus.Conn

	mu       sync.Mutex
	loaded   map[string]string
	effects  []string
	isLocked bool
	onRun    func()
}

func (k *fakeKWin) export() error {
	locked := func(do func()) *dbus.Error {
		k.mu.Lock()
		defer k.mu.Unlock()
		do()
		return nil
	}
	_, err := k.bus.RequestName("org.kde.KWin", 0)
	_, saverErr := k.bus.RequestName("org.freedesktop.ScreenSaver", 0)
	return errors.Join(err, saverErr, k.bus.ExportMethodTable(map[string]any{
		"GetActive": func() (is bool, _ *dbus.Error) {
			_ = locked(func() { is = k.isLocked })
			return is, nil
		},
	}, "/ScreenSaver", "org.freedesktop.ScreenSaver"), k.bus.ExportMethodTable(map[string]any{
		"loadScript":   func(file, name string) (int32, *dbus.Error) { return 4, locked(func() { k.loaded[name] = file }) },
		"unloadScript": func(name string) (bool, *dbus.Error) { return true, locked(func() { delete(k.loaded, name) }) },
	}, "/Scripting", "org.kde.kwin.Scripting"), k.bus.ExportMethodTable(map[string]any{
		"run": func() *dbus.Error { return locked(k.run) },
	}, "/Scripting/Script4", "org.kde.kwin.Script"), k.bus.ExportMethodTable(map[string]any{
		"Get": func(_, _ string) (v dbus.Variant, _ *dbus.Error) {
			_ = locked(func() { v = dbus.MakeVariant(k.effects) })
			return v, nil
		},
	}, "/Effects", "org.freedesktop.DBus.Properties"))
}

func (k *fakeKWin) run() {
	if k.onRun != nil {
		k.onRun()
		return
	}
	for _, file := range k.loaded {
		script, _ := os.ReadFile(file)
		output, _ := exec.Command("node", "-e", workspace+string(script)).Output()
		var call [5]string
		if json.Unmarshal(output, &call) == nil { // or else the question goes unanswered
			k.bus.Object(call[0], dbus.ObjectPath(call[1])).Call(call[2]+"."+call[3], 0, call[4])
		}
	}
}

func startKWin(t *testing.T, k *fakeKWin) *kwin.Shell {
	dir := t.TempDir()
	env := platform.Env{"XDG_RUNTIME_DIR=" + dir}
	k.bus, k.loaded, k.effects = desktest.StartBus(t, env), map[string]string{}, []string{"blur"}
	notes, err := seat.Open(dir, seat.Unattended{})
	if err := errors.Join(err, k.export()); err != nil {
		t.Fatal(err)
	}
	return kwin.New(kwin.Config{SessionBus: "unix:path=" + dir + "/bus", Dir: dir, Bus: atspi.NewRelativeClient(env), Seat: notes})
}

func TestNoWindowTakesKeysBehindTheLockScreen(t *testing.T) {
	if w, err := startKWin(t, &fakeKWin{isLocked: true}).Focused(t.Context()); fault.CodeOf(err) != fault.ScreenLocked {
		t.Errorf("keys go to %+v, %v", w, err)
	}
}

func TestACancelledQuestionLeavesNoScript(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	k := &fakeKWin{onRun: cancel}
	_, err := startKWin(t, k).Windows(ctx)
	k.mu.Lock()
	defer k.mu.Unlock()
	if !errors.Is(err, context.Canceled) || len(k.loaded) > 0 {
		t.Errorf("after %v, %v is loaded", err, k.loaded)
	}
}

func TestTheScriptListsAndActivatesWindows(t *testing.T) {
	k, ctx := &fakeKWin{}, t.Context()
	shell := startKWin(t, k)
	windows, err := shell.Windows(ctx)
	if err != nil || len(windows) != 6 {
		t.Fatalf("got %+v, %v", windows, err)
	}
	menu, panel, dialog, main, shy, away := windows[0], windows[1], windows[2], windows[3], windows[4], windows[5]
	want := platform.Window{ID: dialog.ID, Title: "dialog", App: "kate", PID: 7, Owner: main.ID, Active: true, Modal: true,
		Bounds: image.Rect(10, 40, 110, 90), Outer: image.Rect(10, 20, 110, 70)}
	if dialog != want || menu.Kind != platform.Popup || panel.Kind != platform.Shell || main.Hidden || !away.Hidden {
		t.Errorf("got %+v", windows)
	}
	if focused, err := shell.Focused(ctx); focused != menu {
		t.Errorf("with the panel's menu open, keys go to %+v, %v", focused, err)
	}
	for w, code := range map[platform.Window]fault.Code{main: "", shy: fault.FocusFailed, {ID: 2}: fault.WindowGone} {
		if err := shell.Activate(ctx, w); fault.CodeOf(err) != code {
			t.Errorf("activating %q: %v, want %q", w.Title, err, code)
		}
	}
	k.mu.Lock()
	if k.effects = slices.Insert(k.effects, 0, "overview"); len(k.loaded) > 0 {
		t.Errorf("%v is still loaded", k.loaded)
	}
	k.mu.Unlock()
	if _, err := shell.Focused(ctx); fault.CodeOf(err) != fault.FocusFailed {
		t.Errorf("in the overview: %v", err)
	}
}
