//go:build linux

package vnc_test

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func TestPointer(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), desktest.StartVNC(t)
	d, xev := server.Open(t), startWitness(t, server)
	w, at := windowOf(t, d), image.Pt(200, 150)

	desktest.Must(t, d.Click(ctx, w, at, platform.Left, 2))
	xev.want(t, "+1@200,150 -1@200,150 +1@200,150 -1@200,150")
	desktest.Must(t, d.Click(ctx, w, at, platform.Right, 1))
	xev.want(t, "+3@200,150 -3@200,150")
	desktest.Must(t, d.Scroll(ctx, w, at, image.Pt(-1, 2)))
	xev.want(t, "+5@200,150 -5@200,150 +5@200,150 -5@200,150 +6@200,150 -6@200,150")
	desktest.Must(t, d.Scroll(ctx, w, at, image.Pt(1, -1)))
	xev.want(t, "+4@200,150 -4@200,150 +7@200,150 -7@200,150")
	desktest.Must(t, d.Drag(ctx, w, at, image.Pt(400, 300)))
	xev.want(t, "+1@200,150 -1@400,300")
	desktest.Must(t, d.Click(ctx, w, image.Pt(400, 300), platform.Left, 1, "ctrl", "shift"))
	xev.wantAmong(t, "+Control_L +Shift_L +1@400,300 -1@400,300 -Shift_L -Control_L")

	if got, _ := server.Open(t).Pointer(ctx); got != image.Pt(400, 300) {
		t.Errorf("another connection has the pointer at %v", got)
	}
	desktest.Must(t, d.CheckInput(ctx))
	if got := server.Run(t, "xdotool", "getmouselocation"); !strings.HasPrefix(got, "x:400 y:300 ") {
		t.Errorf("the pointer is at %s", got)
	}
	err := d.Drag(ctx, w, at, image.Pt(1280, 0))
	if desktest.WantFault(t, err, fault.Usage, "outside the screen"); !errors.Is(err, platform.ErrNotSent) {
		t.Error("a refused drag counts as sent")
	}
}

func TestChords(t *testing.T) {
	t.Parallel()
	server := desktest.StartVNC(t)
	d, xev := server.Open(t), startWitness(t, server)
	for keys, want := range map[string]string{
		"ctrl+s":       "+Control_L +s -s -Control_L",
		"ctrl+shift+t": "+Control_L +Shift_L +T -T -Shift_L -Control_L",
		"ctrl++":       "+Control_L +Shift_L +plus -plus -Shift_L -Control_L",
		"shift+left":   "+Shift_L +Left -Left -Shift_L",
		"A":            "+Shift_L +A -A -Shift_L",
		"f5":           "+F5 -F5",
	} {
		chord, err := platform.ParseChord(keys)
		desktest.Must(t, err)
		desktest.Must(t, d.Press(t.Context(), windowOf(t, d), chord))
		xev.want(t, want)
	}
}

func TestTypingIsExact(t *testing.T) {
	t.Parallel()
	ctx, server, file := t.Context(), desktest.StartVNC(t), desktest.File(t, "note.txt", "")
	d := server.Open(t)
	server.Start(t, "mousepad", "--disable-server", file)
	server.AwaitFocus(t, "note.txt")
	server.Run(t, "xdotool", "key", "Caps_Lock")

	const text = "一 The Quick brown fox: `1234567890-=[]\\;',./ ~!@#$%^&*()_+{}|\"<>?\n\tÉté, 你好世界 こん 한글 Жя 🙂\n"
	w := windowOf(t, d)
	desktest.Must(t, d.Type(ctx, w, text))
	desktest.Must(t, d.Press(ctx, w, platform.Chord{"ctrl", "s"}))
	desktest.WantFile(t, file, text)

	if err := d.Type(ctx, w, "a\x1b"); !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("a control character gives %v", err)
	}
}

func TestCancellingLeavesNothingHeld(t *testing.T) {
	t.Parallel()
	server := desktest.StartVNC(t)
	line := startLine(t, server.Address)
	config := configFor(t, line.address, server.Password)
	config.KeyDelay = time.Hour
	d, xev := open(t, config), startWitness(t, server)
	w := windowOf(t, d)
	cancelledAt := func(message []byte) context.Context {
		ctx, cancel := context.WithCancel(t.Context())
		line.on(message, cancel)
		return ctx
	}

	err := d.Type(cancelledAt(keyDown('A')), w, "ABC")
	if short, _ := errors.AsType[platform.CutShort](err); short.Typed != 1 || short.Of != 3 || !errors.Is(err, context.Canceled) || errors.Is(err, platform.ErrNotSent) {
		t.Errorf("got %v", err)
	}
	xev.want(t, "+Shift_L +A -A -Shift_L")

	ctx := cancelledAt(leftDown(200, 150))
	if err := d.Drag(ctx, w, image.Pt(200, 150), image.Pt(400, 300)); !errors.Is(err, context.Canceled) || errors.Is(err, platform.ErrNotSent) {
		t.Errorf("got %v", err)
	}
	xev.want(t, "+1@200,150 -1@200,150")

	_ = d.Click(cancelledAt(leftDown(210, 160)), w, image.Pt(210, 160), platform.Left, 1, "shift")
	xev.wantAmong(t, "+Shift_L +1@210,160 -1@210,160 -Shift_L")

	if err := d.Press(ctx, w, platform.Chord{"x"}); !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("got %v", err)
	}
	desktest.Must(t, d.Press(t.Context(), w, platform.Chord{"y"}))
	if xev.want(t, "+y -y"); slices.Contains(xev.events(), "+x") {
		t.Error("a key went out after its cancellation")
	}
}
