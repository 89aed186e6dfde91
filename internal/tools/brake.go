package tools

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/running"
	"github.com/runtask/runtask/platform"
)

// Stop refuses the tools on a desktop, in every process, until [Resume].
func Stop(seat platform.Seat) error {
	return writeNote(seat, stopNote, newStop("stopped by run-task stop"))
}

// Resume lets the tools work on a desktop again, and reports whether they were stopped.
func Resume(seat platform.Seat) (wereStopped bool, err error) {
	return readNote[stop](seat, stopNote) != stop{}, seat.SetNote(stopNote, nil)
}

// A stop says how and when the person stopped the tools.
type stop struct {
	How string
	At  int64
}

func newStop(how string) stop { return stop{how, time.Now().UnixNano()} }

func (s stop) err() error {
	return fault.New(fault.Cancelled, "%s at %s, and not resumed since", s.How, time.Unix(0, s.At).Format(time.DateTime)).
		WithHint("run-task resume lets the tools work again")
}

// A brake ends the call that is under way when the person says stop, and refuses calls until they resume.
// A stop is kept on the desktop and in the home folder, since their terminal may reach only one of the two.
type brake struct {
	home, name string

	mu   sync.Mutex
	seat platform.Seat // nil while there is no desktop
	// halt ends the latest call.
	halt       context.CancelCauseFunc
	unenrol    func()
	isDisarmed bool
	// pulled is the stop that this process has met, if any, and isNoted is set if the desktop has it too.
	pulled     stop
	isNoted    bool
	suspension running.Suspension
}

// arm listens for `run-task stop`, and again after each one.
func (b *brake) arm() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.isDisarmed {
		return nil
	}
	stopped, leave, err := running.Enrol(context.Background(), b.home, b.name)
	if err != nil {
		return err
	}
	b.unenrol = leave
	context.AfterFunc(stopped, func() {
		b.pull(context.Cause(stopped))
		_ = b.arm() // it has worked once, and the desktop's note still reaches us
	})
	return nil
}

func (b *brake) disarm() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.isDisarmed = true
	b.unenrol()
	b.forgetIfResumed()
	b.suspension.End()
	if b.halt != nil {
		b.halt(nil)
	}
}

func (b *brake) mind(seat platform.Seat) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seat, b.isNoted = seat, false
}

// watch returns a context that ends at a stop.
func (b *brake) watch(ctx context.Context) (context.Context, func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ctx, halt := context.WithCancelCause(ctx)
	b.halt = halt
	return ctx, func() { halt(nil) }
}

// pull stops the tools, if cause is the person's doing.
func (b *brake) pull(cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if fault.CodeOf(cause) != fault.Cancelled {
		return
	}
	if b.pulled = newStop(fmt.Sprint(cause)); b.halt != nil {
		b.halt(b.pulled.err())
	}
	b.isNoted = b.seat != nil && writeNote(b.seat, stopNote, b.pulled) == nil
	if b.suspension.End(); !b.isDisarmed {
		b.suspension, _ = running.Suspend(b.home, b.name) // the note can be lifted without it
	}
}

// check fails while the tools are stopped.
func (b *brake) check() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.forgetIfResumed()
	switch noted := b.noted(); {
	case b.isDisarmed:
		return errWithdrawn()
	case noted != stop{}:
		return noted.err()
	case b.pulled != stop{}:
		return b.pulled.err()
	}
	return nil
}

func (b *brake) noted() stop {
	if b.seat == nil {
		return stop{}
	}
	return readNote[stop](b.seat, stopNote)
}

func (b *brake) forgetIfResumed() {
	if b.pulled == (stop{}) {
		return
	}
	noted := b.noted()
	if isLifted := b.isNoted && noted == (stop{}); !isLifted && !b.suspension.IsOver() {
		return
	}
	if noted == b.pulled { // any other is a later stop
		_ = b.seat.SetNote(stopNote, nil) // a desktop that is gone has no notes
	}
	b.suspension.End()
	b.pulled, b.suspension = stop{}, running.Suspension{}
}
