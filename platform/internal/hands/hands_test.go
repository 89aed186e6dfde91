package hands_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/seat"
)

var ours, other = platform.Window{ID: 1, PID: 10}, platform.Window{ID: 2, PID: 20}

// A bench is a device with one window in front, and a person who acts after each event.
type bench struct {
	seat.Unattended
	*hands.Hands
	person *seat.Person
	front  platform.Window
	at     image.Point
	locked bool
	events []string
	after  func(event string) error
}

type device struct{ *bench }

func (b *bench) Attend(p *seat.Person) (func(), error) { b.person = p; return func() {}, nil }

func (b *bench) CheckUnlocked(context.Context) error {
	if b.locked {
		return seat.ErrLocked()
	}
	return nil
}

func (d device) record(event string) error {
	d.events = append(d.events, event)
	return d.after(event)
}

func (device) Bounds() image.Rectangle                              { return image.Rect(-100, 0, 100, 100) }
func (d device) Pointer(context.Context) (image.Point, error)       { return d.at, nil }
func (d device) Focused(context.Context) (platform.Window, error)   { return d.front, nil }
func (device) Admit(context.Context, platform.Window, string) error { return nil }
func (device) Sync(context.Context, platform.Window) error          { return nil }
func (d device) Jump(_ context.Context, to image.Point) error       { d.at = to; return nil }
func (d device) Turn(_ context.Context, by image.Point) error {
	return d.record(fmt.Sprint("turn", by))
}
func (d device) Strike(_ context.Context, chord platform.Chord) error {
	return d.record(fmt.Sprint(chord))
}
func (d device) Write(_ context.Context, text []rune) error { return d.record(string(text)) }
func (d device) Push(_ context.Context, _ platform.Button, nth int) error {
	return d.record(fmt.Sprint("push", nth, d.at))
}
func (d device) Lift(_ context.Context, _ platform.Button, nth int) error {
	return d.record(fmt.Sprint("lift", nth, d.at))
}
func (d device) ClickHolding(_ context.Context, modifiers platform.Chord, _ platform.Button, nth int) error {
	return d.record(fmt.Sprint("click", nth, d.at, modifiers))
}
func (d device) WindowAt(context.Context, image.Point) (platform.Window, error) { return d.front, nil }

func newBench(t *testing.T, dir string) (*bench, context.Context) {
	b := &bench{front: ours, after: func(string) error { return nil }}
	s, err := seat.Open(dir, b)
	if err != nil {
		t.Fatal(err)
	}
	b.Hands = hands.New(t.Context(), device{b}, s, hands.Config{Burst: 3})
	ctx, hold, err := s.Hold(t.Context(), "a test")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hold.Release)
	return b, ctx
}

func (b *bench) want(t *testing.T, events string) {
	t.Helper()
	if got := strings.Join(b.events, "|"); got != events {
		t.Errorf("sent %s, want %s", got, events)
	}
}

func TestGesturesBecomeEvents(t *testing.T) {
	b, ctx := newBench(t, t.TempDir())
	err := errors.Join(b.Type(ctx, ours, "abcd\r\né\t"), b.Click(ctx, ours, image.Pt(-5, 5), platform.Left, 2), b.Drag(ctx, ours, image.Pt(1, 1), image.Pt(9, 9)))
	if err != nil {
		t.Fatal(err)
	}
	b.want(t, "abc|d|[enter]|é|[tab]|push1 (-5,5)|lift1 (-5,5)|push2 (-5,5)|lift2 (-5,5)|push1 (1,1)|lift1 (9,9)")
}

func TestADragPassesItsRouteAndMayEndWhereItBegan(t *testing.T) {
	start, via := image.Pt(1, 1), []image.Point{{4, 1}, {4, 4}}
	var passed []image.Point
	err := hands.Carry(t.Context(), start, via, start, func(at image.Point) error { passed = append(passed, at); return nil })
	if got := fmt.Sprint(passed); got != "[(4,1) (4,4) (1,1)]" || err != nil {
		t.Errorf("passed %s: %v", got, err)
	}
	b, ctx := newBench(t, t.TempDir())
	if err := b.Drag(ctx, ours, start, start, image.Pt(100, 5)); !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("a route off the screen: %v", err)
	}
}

func TestTypingStopsAndSaysHowFarItGot(t *testing.T) {
	for code, interrupt := range map[fault.Code]func(*bench){
		fault.FocusFailed:   func(b *bench) { b.front = other },
		fault.StaleSnapshot: func(b *bench) { b.person.Pressed(1) },
		"":                  func(b *bench) { b.person.Escaped() }, // the context's own error
		fault.Unsupported: func(b *bench) {
			b.after = func(string) error { return hands.NotSent(fault.New(fault.Unsupported, "no such key")) }
		},
	} {
		b, ctx := newBench(t, t.TempDir())
		b.after = func(string) error { interrupt(b); return nil }
		err := b.Type(ctx, ours, "abcdefgh")
		cut, _ := errors.AsType[platform.CutShort](err)
		if fault.CodeOf(err) != code || cut.Typed != 3 || errors.Is(err, platform.ErrNotSent) {
			t.Errorf("want %s after 3 characters, got %s: %v", code, fault.CodeOf(err), err)
		}
	}
}

func TestRefusalsSendNothing(t *testing.T) {
	b, ctx := newBench(t, t.TempDir())
	refusals := map[fault.Code]error{
		fault.StaleScreenshot: b.Click(ctx, other, image.Pt(5, 5), platform.Left, 1),
		fault.FocusFailed:     b.Press(ctx, other, platform.Chord{"a"}),
		fault.Usage:           b.Drag(ctx, ours, image.Pt(5, 5), image.Pt(100, 5)),
	}
	b.locked = true
	refusals[fault.ScreenLocked] = b.Type(ctx, ours, "a")
	for code, err := range refusals {
		if fault.CodeOf(err) != code || !errors.Is(err, platform.ErrNotSent) {
			t.Errorf("want %s with nothing sent, got %v", code, err)
		}
	}
	b.want(t, "")
}

func TestADragThatCannotEndLetsGoWhereItBegan(t *testing.T) {
	for _, interrupt := range []func(*bench){func(b *bench) { b.front = other }, func(b *bench) { b.person.Escaped() }} {
		b, ctx := newBench(t, t.TempDir())
		b.after = func(string) error { interrupt(b); return nil }
		if err := b.Drag(ctx, ours, image.Pt(1, 1), image.Pt(50, 50)); err == nil || errors.Is(err, platform.ErrNotSent) {
			t.Errorf("got %v", err)
		}
		b.want(t, "push1 (1,1)|lift1 (1,1)")
	}
}

func TestAButtonThatWasLeftDownIsLiftedByTheNextRun(t *testing.T) {
	dir := t.TempDir()
	t.Run("whose release is lost", func(t *testing.T) {
		b, ctx := newBench(t, dir)
		b.after = func(string) error { return errors.New("gone") }
		if b.Drag(ctx, ours, image.Pt(1, 1), image.Pt(50, 50)) == nil {
			t.Error("the drag did not fail")
		}
	})
	next, _ := newBench(t, dir)
	next.want(t, "lift1 (0,0)")
}
