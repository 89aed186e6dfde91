//go:build linux

package vnc_test

import (
	"errors"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/vnc"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

func TestLookingReconnects(t *testing.T) {
	t.Parallel()
	server := desktest.StartVNC(t)
	line := startLine(t, server.Address)
	d := open(t, configFor(t, line.address, server.Password))

	changed := d.NextChange()
	line.cut(2)
	desktest.Eventually(t, "the loss counts as a change", func() bool { return isClosed(changed) })
	startWitness(t, server)
	wantSamePixels(t, d, server)
}

func TestInputIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), desktest.StartVNC(t)
	line := startLine(t, server.Address)
	d, xev := open(t, configFor(t, line.address, server.Password)), startWitness(t, server)
	w, at := windowOf(t, d), image.Pt(200, 150)
	wantInDoubt := func(err error) {
		t.Helper()
		if desktest.WantFault(t, err, fault.StaleSnapshot, "may have been sent"); errors.Is(err, platform.ErrNotSent) {
			t.Error("it counts as not sent")
		}
	}

	line.cut(0)
	err := d.Click(ctx, w, at, platform.Right, 1)
	if desktest.WantFault(t, err, fault.StaleScreenshot, "no input was sent"); !errors.Is(err, platform.ErrNotSent) {
		t.Error("it counts as sent")
	}

	line.cutAfter(leftDown(200, 150))
	wantInDoubt(d.Drag(ctx, w, at, image.Pt(400, 300)))
	xev.want(t, "+1@200,150 -1@200,150")

	const control = 0xffe3
	line.cutAfter(keyDown(control))
	wantInDoubt(d.Press(ctx, w, platform.Chord{"ctrl", "s"}))
	xev.want(t, "+Control_L -Control_L")
	if !line.hasCarried(rfb.Key(control, false)) { // TigerVNC does not wait to be told
		t.Error("the new connection has not released Control")
	}

	line.cutAfter(leftDown(200, 150))
	wantInDoubt(d.Click(ctx, w, at, platform.Left, 1, "shift"))
	xev.wantAmong(t, "+Shift_L +1@200,150 -1@200,150 -Shift_L")

	line.cutAfter(rfb.Key('b', false))
	err = d.Type(ctx, w, "ab"+strings.Repeat("c", 100))
	if short, _ := errors.AsType[platform.CutShort](err); short.Typed < 2 || short.Typed > 32 {
		t.Errorf("got %v", err)
	}
	wantInDoubt(err)
	desktest.Must(t, d.Type(ctx, w, "z"))
	xev.want(t, "+a -a +b -b +z -z")
}

func TestASilentLineIsRedialledAndADeadOneGivenUp(t *testing.T) {
	t.Parallel()
	server := desktest.StartVNC(t)
	line := startLine(t, server.Address)
	d := open(t, vnc.Impatient(configFor(t, line.address, server.Password), time.Minute, 2*time.Second, 2*time.Second))
	w := windowOf(t, d)

	line.mute()
	desktest.Must(t, d.Sync(t.Context(), w))

	line.close()
	line.cut(0)
	err := d.Press(t.Context(), w, platform.Chord{"a"})
	if desktest.WantFault(t, err, fault.Desktop, "is gone", "no input was sent", "refused"); !errors.Is(err, platform.ErrNotSent) {
		t.Error("it counts as sent")
	}
}
