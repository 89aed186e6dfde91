//go:build linux && full

package wayland_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func (r rig) hold() (context.Context, platform.Hold) {
	r.t.Helper()
	ctx, hold, err := r.Hold(r.t.Context(), "a test")
	desktest.Must(r.t, err)
	return ctx, hold
}

func wantStopped(ctx context.Context, t *testing.T, means string) {
	t.Helper()
	desktest.Eventually(t, "the run is stopped", func() bool { return ctx.Err() != nil })
	desktest.WantFault(t, context.Cause(ctx), fault.Cancelled, means)
}

func TestRunGivesWayAndStopsInTheCorner(t *testing.T) {
	r := newRig(t, 1)
	person := r.person()
	held, hold := r.hold()
	desktest.Must(t, r.Move(held, image.Point{}))
	desktest.Must(t, r.Move(held, image.Pt(50, 50)))
	if held.Err() != nil || hold.InUse() {
		t.Fatal("our own pointer passed for the person's")
	}
	desktest.Eventually(t, "the person is noticed", func() bool {
		desktest.Must(t, person.Move(t.Context(), image.Pt(300, 300)))
		return hold.InUse()
	})
	desktest.Must(t, hold.AwaitIdle(held))
	desktest.Must(t, person.Move(t.Context(), image.Point{}))
	wantStopped(held, t, "corner")
}

func TestBorderShowsButIsInNoCaptureAndTakesNoClicks(t *testing.T) {
	r := newRig(t, 1, "default_border none")
	_, path := r.edit("border.txt", "")
	onlooker, orange := r.person(), color.RGBA{0xe8, 0x59, 0x0c, 0xff}
	edges := func(of rig) (count int) {
		picture, err := of.Capture(t.Context(), r.Bounds())
		desktest.Must(t, err)
		for _, at := range []image.Point{{2, 400}, {1277, 400}, {600, 2}, {600, 797}} {
			if picture.RGBAAt(at.X, at.Y) == orange {
				count++
			}
		}
		return count
	}
	_, hold := r.hold()
	if seen, ours := edges(onlooker), edges(r); seen != 4 || ours != 0 {
		t.Errorf("%d edges show, and %d in our own capture", seen, ours)
	}
	r.write("edge")
	r.clickAt(image.Pt(centre(r.element("File").Bounds).X, 1), platform.Left)
	r.click("Save")
	desktest.WantFile(t, path, "edge")
	if hold.Release(); edges(onlooker) != 0 {
		t.Error("the border has outlasted the hold")
	}
}

func TestNoClickGoesToWhatCoversAWindow(t *testing.T) {
	r := newRig(t, 1, `for_window [title="Mousepad$"] floating enable, resize set 1280 700`)
	pressed := desktest.File(t, "pressed", "")
	r.sway.Start(t, "swaynag", "--message=Beware", "--background=ff0000", "--button-background=ff0000", "--button-no-terminal", strings.Repeat("Yes ", 30), "rm "+pressed)
	desktest.Eventually(t, "the bar shows", func() bool { return !r.redPart(r.Bounds()).Empty() })
	r.edit("under.txt", "")
	r.run("swaymsg", "move absolute position 0 0")
	w, at := r.await("under.txt"), centre(r.redPart(r.Bounds())).Add(image.Pt(200, 0))
	for _, err := range []error{r.Click(t.Context(), w, at, platform.Left, 1), r.Scroll(t.Context(), w, at, image.Pt(0, 1)), r.Drag(t.Context(), w, at, centre(w.Bounds))} {
		if desktest.WantFault(t, err, fault.StaleScreenshot, "a notification, a panel"); !errors.Is(err, platform.ErrNotSent) {
			t.Errorf("%v may have been sent", err)
		}
	}
	r.clickAt(centre(w.Bounds), platform.Left)
	if _, err := os.Stat(pressed); err != nil {
		t.Error("the bar's button was pressed")
	}
}

func TestLockedScreenGetsNoInput(t *testing.T) {
	r := newRig(t, 1)
	w, path := r.edit("locked.txt", "")
	_, hold := r.hold()
	locker := r.sway.Start(t, "swaylock", "--color=ff0000")
	desktest.Eventually(t, "the lock screen shows", func() bool { return !r.redPart(r.Bounds()).Empty() })
	for _, err := range []error{
		hold.Check(t.Context()), r.Activate(t.Context(), w), r.Type(t.Context(), w, "secret"),
		r.Press(t.Context(), w, platform.Chord{"x"}), r.Click(t.Context(), w, centre(w.Bounds), platform.Left, 1),
	} {
		desktest.WantFault(t, err, fault.ScreenLocked, "locked")
	}
	desktest.Must(t, locker.Signal(syscall.SIGUSR1)) // which unlocks
	desktest.Eventually(t, "the screen is unlocked", func() bool { return hold.Check(t.Context()) == nil })
	desktest.Must(t, r.Activate(t.Context(), w))
	r.write("open")
	r.wantSaved(path, "open")
}

func TestNoKeyGoesToABindingMode(t *testing.T) {
	r := newRig(t, 1, "mode system bindsym e exit")
	w, path := r.edit("mode.txt", "")
	r.run("swaymsg", "mode system")
	desktest.WantFault(t, r.Type(t.Context(), w, "the"), fault.FocusFailed, `mode "system"`)
	r.run("swaymsg", "mode default")
	r.write("the")
	r.wantSaved(path, "the")
}

func TestClipboardIsPutBackAndOutlivesUs(t *testing.T) {
	r := newRig(t, 1)
	r.person() // a keyboard that stays
	r.edit("copy.txt", "the run's")
	holds := func(text string) func() bool {
		return func() bool { return r.run("sh", "-c", "wl-paste --no-newline || true") == text }
	}
	r.sway.Start(t, "wl-copy", "--foreground", "the person's é")
	desktest.Eventually(t, "the person has copied", holds("the person's é"))
	r.hold()
	r.press("ctrl+a", "ctrl+c")
	desktest.Eventually(t, "the run has copied", holds("the run's"))
	desktest.Must(t, r.Close())
	desktest.Eventually(t, "the clipboard is back", holds("the person's é"))
}

func TestLaunchedAppGetsAKeymapAfterAnotherRunHasLeft(t *testing.T) {
	r := newRig(t, 1)
	r.edit("keys.txt", "")
	other := r.person()
	other.write("theirs was the last keyboard")
	desktest.Must(t, other.Close())
	desktest.Eventually(t, "it has left", func() bool { return strings.Count(r.run("swaymsg", "-rt", "get_inputs"), `"type": "keyboard"`) == 1 })
	log := desktest.File(t, "log", "")
	r.launch("Witness", "sh", "-c", `WAYLAND_DEBUG=1 exec foot --title=Witness sleep 600 2>"$0"`, log)
	desktest.Eventually(t, "it has had a keymap", func() bool {
		events, _ := os.ReadFile(log)
		return strings.Contains(string(events), ".keymap(")
	})
}

func TestLockedScreenGetsNoInputForAWindowThatOpensBehindIt(t *testing.T) {
	r := newRig(t, 1)
	r.edit("before.txt", "")
	r.sway.Start(t, "swaylock", "--color=ff0000")
	desktest.Eventually(t, "the lock screen shows", func() bool { return !r.redPart(r.Bounds()).Empty() })
	r.sway.Start(t, "mousepad", "--disable-server")
	desktest.Eventually(t, "the window has opened", func() bool { return len(r.windows()) == 2 })
	for _, w := range r.windows() {
		desktest.WantFault(t, r.Type(t.Context(), w, "secret"), fault.ScreenLocked, "locked")
		desktest.WantFault(t, r.Click(t.Context(), w, centre(w.Bounds), platform.Left, 1), fault.ScreenLocked, "locked")
	}
}

func TestTypingIsExactAfterSwayHasSetUpItsKeyboardsAgain(t *testing.T) {
	r := newRig(t, 1, "input type:keyboard xkb_layout de")
	_, path := r.edit("layout.txt", "")
	r.write("yz@é")
	for _, command := range []string{"reload", "input type:keyboard xkb_layout fr"} {
		r.run("swaymsg", command)
		r.person() // whose keymap is like ours
		r.write(" yz@é")
	}
	r.wantSaved(path, "yz@é yz@é yz@é")
}
