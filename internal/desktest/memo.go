//go:build unix

package desktest

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

//go:embed memo.py
var memoProgram string

// A Memo is a GTK app that keeps its own record of what was done to it, and misbehaves on command.
type Memo struct {
	// Command is the command line that starts it, and Record the file of its events.
	Command, Record string

	t        testing.TB
	commands *os.File
	given    int
}

// NewMemo prepares an app with a title and a class. It does not start it.
func NewMemo(t testing.TB, name string) *Memo {
	t.Helper()
	program := File(t, "memo.py", memoProgram)
	record, pipe := filepath.Join(filepath.Dir(program), "record"), filepath.Join(filepath.Dir(program), "commands")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	commands, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { commands.Close() })
	return &Memo{Command: fmt.Sprintf("/usr/bin/python3 %q %q %q %q", program, name, record, pipe), Record: record, t: t, commands: commands}
}

// After has the app carry out a command, such as "dialog" or "drop 3", after a delay.
func (m *Memo) After(delay time.Duration, command string) {
	m.given++
	fmt.Fprintf(m.commands, "%d %s\n", delay.Milliseconds(), command)
}

// Do has the app carry out commands, and waits until it has carried out all that it was given.
func (m *Memo) Do(commands ...string) {
	for _, command := range commands {
		m.After(0, command)
	}
	Eventually(m.t, "the app has obeyed", func() bool { return len(m.Events("obeyed")) == m.given })
}

// Events returns the recorded events that begin so.
func (m *Memo) Events(prefix string) []string {
	record, _ := os.ReadFile(m.Record)
	return slices.DeleteFunc(strings.Split(string(record), "\n"), func(event string) bool { return event == "" || !strings.HasPrefix(event, prefix) })
}
