//go:build linux

package x11_test

import (
	"bytes"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func capture(t *testing.T, d platform.Desktop, area image.Rectangle) *image.RGBA {
	t.Helper()
	picture, err := d.Capture(t.Context(), area)
	must(t, err)
	return picture
}

// showsOverlay asks a desktop that does not know the overlay, and so sees what the person does.
func showsOverlay(t *testing.T, d platform.Desktop, at image.Point) bool {
	t.Helper()
	return capture(t, d, image.Rectangle{at, at.Add(image.Pt(1, 1))}).At(at.X, at.Y) == color.RGBA{0xe8, 0x59, 0x0c, 0xff}
}

func TestTheOverlayIsOnlyForThePerson(t *testing.T) {
	t.Parallel()
	screen := desktest.Desktop(t)
	d, border, onRing := visit(t, screen), image.Pt(1, 400), image.Pt(16, 0)
	open(t, screen, "xlogo", "-bg", "red", "-geometry", "300x200+500+0")
	open(t, screen, "xlogo", "-shape", "-geometry", "200x200-0+300")
	desktest.Run(t, screen, "xsetroot", "-mod", "7", "5")
	app := openXev(t, screen, "300x200+0+300")
	var plain *image.RGBA
	desktest.Eventually(t, "the screen is still", func() bool {
		before := capture(t, d, d.Bounds())
		app.count(t, screen, "")
		plain = capture(t, d, d.Bounds())
		return bytes.Equal(before.Pix, plain.Pix)
	})
	windows, err := d.Windows(t.Context())
	must(t, err)

	ctx, h := hold(t, d)
	desktest.Eventually(t, "the picture is as it was", func() bool { return bytes.Equal(capture(t, d, d.Bounds()).Pix, plain.Pix) })
	app.count(t, screen, "")
	changed := d.NextChange(windows...)
	for _, at := range []image.Point{{800, 100}, app.middle()} {
		desktest.Eventually(t, "the ring shows", func() bool {
			h.Aim(at)
			return showsOverlay(t, screen, at.Add(onRing))
		})
		if !bytes.Equal(capture(t, d, d.Bounds()).Pix, plain.Pix) {
			t.Errorf("with the ring at %v, the picture differs", at)
		}
	}
	if now, err := d.Windows(ctx); err != nil || !slices.Equal(now, windows) {
		t.Errorf("the windows were %+v\nand are %+v, %v", windows, now, err)
	}
	desktest.Eventually(t, "the ring has gone", func() bool { return !showsOverlay(t, screen, app.middle().Add(onRing)) })
	select {
	case <-changed:
		t.Error("the overlay counts as a change")
	default:
	}

	h.Aim(app.middle())
	for _, at := range []image.Point{app.middle().Add(onRing), border} {
		must(t, d.Click(ctx, app.Window, at, platform.Left, 1))
	}
	if got := app.count(t, screen, "ButtonPress"); got != 2 {
		t.Errorf("%d of 2 clicks went through", got)
	}
	open(t, screen, "dmenu")
	desktest.Eventually(t, "the border is on top again", func() bool { return showsOverlay(t, screen, image.Pt(1, 10)) })
	h.Release()
	if showsOverlay(t, screen, border) {
		t.Error("the border outlasts the hold")
	}
	if hold(t, screen); showsOverlay(t, d, border) {
		t.Error("a private desktop has a border")
	}
}

func TestTheOverlayCastsNoShadowUnderACompositor(t *testing.T) {
	t.Parallel()
	screen := desktest.Desktop(t)
	d, app := visit(t, screen), openXev(t, screen, "300x200+0+300")
	_, err := screen.Start(platform.Command{Args: []string{"xcompmgr", "-c"}}, nil)
	must(t, err)
	desktest.Eventually(t, "the compositor runs", func() bool {
		return strings.Contains(desktest.Run(t, screen, "xwininfo", "-root", "-children"), "xcompmgr")
	})
	_, h := hold(t, d)
	area := image.Rectangle{app.Bounds.Min.Add(image.Pt(0, 80)), app.Bounds.Max} // which xev leaves white
	desktest.Eventually(t, "the ring shows", func() bool {
		h.Aim(app.middle())
		return showsOverlay(t, screen, app.middle().Add(image.Pt(16, 0)))
	})
	if slices.Min(capture(t, d, area).Pix) != 0xff {
		t.Error("the picture has a trace of the overlay")
	}
}
