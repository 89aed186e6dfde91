package gnome

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/surface"
)

const (
	// switchTimeout is how long the shell gets to switch windows, and their apps to say so. Neither tells us by an event.
	switchTimeout = time.Second
	glance        = 15 * time.Millisecond
)

// Activate implements [platform.Screen] by the shell's own Alt+Esc, which goes to the window that was used last but one, and
// further back with each Esc. Their order is not told, so other windows of the workspace may come forward on the way.
func (s *Shell) Activate(ctx context.Context, w platform.Window) error {
	windows, now, err := s.survey(ctx)
	if err != nil || hasKeyboard(w, windows) {
		return err
	}
	if err := s.checkCanSwitch(ctx, w, now); err != nil {
		return err
	}
	for _, times := range hops(w, windows, now) {
		if !now.IsPlain { // our keys would go to what is open
			return fault.New(fault.FocusFailed, "a menu or a dialog of GNOME Shell has the keyboard").WithHint("close it")
		}
		if err := s.config.Cycle(ctx, times); err != nil {
			return err
		}
		if windows, now, err = s.awaitSwitch(ctx, now); err != nil || hasKeyboard(w, windows) {
			return err
		}
	}
	return fault.New(fault.FocusFailed, "window %q did not take the keyboard", w.Title).
		WithHint("bring it to this workspace, and click in it")
}

func hasKeyboard(w platform.Window, windows []platform.Window) bool {
	return slices.ContainsFunc(windows, func(other platform.Window) bool {
		return other.Active && (other.ID == w.ID || other.Kind == platform.Popup && other.PID == w.PID)
	})
}

func (s *Shell) checkCanSwitch(ctx context.Context, w platform.Window, now sight) error {
	i := slices.IndexFunc(now.tops, func(top atspi.TopLevel) bool { return surface.ID(top.Ref) == w.ID })
	switch {
	case i < 0:
		return fault.New(fault.WindowGone, "window %q is gone", w.Title)
	case len(candidatesFor(now.tops[i], now.Surfaces, nil)) == 0:
		return fault.New(fault.FocusFailed, "cannot tell where window %q is: GNOME Shell shows none of its size", w.Title).
			WithHint("maximise it, or add --headless to use a private desktop")
	}
	binding := exec.CommandContext(ctx, "gsettings", "get", "org.gnome.desktop.wm.keybindings", "cycle-windows")
	binding.Env = s.config.Env
	if keys, _ := binding.Output(); !strings.Contains(string(keys), "'<Alt>Escape'") { // they would reach an app
		return fault.New(fault.FocusFailed, "cannot bring window %q forward: Alt+Esc does not switch windows", w.Title).
			WithHint("click in it, or run `gsettings reset org.gnome.desktop.wm.keybindings cycle-windows`")
	}
	return nil
}

// hops returns the numbers of Esc to try. A hop leaves those further back where they are, so counting up visits every window.
// The likeliest comes first: windows are mostly stacked in the order of their use.
func hops(w platform.Window, windows []platform.Window, now sight) []int {
	stack := slices.DeleteFunc(slices.Clone(windows), func(other platform.Window) bool { return other.Hidden || other.Kind != platform.Normal })
	tries := []int{max(1, slices.IndexFunc(stack, func(other platform.Window) bool { return other.ID == w.ID }))}
	for times := range len(now.Surfaces) {
		tries = append(tries, times+1)
	}
	return tries
}

// awaitSwitch returns once an app has taken the keyboard. One without a tree never says so.
func (s *Shell) awaitSwitch(ctx context.Context, before sight) ([]platform.Window, sight, error) {
	was, _ := before.active()
	for deadline := time.Now().Add(switchTimeout); ; {
		_ = hands.Pause(ctx, glance) // the survey sees a cancellation
		windows, now, err := s.survey(ctx)
		if is, ok := now.active(); err != nil || ok && is.Ref != was.Ref || time.Now().After(deadline) {
			return windows, now, err
		}
	}
}
