package vnc

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/keysym"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

const (
	// maxBurst is how many characters may be on their way at once.
	maxBurst = 32
	// moveTime is given to an app to move its focus after Tab or Enter, since it cannot say when it has.
	moveTime = 50 * time.Millisecond
	// lookUpTime is given to it to read a key that the server may have had to bind, before that is bound anew.
	lookUpTime = 10 * time.Millisecond
)

// The keys of a US keyboard, without Shift and with it.
const (
	plainKeys   = "abcdefghijklmnopqrstuvwxyz`1234567890-=[]\\;',./"
	shiftedKeys = "ABCDEFGHIJKLMNOPQRSTUVWXYZ~!@#$%^&*()_+{}|:\"<>?"
)

// Press implements [platform.Input].
func (d *Desktop) Press(ctx context.Context, _ platform.Window, chord platform.Chord) error {
	return d.perform(ctx, func(ctx context.Context, g *gesture) error { return g.strike(ctx, chord) })
}

// Type implements [platform.Input]. It cannot tell that the remote focus has moved.
func (d *Desktop) Type(ctx context.Context, _ platform.Window, text string) error {
	characters, err := hands.Typeable(text)
	if err != nil {
		return err
	}
	typed := 0
	err = d.perform(ctx, func(ctx context.Context, g *gesture) error {
		for _, r := range characters {
			if err := g.strike(ctx, platform.Chord{platform.Key(r)}); err != nil {
				return err
			}
			typed++
			if typed%maxBurst == 0 {
				_ = g.confirm(ctx) // the next key sees a loss, or a cancellation
			}
			_ = hands.Pause(ctx, max(d.config.KeyDelay, timeFor(r)))
		}
		return nil
	})
	if err != nil && typed > 0 && len(characters) > 1 {
		return platform.CutShort{Typed: typed, Of: len(characters), Err: err}
	}
	return err
}

// timeFor is how long the character after r must wait.
func timeFor(r rune) time.Duration {
	switch {
	case r == '\n' || r == '\t':
		return moveTime
	case r > unicode.MaxASCII:
		return lookUpTime
	}
	return 0
}

// strike leaves no key down.
func (g *gesture) strike(ctx context.Context, chord platform.Chord) error {
	// TigerVNC binds a spare key to a symbol that its layout lacks, and loses the binding if that key is the first since
	// another keyboard's. So one that types nothing goes before it. Shift would switch some input methods.
	if !g.sent && chord[0][0] > unicode.MaxASCII {
		if err := g.strike(ctx, platform.Chord{"ctrl"}); err != nil {
			return err
		}
	}
	var symbols []uint32
	var messages []byte
	for _, key := range withShift(chord) {
		symbols = append(symbols, keysym.Of(key))
		messages = append(messages, rfb.Key(keysym.Of(key), true)...)
	}
	for _, symbol := range slices.Backward(symbols) {
		messages = append(messages, rfb.Key(symbol, false)...)
	}
	return g.push(ctx, messages, symbols...)
}

// withShift makes Shift and the last key agree, as a real keyboard's do. A server that
// goes by symbols would lift Shift to type "t", and one that goes by keys would type "A" as "a".
func withShift(chord platform.Chord) platform.Chord {
	held, key := chord[:len(chord)-1], string(chord.Key())
	switch plain := strings.Index(plainKeys, key); {
	case len(key) > 1:
	case chord.Holds("shift") && plain >= 0:
		return slices.Concat(held, platform.Chord{platform.Key(shiftedKeys[plain : plain+1])})
	case !chord.Holds("shift") && strings.Contains(shiftedKeys, key):
		return slices.Concat(held, platform.Chord{"shift", chord.Key()})
	}
	return chord
}
