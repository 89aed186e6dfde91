package desktest

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/notation"
)

//go:embed orders.py
var ordersProgram string

// Orders is a GTK app that keeps its own record of what was done to it, and can start as a changed version of itself.
type Orders struct {
	// Record is the file of its events.
	Record string

	t       testing.TB
	program string
}

// NewOrders prepares the app. It does not start it.
func NewOrders(t testing.TB) *Orders {
	t.Helper()
	program := File(t, "orders.py", ordersProgram)
	return &Orders{Record: filepath.Join(filepath.Dir(program), "record"), t: t, program: program}
}

// Command empties the record, and returns the command line that starts the app in one of the MODES of orders.py, or for "", plain.
func (o *Orders) Command(mode string, customers ...string) string {
	o.t.Helper()
	if err := os.WriteFile(o.Record, nil, 0o600); err != nil {
		o.t.Fatal(err)
	}
	if len(customers) == 0 {
		customers = []string{"Ada Byron", "Ada Byron-King", "Charles Babbage", "Grace Hopper"}
	}
	return notation.JoinCommand(append([]string{"/usr/bin/python3", o.program, o.Record, mode}, customers...))
}

// Events returns what has been recorded since the last [Orders.Command].
func (o *Orders) Events() []string {
	record, _ := os.ReadFile(o.Record)
	return strings.FieldsFunc(string(record), func(r rune) bool { return r == '\n' })
}
