//go:build linux

package sway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"time"

	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// Esc is bound by its number and as --inhibited, so that no plain binding of the person's is replaced. Sway remembers a binding
// that is for the release, or repeats, while its key is down, and crashes if that is removed meanwhile. So ours is neither, and takes
// the key from apps. It removes itself, so that a run which is suspended takes only one.
const (
	unbindEscape  = "mode default unbindcode --inhibited 9"
	escapeCommand = "exec swaymsg -q -- " + unbindEscape
	bindEscape    = "mode default bindcode --no-repeat --inhibited 9 " + escapeCommand
)

const renewEvery = 500 * time.Millisecond

// unbindScript outlives us if we are killed, and then finds its input closed without a line.
const unbindScript = `read -r line || exec swaymsg --socket "$1" -- "$2"`

var ownBinding = regexp.MustCompile(`(?m)^\s*bindcode\s.*--inhibited\s(.*\s)?9\s`)

// An EscapeWatch is a binding of Esc that lasts no longer than our process, and is in no file.
type EscapeWatch struct {
	conn, events *Conn
	janitor      *exec.Cmd
	lifeline     io.WriteCloser

	mu       sync.Mutex
	isClosed bool
}

// WatchEscape calls escaped each time that Esc is struck, until Close. It fails if it would replace a binding of the person's.
func (c *Conn) WatchEscape(ctx context.Context, env []string, escaped func()) (_ *EscapeWatch, err error) {
	var config struct{ Config string }
	if err := c.ask(getConfig, "", &config); err != nil || ownBinding.MatchString(config.Config) {
		return nil, cmp.Or(err, errors.New("there is a binding like ours already"))
	}
	w := &EscapeWatch{conn: c, janitor: exec.Command("/bin/sh", "-c", unbindScript, "run-task-janitor", c.path, unbindEscape)}
	if w.events, err = Dial(ctx, c.path, wire.PeerOf(c.socket).Pid); err != nil {
		return nil, err
	}
	w.janitor.Env, w.janitor.SysProcAttr = env, &syscall.SysProcAttr{Setsid: true}
	if w.lifeline, err = w.janitor.StdinPipe(); err == nil {
		err = w.janitor.Start()
	}
	if err != nil {
		w.events.Close()
		return nil, err
	}
	if err := cmp.Or(w.events.ask(subscribe, `["binding"]`, new(any)), c.run(bindEscape)); err != nil {
		w.Close()
		return nil, err
	}
	go w.listen(escaped)
	go w.renew()
	return w, nil
}

func (w *EscapeWatch) listen(escaped func()) {
	_ = w.events.socket.SetDeadline(time.Time{}) // the read meets the same error
	for {
		var event struct{ Binding struct{ Command string } }
		if w.events.receive(&event) != nil {
			return
		}
		if event.Binding.Command == escapeCommand {
			escaped()
		}
	}
}

// renew binds Esc again and again, since a reload of the config removes the binding, and so does a run that gives way to ours.
func (w *EscapeWatch) renew() {
	for isOpen := true; isOpen; {
		<-time.After(renewEvery)
		w.mu.Lock()
		if isOpen = !w.isClosed; isOpen {
			_ = w.conn.run(bindEscape) // the next input meets the same fault
		}
		w.mu.Unlock()
	}
}

// Ignore lifts the binding while we strike Esc ourselves.
func (w *EscapeWatch) Ignore(strike func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isClosed {
		return strike()
	}
	_ = w.conn.run(unbindEscape) // it may be gone already
	return cmp.Or(strike(), w.conn.run(bindEscape))
}

// Close removes the binding.
func (w *EscapeWatch) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isClosed = true
	w.events.Close()
	_ = w.conn.run(unbindEscape)
	_, _ = io.WriteString(w.lifeline, "\n")
	_ = w.janitor.Wait()
}
