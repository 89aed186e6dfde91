//go:build linux

package vnc_test

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

// wantSamePixels compares a capture with the X server's own dump, which never has the pointer. An app may still be painting.
func wantSamePixels(t *testing.T, d platform.Desktop, server *desktest.VNC) {
	t.Helper()
	desktest.Eventually(t, "the capture equals the X server's pixels", func() bool {
		dump := []byte(server.Run(t, "xwd", "-root", "-silent"))
		field := func(n int) int { return int(binary.BigEndian.Uint32(dump[4*n:])) }
		screen, pixelBytes, stride := image.Rect(0, 0, field(4), field(5)), field(11)/8, field(12)
		bgr := dump[len(dump)-stride*screen.Dy():]
		got, err := d.Capture(t.Context(), screen)
		desktest.Must(t, err)
		for y := range screen.Dy() {
			for x := range screen.Dx() {
				if p := bgr[y*stride+pixelBytes*x:]; got.RGBAAt(x, y) != (color.RGBA{p[2], p[1], p[0], 0xff}) {
					return false
				}
			}
		}
		return d.Bounds() == screen
	})
}

func TestTheScreenIsOneWindowWithTheServersPixels(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), desktest.StartVNC(t)
	server.Start(t, "galculator")
	server.AwaitFocus(t, "galculator")
	d := server.Open(t)
	w, screen := windowOf(t, d), image.Rect(0, 0, 1280, 800)
	if want := (platform.Window{ID: 1, Title: "Far away", App: "VNC", Bounds: screen, Outer: screen, Active: true, Trusted: true}); w != want {
		t.Errorf("got %+v", w)
	}
	wantSamePixels(t, d, server)

	changed := d.NextChange(w)
	server.Run(t, "xdotool", "getwindowfocus", "windowmove", "--sync", "300", "200") // which is sent as a copy
	desktest.Must(t, d.Type(ctx, w, "123"))
	desktest.Must(t, d.Move(ctx, image.Pt(900, 600)))
	wantSamePixels(t, d, server)
	if !isClosed(changed) {
		t.Error("no change was seen")
	}

	if tree, err := d.Tree(ctx, []platform.Window{w}); err != nil || tree.Gap != platform.NoTree || len(tree.Elements) > 0 {
		t.Errorf("got %v, %v", tree, err)
	}
	_, err := d.FindApp("Mousepad", "")
	desktest.WantFault(t, err, fault.Unsupported, "on the remote machine")
	_, err = d.Start(platform.Command{Args: []string{"mousepad"}}, nil)
	desktest.WantFault(t, err, fault.Usage, "on the remote machine")
}

func TestResize(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), desktest.StartVNC(t)
	d, xev := server.Open(t), startWitness(t, server)
	before := windowOf(t, d)
	desktest.Must(t, d.Move(ctx, image.Pt(700, 500))) // a pointer that a resize pushes aside is painted into the picture
	for _, size := range []string{"800x600", "1600x1200"} {
		server.Run(t, "xrandr", "-s", size)
		wantSamePixels(t, d, server)
	}
	err := d.Click(ctx, before, image.Pt(100, 100), platform.Left, 1)
	if desktest.WantFault(t, err, fault.StaleScreenshot, "1600x1200"); !errors.Is(err, platform.ErrNotSent) {
		t.Error("it counts as sent")
	}
	desktest.Must(t, d.Click(ctx, windowOf(t, d), image.Pt(200, 150), platform.Left, 1))
	xev.want(t, "+1@200,150 -1@200,150")
}
