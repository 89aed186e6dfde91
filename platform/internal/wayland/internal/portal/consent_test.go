//go:build linux

package portal_test

import (
	"context"
	"errors"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xdp"
)

// shared is the fake portal's monitor.
var shared = image.Rect(10, 0, 14, 2)

func capture(t *testing.T, d platform.Screen) error {
	t.Helper()
	picture, err := d.Capture(t.Context(), shared)
	if err == nil && picture.RGBAAt(11, 1) != (color.RGBA{'u', 'v', 'w', 'x'}) {
		t.Errorf("captured %q", picture.Pix)
	}
	return err
}

func hold(t *testing.T, d platform.Seat) (context.Context, platform.Hold) {
	t.Helper()
	ctx, h, err := d.Hold(t.Context(), "a test")
	desktest.Must(t, err)
	t.Cleanup(h.Release)
	return ctx, h
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestConsentIsAskedOnceWhenPixelsAreNeeded(t *testing.T) {
	p := startPortal(t, 1, allows)
	d, closeIt := p.open(t)
	ctx, h := hold(t, d)
	p.wantDialogs(t, 0)
	desktest.Must(t, capture(t, d))
	p.end(t, "/anothers")
	desktest.Must(t, h.Check(ctx)) // which waits for the bus
	desktest.Must(t, errors.Join(capture(t, d), ctx.Err()))
	p.wantDialogs(t, 1)
	_, err := d.Capture(t.Context(), image.Rect(0, 0, 5, 5))
	desktest.WantFault(t, err, fault.Desktop, "no monitor that was shared")
	p.with(func() {
		if _, isAsked := p.asked["persist_mode"]; isAsked || exists(p.tokenFile()) {
			t.Error("a portal of version 1 was asked to remember")
		}
	})

	pid, _ := os.ReadFile(filepath.Join(p.env.Get("HOME"), "reader"))
	reader := "/proc/" + strings.TrimSpace(string(pid)) + "/cmdline"
	wasRunning := exists(reader)
	if closeIt(); !wasRunning || exists(reader) {
		t.Errorf("the reader ran: %t, and still runs: %t", wasRunning, exists(reader))
	}
}

func TestTheRestoreTokenIsPrivateAndServesOnce(t *testing.T) {
	p := startPortal(t, 2, allows)
	session := func(wantToken string, wantDialogs int) {
		t.Helper()
		s, err := xdp.Start(t.Context(), p.config(time.Minute))
		desktest.Must(t, err)
		s.Close()
		desktest.WantFile(t, p.tokenFile(), wantToken+"\n")
		p.wantDialogs(t, wantDialogs)
	}
	session("token-1", 1)
	session("token-2", 1)
	p.with(func() { p.token = "revoked" })
	session("token-3", 2)
	for _, path := range []string{p.tokenFile(), filepath.Dir(p.tokenFile())} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
}

func (p *fakePortal) config(patience time.Duration) xdp.Config {
	return xdp.Config{Bus: "unix:path=" + p.env.Get("XDG_RUNTIME_DIR") + "/bus", TokenFile: p.tokenFile(), Patience: patience}
}

func TestNoIsFinalWithinARun(t *testing.T) {
	for answer, words := range map[int]string{refuses: "was refused", closesIt: "was closed", allowsOnlyLooking: "without the keyboard"} {
		p := startPortal(t, 2, answer)
		d, _ := p.open(t)
		_, first := hold(t, d)
		desktest.WantFault(t, capture(t, d), fault.Desktop, words)
		desktest.WantFault(t, capture(t, d), fault.Desktop, words)
		p.wantDialogs(t, 1)
		first.Release()
		hold(t, d)
		desktest.WantFault(t, capture(t, d), fault.Desktop, words)
		p.wantDialogs(t, 2)
	}
}

func TestAnUnansweredDialogIsGivenUp(t *testing.T) {
	p := startPortal(t, 2, ignoresIt)
	_, err := xdp.Start(t.Context(), p.config(100*time.Millisecond))
	desktest.WantFault(t, err, fault.Desktop, "nobody answered the desktop's dialog about remote control within 100ms")
}

func TestEndingTheSharingStopsTheRunAndForgetsTheAnswer(t *testing.T) {
	p := startPortal(t, 2, allows)
	d, _ := p.open(t)
	ctx, _ := hold(t, d)
	desktest.Must(t, capture(t, d))
	p.end(t, "/session")
	desktest.Eventually(t, "the run has stopped", func() bool { return ctx.Err() != nil && capture(t, d) != nil })
	desktest.WantFault(t, context.Cause(ctx), fault.Cancelled, "ends screen sharing")
	desktest.WantFault(t, capture(t, d), fault.Cancelled, "ends screen sharing")
	if p.wantDialogs(t, 1); exists(p.tokenFile()) {
		t.Error("the next run would not ask")
	}
}

func TestTheLockScreenEndsTheSharingButNotTheConsent(t *testing.T) {
	p := startPortal(t, 2, allows)
	d, _ := p.open(t)
	ctx, h := hold(t, d)
	desktest.Must(t, capture(t, d))
	p.with(func() { p.isLocked = true })
	p.end(t, "/session")
	desktest.Eventually(t, "captures fail", func() bool { return fault.CodeOf(capture(t, d)) == fault.ScreenLocked })
	desktest.WantFault(t, h.Check(ctx), fault.ScreenLocked, "locked")
	p.with(func() { p.isLocked = false })
	desktest.Must(t, capture(t, d))
	p.wantDialogs(t, 1)
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	p := startPortal(t, 2, allows)
	d, _ := p.open(t)
	reader := filepath.Join(p.env.Get("PATH"), "gst-launch-1.0")
	desktest.Must(t, os.Remove(reader))
	desktest.WantFault(t, capture(t, d), fault.Desktop, "gstreamer1.0-tools")
	p.wantDialogs(t, 0)

	desktest.Must(t, os.WriteFile(reader, []byte("#!/bin/sh\necho 'no element \"pipewiresrc\"' >&2; exit 1\n"), 0o700))
	err := capture(t, d)
	if desktest.WantFault(t, err, fault.Desktop, "gstreamer1.0-pipewire"); err != nil && !strings.Contains(strings.Join(fault.From(err).Evidence, ""), "pipewiresrc") {
		t.Errorf("the evidence is %q", fault.From(err).Evidence)
	}

	_, err = p.bus.ReleaseName("org.freedesktop.portal.Desktop")
	desktest.Must(t, err)
	desktest.WantFault(t, capture(t, d), fault.Desktop, "xdg-desktop-portal-gnome")
}
