//go:build linux

package workspace_test

import (
	"runtime"
	"syscall"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func TestAHungAppLeavesThePictureAndLeaksNothing(t *testing.T) {
	ws := desktest.Launch(t, desktest.Desktop(t), "galculator")
	pid := desktest.Look(t, ws).Window.PID
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	defer func() { _ = syscall.Kill(pid, syscall.SIGCONT) }()
	before := runtime.NumGoroutine()
	for range 30 {
		if frame := desktest.Look(t, ws); frame.Gap != platform.Hung || frame.Pixels == nil {
			t.Fatalf("the gap is %q, and the picture %t", frame.Gap, frame.Pixels != nil)
		}
	}
	if after := runtime.NumGoroutine(); after > before+5 {
		t.Errorf("goroutines grew from %d to %d", before, after)
	}
}
