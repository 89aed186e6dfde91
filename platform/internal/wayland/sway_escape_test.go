//go:build linux && full

package wayland_test

import (
	"errors"
	"os/exec"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/wayland/internal/keymap"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

// bindsEscape removes our binding to see whether it is there, since sway lists none.
func bindsEscape(env platform.Env) bool {
	unbind := exec.Command("swaymsg", "--", "mode default unbindcode --inhibited 9")
	unbind.Env = env
	return unbind.Run() == nil
}

func TestEscStopsTheRunUnlessItIsOurs(t *testing.T) {
	r := newRig(t, 1)
	w, path := r.edit("esc.txt", "")
	person := r.person()
	held, hold := r.hold()
	r.press("escape")
	r.write("on")
	r.wantSaved(path, "on")
	if held.Err() != nil || hold.InUse() {
		t.Fatal("our own keys passed for the person's")
	}

	person.press("escape")
	wantStopped(held, t, "Esc")
	if err := r.Type(held, w, "x"); !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("typing after Esc: %v", err)
	}
	if hold.Release(); bindsEscape(r.Env()) {
		t.Error("the binding has outlasted the hold")
	}
}

func TestEscOutlastsAReloadOfTheConfig(t *testing.T) {
	r := newRig(t, 1)
	r.edit("reload.txt", "")
	person := r.person()
	held, _ := r.hold()
	r.run("swaymsg", "reload")
	desktest.Eventually(t, "Esc stops the run", func() bool {
		person.press("escape")
		return held.Err() != nil
	})
}

func TestEscIsUnboundInWhateverModeTheRunEnds(t *testing.T) {
	r := newRig(t, 1, "mode resize bindsym h nop")
	_, hold := r.hold()
	r.run("swaymsg", "mode resize")
	if hold.Release(); bindsEscape(r.Env()) {
		t.Error("the binding has outlasted the hold")
	}
}

func TestThePersonsOwnBindingOfEscIsKept(t *testing.T) {
	r := newRig(t, 1, "bindcode --inhibited 9 nop theirs")
	_, hold := r.hold()
	if hold.Release(); !bindsEscape(r.Env()) {
		t.Error("their binding is gone")
	}
}

// holdEsc has a keyboard of the person's keep Esc down until the function is called.
func (r rig) holdEsc() (letGo func()) {
	r.t.Helper()
	conn, err := wire.Dial(r.t.Context(), r.Env().Get("WAYLAND_DISPLAY"))
	desktest.Must(r.t, err)
	keys := keymap.New()
	keyboard, err := wlr.NewClient(r.t.Context(), conn, keys)
	desktest.Must(r.t, err)
	r.t.Cleanup(keyboard.Close)
	strokes := keys.Strokes(platform.Chord{"escape"})
	desktest.Must(r.t, keyboard.Keys(r.t.Context(), strokes[:1]))
	return func() { desktest.Must(r.t, keyboard.Keys(r.t.Context(), strokes[1:])) }
}

func TestSwayOutlivesAnEscThatIsDownAsTheRunEnds(t *testing.T) {
	r := newRig(t, 1)
	r.edit("down.txt", "")
	for range 20 {
		_, hold := r.hold()
		letGo := r.holdEsc()
		hold.Release()
		r.windows() // which has sway use what it has freed
		letGo()
	}
}
