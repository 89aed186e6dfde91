//go:build unix

package macos

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// press returns the events of a chord: "v" and a code for a key that goes down, "^" for one that comes up, and the modifiers of each.
func (r *rig) press(w *fakemac.Window, keys string) (string, error) {
	r.fake.Posted = nil
	err := r.Press(r.Context(), r.seen(w), must(platform.ParseChord(keys)))
	var words []string
	for _, e := range r.fake.Posted {
		word := fmt.Sprint(map[native.EventType]string{native.KeyDown: "v", native.KeyUp: "^"}[e.Type], e.Fields[native.Keycode])
		for bit, sign := range []string{"⇧", "⌃", "⌥", "⌘"} {
			if e.Flags&(1<<(17+bit)) != 0 {
				word += sign
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " "), err
}

func TestChordsFollowTheLayout(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show()
		for _, c := range []struct {
			layout     fakemac.Layout
			keys, want string
		}{
			{fakemac.American, "cmd+shift+a", "v55⌘ v56⇧⌘ v0⇧⌘ ^0⇧⌘ ^56⌘ ^55"},
			{fakemac.American, "cmd++", "v55⌘ v56⇧⌘ v24⇧⌘ ^24⇧⌘ ^56⌘ ^55"},
			{fakemac.American, "alt+left", "v58⌥ v123⌥ ^123⌥ ^58"},
			{fakemac.American, "shift", "v56⇧ ^56"},
			{fakemac.French, "cmd+a", "v55⌘ v12⌘ ^12⌘ ^55"},
			{fakemac.French, "cmd+3", "v55⌘ v20⌘ ^20⌘ ^55"},
			{fakemac.Russian, "cmd+s", "v55⌘ v1⌘ ^1⌘ ^55"},
			{fakemac.Russian, "ctrl+e", "v59⌃ v14⌃ ^14⌃ ^59"},
			{fakemac.DvorakQWERTY, "cmd+s", "v55⌘ v1⌘ ^1⌘ ^55"},
			{fakemac.DvorakQWERTY, "ctrl+s", "v59⌃ v41⌃ ^41⌃ ^59"},
		} {
			r.fake.Layout = c.layout
			r.equal(c.keys+": "+must(r.press(w, c.keys)), c.keys+": "+c.want)
		}
		r.equal(len(r.fake.Runs), 4) // one for each layout
	})
}

func TestChordsDoWithoutTheScript(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show()
		r.fake.Broken, r.fake.Layout = []string{"osascript"}, fakemac.French
		r.equal(must(r.press(w, "cmd+a")), "v55⌘ v12⌘ ^12⌘ ^55")
		r.fake.Layout = fakemac.Russian
		r.equal(must(r.press(w, "cmd+m")), "v55⌘ v46⌘ ^46⌘ ^55")
	})
}

func TestAKeyThatIsNotThereIsNotSent(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.show()
		for _, keys := range []string{"cmd+ж", "ctrl+insert", "f24"} {
			posted, err := r.press(w, keys)
			r.fails(err, fault.Unsupported)
			r.equal([2]any{posted, errors.Is(err, platform.ErrNotSent)}, [2]any{"", true})
		}
	})
}

func TestPointerEvents(t *testing.T) {
	onFake(t, func(r *rig) {
		w, at := r.seen(r.show()), image.Pt(100, 100)
		r.ok(r.Click(r.Context(), w, at, platform.Left, 2))
		r.ok(r.Click(r.Context(), w, at, platform.Right, 1))
		r.ok(r.Scroll(r.Context(), w, at, image.Pt(1, -2)))
		var got []string
		for _, e := range r.fake.Posted {
			if r.equal(e.At, at); e.Type != native.MouseMoved {
				got = append(got, fmt.Sprint(e.Type, "x", e.Fields[native.ClickState], e.Lines))
			}
		}
		r.equal(strings.Join(got, ", "), "1x1 (0,0), 2x1 (0,0), 1x2 (0,0), 2x2 (0,0), 3x1 (0,0), 4x1 (0,0), 22x0 (-3,3), 22x0 (0,3)")
	})
}

func (r *rig) person(events ...fakemac.Event) {
	for _, e := range events {
		r.fake.Do(func() { r.fake.Deliver(e) })
		synctest.Wait()
	}
}

func (r *rig) hold() (context.Context, platform.Hold) {
	ctx, hold, err := r.Hold(r.Context(), "a test")
	r.ok(err)
	return ctx, hold
}

func TestThePersonStopsARunAndOurOwnInputDoesNot(t *testing.T) {
	escape := fakemac.Event{Type: native.KeyDown, Fields: map[native.Field]int64{native.Keycode: 53}}
	onFake(t, func(r *rig) {
		w := r.seen(r.show())
		for means, events := range map[string][]fakemac.Event{
			"Esc":        {{Type: native.TapDisabledByTimeout}, escape},
			"the corner": {{Type: native.MouseMoved, At: image.Pt(-300, -50)}},
		} {
			ctx, hold := r.hold()
			r.ok(r.Press(ctx, w, platform.Chord{"escape"}))
			r.ok(r.Move(ctx, image.Pt(0, 0)))
			r.equal([2]any{ctx.Err(), hold.InUse()}, [2]any{nil, false})
			r.person(events...)
			r.fails(context.Cause(ctx), fault.Cancelled, strings.TrimPrefix(means, "the "))
			hold.Release()
		}
		r.equal(r.fake.Callbacks, 1)
	}, func(m *fakemac.Mac) {
		m.Displays = append(m.Displays, fakemac.Display{Bounds: box(-300, -50, 300, 200), Scale: 1})
	})
}

func TestARunGivesWayToThePerson(t *testing.T) {
	onFake(t, func(r *rig) {
		w := r.seen(r.show())
		ctx, hold := r.hold()
		r.person(fakemac.Event{Type: native.FlagsChanged, Flags: native.Shift})
		typed := make(chan error)
		go func() { typed <- r.Type(ctx, w, "x") }()
		synctest.Wait()
		r.person(fakemac.Event{Type: native.FlagsChanged}, fakemac.Event{Type: native.LeftMouseDown}, fakemac.Event{Type: native.LeftMouseUp})
		r.fails(<-typed, fault.StaleSnapshot)
		r.equal(len(r.fake.Posted), 0)
		r.ok(hold.AwaitIdle(ctx))
		r.ok(r.Type(ctx, w, "x"))
	})
}

func TestNothingIsSentToOrSeenOfALockedScreen(t *testing.T) {
	for _, session := range []map[string]any{{"CGSSessionScreenIsLocked": true}, {"kCGSSessionOnConsoleKey": false}} {
		onFake(t, func(r *rig) {
			w := r.seen(r.show())
			r.fake.Session = session
			r.fails(r.Type(r.Context(), w, "x"), fault.ScreenLocked)
			_, err := r.Capture(r.Context(), r.Bounds())
			r.fails(err, fault.ScreenLocked)
			r.equal(len(r.fake.Posted), 0)
		})
	}
}

func TestAClosedDesktopSendsNothing(t *testing.T) {
	onFake(t, func(r *rig) {
		r.ok(r.Close())
		r.fails(r.Move(r.Context(), image.Pt(9, 9)), fault.Desktop, "closed")
	})
}
