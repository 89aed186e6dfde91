//go:build linux

package apps

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

func TestWhatCannotStartIsAnError(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "tool"), "#!/bin/sh\n")
	t.Chdir(dir)
	launcher := Launcher{Env: platform.Env{"PATH=."}}
	for what, c := range map[string]struct {
		platform.Command
		want fault.Code
	}{
		"no program":               {platform.Command{}, fault.Usage},
		"no folder":                {platform.Command{Args: []string{"./tool"}, Dir: "missing"}, fault.Usage},
		"a relative entry of PATH": {platform.Command{Args: []string{"tool"}}, fault.NotFound},
	} {
		if _, err := launcher.Start(c.Command, nil); fault.CodeOf(err) != c.want {
			t.Errorf("%s: got %v, want %s", what, err, c.want)
		}
	}
}

func TestAProcessTellsHowItEnded(t *testing.T) {
	launcher := Launcher{Env: platform.Env{"PATH=" + os.Getenv("PATH")}}
	p, err := launcher.Start(platform.Command{Args: []string{"sleep", "600"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if pid := p.(*process).pid; p.Err() != nil || !p.Owns(pid) || p.Owns(os.Getpid()) {
		t.Errorf("while it runs: %v, it owns itself: %t, and us: %t", p.Err(), p.Owns(pid), p.Owns(os.Getpid()))
	}
	p.Kill()
	if <-p.Done(); p.Err() == nil {
		t.Error("a killed process has ended cleanly")
	}
}
