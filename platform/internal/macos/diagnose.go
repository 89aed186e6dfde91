//go:build unix

package macos

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/macos/internal/launch"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

// A permission is a page of Privacy & Security in System Settings.
type permission struct{ page, anchor, allows string }

var (
	accessibility   = permission{"Accessibility", "Privacy_Accessibility", "read windows or send input"}
	screenRecording = permission{"Screen Recording", "Privacy_ScreenCapture", "capture the screen"}
	inputMonitoring = permission{"Input Monitoring", "Privacy_ListenEvent", "hear Esc, which stops a run"}
)

func (d *Desktop) errNotAllowed(p permission) error {
	return fault.New(fault.Desktop, "macOS does not let run-task %s: the %s permission is missing", p.allows, p.page).WithHint("%s", d.howToAllow(p))
}

func (d *Desktop) howToAllow(p permission) string {
	return fmt.Sprintf("in System Settings > Privacy & Security > %s, switch on %s, or add it with +, and then quit and reopen it; "+
		"`open 'x-apple.systempreferences:com.apple.preference.security?%s'` goes there", p.page, d.grantee(), p.anchor)
}

// grantee names whose permissions we have. That is the app that started us, such as a terminal, and not run-task.
func (d *Desktop) grantee() string {
	pid := os.Getpid()
	if len(d.hosts) > 0 {
		pid = d.hosts[len(d.hosts)-1]
	}
	program := launch.ExecutableOf(d.mac, pid)
	if program.Bundle() != "" {
		return fmt.Sprintf("%s (%s)", program.App(), program.Bundle())
	}
	return cmp.Or(string(program), "the app that started run-task")
}

// CheckAccessibility reports whether the permission for trees and input has been granted.
func (d *Desktop) CheckAccessibility(context.Context) error {
	if !d.mac.AXIsProcessTrusted() {
		return d.errNotAllowed(accessibility)
	}
	return nil
}

// CheckInput nudges the pointer, and reports whether it obeyed, and whether the person's keys can be heard.
func (d *Desktop) CheckInput(ctx context.Context) error {
	if err := d.nudge(ctx); err != nil {
		return err
	}
	if !d.mac.CGPreflightListenEventAccess() {
		return d.errNotAllowed(inputMonitoring)
	}
	if pid := quartz.CurrentSession(d.mac).SecureInputPID; pid != 0 {
		program := launch.ExecutableOf(d.mac, pid)
		return fault.New(fault.Desktop, "%s has secure input on, and while it has, Esc does not stop a run", cmp.Or(program.App(), program.Program(), "an app")).
			WithHint("leave its password field, or switch off Secure Keyboard Entry in a terminal's menu; the top left corner still stops a run")
	}
	return nil
}

func (d *Desktop) nudge(ctx context.Context) error {
	const arriveWithin = time.Second
	was, err := d.Pointer(ctx)
	if err != nil {
		return err
	}
	display := d.bounds
	for _, other := range quartz.Displays(d.mac) { // the middle of several may be on none
		if other.In(d.bounds) {
			display = other
		}
	}
	aim := display.Min.Add(display.Max).Div(2)
	if aim == was {
		aim.Y++
	}
	if err := d.Move(ctx, aim); err != nil {
		return err
	}
	defer func() { _ = d.Move(ctx, was) }() // it may have been on another monitor
	for deadline := time.Now().Add(arriveWithin); time.Now().Before(deadline) && hands.Pause(ctx, eventPace) == nil; {
		if at, _ := d.Pointer(ctx); at == aim {
			return nil
		}
	}
	return cmp.Or(ctx.Err(), error(fault.New(fault.Desktop, "macOS ignores our pointer").WithHint("%s", d.howToAllow(accessibility))))
}
