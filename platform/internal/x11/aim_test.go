//go:build linux

package x11_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func TestAWindowInTheWayGetsNoInput(t *testing.T) {
	t.Parallel()
	d, ctx := desktest.Desktop(t), t.Context()
	app, cover := openXev(t, d, "300x200+100+100"), openXev(t, d, "200x200+200+150")
	at := app.middle()
	wantUnsent(t, d.Click(ctx, app.Window, at, platform.Left, 1), fault.StaleScreenshot)
	wantUnsent(t, d.Scroll(ctx, app.Window, at, image.Pt(0, 1)), fault.StaleScreenshot)
	wantUnsent(t, d.Drag(ctx, app.Window, at, at.Add(image.Pt(9, 9))), fault.StaleScreenshot)
	wantUnsent(t, d.Type(ctx, app.Window, "text"), fault.FocusFailed)
	if got := cover.count(t, d, "Press event") + app.count(t, d, "Press event"); got != 0 {
		t.Errorf("%d keys and buttons went down", got)
	}
}

func TestAWindowThatKeepsStealingTheFocusGetsNoKey(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	thief, app := openXev(t, d, "300x200+500+100"), openXev(t, d, "300x200+100+100")
	swap := fmt.Sprintf("windowfocus %d windowfocus %d ", thief.ID, app.ID)
	stealing := exec.CommandContext(t.Context(), "xdotool", "-")
	stealing.Env, stealing.Stdin = d.Env(), strings.NewReader(strings.Repeat(swap+"\n", 200_000))
	must(t, stealing.Start())
	var refused, typed int
	desktest.Eventually(t, "typing has often been let through, and often refused", func() bool {
		for range 20 {
			if err := d.Type(t.Context(), app.Window, "aB"+strings.Repeat("x", 30)); err == nil {
				typed++
			} else if refused++; fault.CodeOf(err) != fault.FocusFailed {
				t.Fatal(err)
			}
		}
		return min(refused, typed) >= 30
	})
	_ = stealing.Process.Kill()
	_ = stealing.Wait()
	if stolen, got := thief.count(t, d, "KeyPress"), app.count(t, d, "KeyPress"); stolen != 0 || got != 33*typed {
		t.Errorf("the thief got %d keys, and the app %d of %d", stolen, got, 33*typed)
	}
}

func TestADragThatIsCutShortEndsWhereItBegan(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	app := openXev(t, d, "300x200+100+100")
	from := app.middle()
	desktest.Eventually(t, "a drag has begun", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond) // less than any drag takes
		defer cancel()
		return !errors.Is(d.Drag(ctx, app.Window, from, from.Add(image.Pt(120, 60))), platform.ErrNotSent)
	})
	if got := app.count(t, d, fmt.Sprintf("root:(%d,%d)", from.X, from.Y)); got != 2 {
		t.Errorf("%d of the press and the release were at %v", got, from)
	}
}

func TestAnAppsOwnMenuTakesInput(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	app, _ := open(t, d, "mousepad")
	ctx, h := hold(t, d)
	popup := func() (menu platform.Window) {
		windows, err := d.Windows(ctx)
		must(t, err)
		if i := slices.IndexFunc(windows, func(w platform.Window) bool { return w.Kind == platform.Popup }); i >= 0 {
			menu = windows[i]
		}
		return menu
	}
	press(t, d, app, "alt+e")
	desktest.Eventually(t, "the menu is open", func() bool { return popup().ID != 0 })
	must(t, h.Check(ctx))
	menu := popup()
	at := menu.Bounds.Min.Add(image.Pt(30, 20))
	wantUnsent(t, d.Scroll(ctx, app, at, image.Pt(0, 1)), fault.StaleScreenshot)
	must(t, d.Scroll(ctx, menu, at, image.Pt(0, 1)))
	press(t, d, app, "escape")
	desktest.Eventually(t, "the menu is closed", func() bool { return popup().ID == 0 })
}
