// Package hands makes a [platform.Input] of a system's bare key and pointer events.
//
// It has the rules that are the same everywhere: input goes only to the window that it was meant for, gives way to
// the person, leaves nothing held down, and says whether any was sent. A back end gives [New] its [Device].
package hands

import (
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/seat"
)

// A Device sends events, and says where they would land. One goroutine at a time sends.
// An error of Push, ClickHolding, Turn, Strike or Write counts as "may have been sent", unless it is a [NotSent].
type Device interface {
	// Bounds is where the pointer may go.
	Bounds() image.Rectangle
	Pointer(ctx context.Context) (image.Point, error)
	// WindowAt returns the window that takes a click at a point, or the zero Window. Only ID, Kind and PID are read.
	WindowAt(ctx context.Context, at image.Point) (platform.Window, error)
	// Focused returns the window that takes keys, likewise.
	Focused(ctx context.Context) (platform.Window, error)
	// Admit fails if the system would drop input for w, or any character of text, which is empty unless some is to be typed.
	Admit(ctx context.Context, w platform.Window, text string) error
	// Sync is [platform.Screen.Sync].
	Sync(ctx context.Context, w platform.Window) error

	// Jump moves the pointer, with any button that is down.
	Jump(ctx context.Context, to image.Point) error
	// Push and Lift are the halves of the nth click in a row, from 1.
	Push(ctx context.Context, button platform.Button, nth int) error
	Lift(ctx context.Context, button platform.Button, nth int) error
	// ClickHolding is both halves with modifiers down, and releases those as Strike does.
	ClickHolding(ctx context.Context, modifiers platform.Chord, button platform.Button, nth int) error
	// Turn turns the wheel: positive is right and down.
	Turn(ctx context.Context, notches image.Point) error
	// Strike presses a chord and releases it, even if ctx ends meanwhile.
	Strike(ctx context.Context, chord platform.Chord) error
	// Write types characters, none of which is a control character.
	Write(ctx context.Context, text []rune) error
}

// Config says how fast to type.
type Config struct {
	// Burst is how many characters go out between two checks of the focus. The default is 1.
	Burst int
	// KeyDelay is a pause after each character.
	KeyDelay time.Duration
}

// Hands is a [platform.Input].
type Hands struct {
	device Device
	seat   *seat.Seat
	config Config
	busy   sync.Mutex // held throughout a gesture
}

// New also lets go of a button that a killed run has left down.
func New(ctx context.Context, device Device, s *seat.Seat, config Config) *Hands {
	if config.Burst < 1 || config.KeyDelay > 0 {
		config.Burst = 1
	}
	h := &Hands{device: device, seat: s, config: config}
	if noted, _ := s.Note(draggingNote); noted != nil && !s.IsAnothers() {
		_ = h.drop(ctx) // the first gesture meets the same fault
	}
	return h
}

// Wait returns once no gesture is under way, and so nothing is held down.
func (h *Hands) Wait() {
	h.busy.Lock()
	defer h.busy.Unlock()
}

// NotSent marks an error with [platform.ErrNotSent], and keeps its words.
func NotSent(err error) error { return notSent{err} }

type notSent struct{ error }

func (e notSent) Unwrap() []error { return []error{e.error, platform.ErrNotSent} }

// A gesture is one call of [platform.Input] on its way out.
type gesture struct {
	*Hands
	seat.Turn
	sent bool
}

func (h *Hands) perform(ctx context.Context, w platform.Window, text string, do func(*gesture) error) error {
	h.busy.Lock()
	defer h.busy.Unlock()
	turn, err := h.seat.Begin(ctx)
	if err == nil {
		err = h.device.Admit(ctx, w, text)
	}
	g := &gesture{Hands: h, Turn: turn}
	if err == nil {
		err = do(g)
	}
	if err != nil && !g.sent {
		return notSent{err}
	}
	return err
}

// send emits input if the person is not in the way, and check passes.
func (g *gesture) send(ctx context.Context, check, emit func() error) error {
	if err := g.GiveWay(ctx); err != nil {
		return err
	}
	if err := check(); err != nil {
		return err
	}
	err := emit()
	if refused, ok := errors.AsType[notSent](err); ok {
		return refused.error // what went before it may have been sent
	}
	g.sent = true
	return err
}

// Pause paces what sends no event to wait for.
func Pause(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
