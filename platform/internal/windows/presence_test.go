//go:build windows && full

package windows_test

import (
	"context"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/kbinani/screenshot"
	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/overlay"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// person marks input as a keyboard's own is marked.
const person win32.Sender = 0

func send(t *testing.T, events ...win32.Input) {
	t.Helper()
	_, err := win32.Send(events...)
	desktest.Must(t, err)
}

func personMoves(t *testing.T, to image.Point) {
	send(t, person.Mouse(win.MOUSEEVENTF_MOVE|win.MOUSEEVENTF_ABSOLUTE|win.MOUSEEVENTF_VIRTUALDESK, win32.Monitors().Absolute(to), 0))
}

func hold(t *testing.T, d platform.Desktop) (context.Context, platform.Hold) {
	t.Helper()
	ctx, h, err := d.Hold(t.Context(), t.Name())
	desktest.Must(t, err)
	t.Cleanup(h.Release)
	return ctx, h
}

func TestThePersonStopsARunAndWeDoNot(t *testing.T) {
	a := openApp(t, "")
	for means, stop := range map[string]func(){
		"Esc":    func() { send(t, person.Key(0, win.VK_ESCAPE, 1), person.Key(win.KEYEVENTF_KEYUP, win.VK_ESCAPE, 1)) },
		"corner": func() { personMoves(t, image.Point{}) },
	} {
		ctx, h := hold(t, a)
		a.press("escape")
		desktest.Must(t, a.Move(ctx, image.Point{}))
		desktest.Must(t, a.Move(ctx, image.Pt(300, 300)))
		stop()
		eventually(t, "the run stopped", func() bool { return ctx.Err() != nil })
		if cause := context.Cause(ctx); fault.CodeOf(cause) != fault.Cancelled || !strings.Contains(cause.Error(), means) {
			t.Errorf("%s stopped it with: %v", means, cause)
		}
		h.Release()
	}
}

func TestInputGivesWayToThePerson(t *testing.T) {
	a := openApp(t, "")
	ctx, h := hold(t, a)
	personMoves(t, image.Pt(400, 400))
	eventually(t, "their move was noticed", h.InUse)
	desktest.Must(t, h.AwaitIdle(ctx))
	painted := a.NextChange(a.window)
	go func() {
		<-painted
		_, _ = win32.Send(person.Key(0, win.VK_SHIFT, 0), person.Key(win.KEYEVENTF_KEYUP, win.VK_SHIFT, 0))
	}()
	if err := a.Type(ctx, a.window, strings.Repeat("line\n", 500)); fault.CodeOf(err) != fault.StaleSnapshot {
		t.Errorf("typing went on after their key: %v", err)
	}
}

func TestTheBorderShowsButNotToUs(t *testing.T) {
	a := openApp(t, "")
	edge, orange := image.Pt(1, 300), color.RGBA{0xe8, 0x59, 0x0c, 0xff}
	isDrawn := func() bool {
		screen, err := screenshot.CaptureRect(a.Bounds())
		return err == nil && screen.RGBAAt(edge.X, edge.Y) == orange
	}
	ctx, h := hold(t, a)
	eventually(t, "the border showed", isDrawn)

	picture, err := a.Capture(ctx, a.Bounds())
	desktest.Must(t, err)
	if slices.Contains(unsafe.Slice((*color.RGBA)(unsafe.Pointer(&picture.Pix[0])), len(picture.Pix)/4), orange) {
		t.Error("the border is in our capture")
	}
	stack, err := a.Windows(ctx)
	desktest.Must(t, err)
	if slices.ContainsFunc(stack, func(w platform.Window) bool { return win32.Window(w.ID).Class() == overlay.Class }) {
		t.Error("the border is listed")
	}
	if win32.WindowAt(edge).Class() == overlay.Class || win32.Foreground() != win32.Window(a.window.ID) {
		t.Error("the border takes clicks, or has taken the keyboard")
	}
	h.Release()
	eventually(t, "the border went", func() bool { return !isDrawn() })
}

func TestTheClipboardIsPutBackUnlessItIsSecret(t *testing.T) {
	a := openApp(t, "ours")
	text := win32.Format(win.CF_UNICODETEXT)
	holds := func(want string) func() bool {
		return func() (is bool) {
			win32.WithClipboard(func() { is = strings.ReplaceAll(string(text.Get(100)), "\x00", "") == want })
			return is
		}
	}
	for mark, want := range map[string]string{"any format": "hi", "ExcludeClipboardContentFromMonitorProcessing": "ours"} {
		eventually(t, "the person copied", func() bool {
			return win32.WithClipboard(func() {
				win.EmptyClipboard()
				text.Set([]byte("h\x00i\x00\x00\x00"))
				win32.FormatCalled(mark).Set([]byte{1})
			})
		})
		_, h := hold(t, a)
		a.press("ctrl+a", "ctrl+c")
		eventually(t, "the run copied", holds("ours"))
		h.Release()
		eventually(t, "the clipboard held "+want, holds(want))
	}
}
