//go:build linux

package vnc_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/vnc"
)

// TestMain can also be another process, which holds a desktop until it is killed.
func TestMain(m *testing.M) {
	address := os.Getenv("HOLD_VNC")
	if address == "" {
		os.Exit(m.Run())
	}
	d, err := vnc.Open(context.Background(), vnc.Config{Address: address, Password: os.Getenv("PASSWORD"), Env: os.Environ()})
	if err == nil {
		_ = d.SetNote("word", []byte("hello"))
		_, _, err = d.Hold(context.Background(), "the other process")
	}
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestTheSeatAndNotesAreSharedBetweenProcesses(t *testing.T) {
	t.Parallel()
	server := desktest.StartVNC(t)
	config := configFor(t, server.Address, server.Password)
	other := exec.CommandContext(t.Context(), os.Args[0])
	other.Env = config.Env.With("HOLD_VNC="+server.Address, "PASSWORD="+server.Password)
	_, _ = other.StdinPipe()
	output, _ := other.StdoutPipe()
	desktest.Must(t, other.Start())
	if said, _ := bufio.NewReader(output).ReadString('\n'); said != "<nil>\n" {
		t.Fatal(said)
	}

	d := open(t, config)
	_, _, err := d.Hold(t.Context(), "this one")
	desktest.WantFault(t, err, fault.Busy, "the other process")
	desktest.Must(t, other.Process.Kill())
	_ = other.Wait()
	_, _, err = d.Hold(t.Context(), "this one")
	desktest.Must(t, err)

	if note, _ := d.Note("word"); string(note) != "hello" {
		t.Errorf("got the note %q", note)
	}
	desktest.Must(t, d.SetNote("word", nil))
	if note, err := d.Note("word"); note != nil || err != nil {
		t.Errorf("got %q, %v", note, err)
	}
	desktest.WantFault(t, d.SetNote("word", make([]byte, platform.MaxNote+1)), fault.Desktop, "limited")
}

func TestRestingAndStopping(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), desktest.StartVNC(t)
	one, other := server.Open(t), server.Open(t)
	wantEnd := func(held context.Context, code fault.Code) {
		t.Helper()
		desktest.Eventually(t, "the hold has ended", func() bool { return held.Err() != nil })
		desktest.WantFault(t, context.Cause(held), code)
	}

	held, first, err := one.Hold(ctx, "the first")
	desktest.Must(t, err)
	first.Rest()
	desktest.Must(t, first.Wake())
	desktest.Must(t, first.Check(ctx))
	_, _, err = one.Hold(ctx, "the second")
	desktest.WantFault(t, err, fault.Busy, "the first")

	first.Rest()
	taken, second, err := other.Hold(ctx, "the second")
	desktest.Must(t, err)
	wantEnd(held, fault.Busy)
	second.Rest()
	desktest.WantFault(t, first.Wake(), fault.Busy, "the second")

	if holder, _ := one.Stop(ctx); holder != "the second" {
		t.Errorf("stopped %q", holder)
	}
	wantEnd(taken, fault.Cancelled)
	second.Release()
	desktest.WantFault(t, second.Check(ctx), fault.Busy, "no longer")
	if holder, _ := one.Stop(ctx); holder != "" {
		t.Errorf("stopped %q", holder)
	}
}
