//go:build linux && full

package wayland_test

import (
	"fmt"
	"image"
	"image/color"
	"net"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform/desktop"
)

var red = color.RGBA{R: 255, A: 255}

// redPart returns the box around all that is red in an area.
func (r rig) redPart(area image.Rectangle) (box image.Rectangle) {
	picture, err := r.Capture(r.t.Context(), area)
	desktest.Must(r.t, err)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if picture.RGBAAt(x, y) == red {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestCaptureIsUprightAtEachScaleAndTransform(t *testing.T) {
	r := newRig(t, 1, `for_window [app_id="foot"] floating enable, border none`, "output * mode 1800x1200")
	r.launch("Red", "foot", "--title=Red", "--override=colors.background=ff0000", "--override=csd.preferred=none", "sleep", "600")
	for _, scale := range []string{"1", "1.5", "2"} {
		for _, transform := range []string{"normal", "90", "180", "270", "flipped", "flipped-90", "flipped-180", "flipped-270"} {
			r.run("swaymsg", fmt.Sprintf("output * scale %s transform %s; resize set 200 120, move position 130 220", scale, transform))
			desktest.Eventually(t, "the window is seen where it is, at "+scale+" and "+transform, func() bool {
				want := r.await("Red").Bounds
				seen := r.redPart(image.Rect(100, 200, 400, 400))
				return want.Min == image.Pt(130, 220) && seen.In(want) && want.Inset(1).In(seen)
			})
		}
	}
}

func TestSeveralMonitors(t *testing.T) {
	r := newRig(t, 2, "output HEADLESS-1 position 0 0", "output HEADLESS-2 mode 2000x1600 scale 2 transform 90 position -800 100")
	if got := r.Bounds(); got != image.Rect(-800, 0, 1280, 1100) {
		t.Fatalf("the screen is %v", got)
	}
	desktest.WantFault(t, r.Move(t.Context(), image.Pt(-400, 50)), fault.Usage, "on no monitor")
	_, err := desktop.Open(t.Context(), desktop.Options{Env: r.Env(), Monitor: "3"})
	if desktest.WantFault(t, err, fault.Usage, `no monitor "3"`); len(fault.From(err).Evidence) != 2 {
		t.Errorf("the monitors are listed as %q", fault.From(err).Evidence)
	}

	r.Desktop = r.sway.Open(t, "HEADLESS-2")
	if got := r.Bounds(); got != image.Rect(-800, 100, 0, 1100) {
		t.Fatalf("the monitor is %v", got)
	}
	desktest.WantFault(t, r.Move(t.Context(), image.Pt(400, 400)), fault.Usage, "outside the screen")
	r.run("swaymsg", "focus output HEADLESS-2")
	_, path := r.edit("left.txt", "left")
	r.click("Edit", "Select All", "Edit", "Convert", "To Uppercase")
	r.wantSaved(path, "LEFT")
}

func TestCompositorThatDiesOrHangs(t *testing.T) {
	for signal, words := range map[syscall.Signal]string{syscall.SIGKILL: "closed the connection", syscall.SIGSTOP: "did not answer"} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newRig(t, 1)
			_, _, err := r.Hold(t.Context(), "a test")
			desktest.Must(t, err)
			changed := r.NextChange()
			desktest.Must(t, r.sway.Process.Signal(signal))
			<-changed
			_, err = r.Capture(t.Context(), r.Bounds())
			desktest.WantFault(t, err, fault.Desktop, words)
			_, err = r.Windows(t.Context())
			desktest.WantFault(t, err, fault.Desktop, words)
			desktest.WantFault(t, r.Move(t.Context(), image.Pt(9, 9)), fault.Desktop, words)
		})
	}
}

// Without its own socket sway is as any other wlroots compositor, and SWAYSOCK may be that of a sway around it.
func TestOtherWlrootsCompositorIsRefused(t *testing.T) {
	r := newRig(t, 1)
	desktest.Must(t, syscall.Unlink(r.Env().Get("SWAYSOCK")))
	outer := filepath.Join(r.Env().Get("HOME"), "outer.sock")
	listener, err := net.Listen("unix", outer)
	desktest.Must(t, err)
	defer listener.Close()
	_, err = desktop.Open(t.Context(), desktop.Options{Env: r.Env().With("SWAYSOCK=" + outer)})
	desktest.WantFault(t, err, fault.Desktop, "does not say where its windows are")
}
