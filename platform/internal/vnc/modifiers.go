package vnc

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/keysym"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

const (
	// passOnTime is given to a remote window manager to pass on a click, which a key's release would overtake.
	passOnTime = 150 * time.Millisecond
	// heldNote has the symbols that are down meanwhile. Not every server releases those of a viewer that is killed.
	heldNote = "vnc-held"
)

// pushHolding sends a click with any modifiers down, and leaves none so.
func (d *Desktop) pushHolding(ctx context.Context, g *gesture, modifiers []platform.Key, click []byte) error {
	if len(modifiers) == 0 {
		return g.push(ctx, click)
	}
	var symbols []uint32
	var downs, ups []byte
	for _, key := range modifiers {
		symbol := keysym.Of(key)
		symbols, downs, ups = append(symbols, symbol), append(downs, rfb.Key(symbol, true)...), append(rfb.Key(symbol, false), ups...)
	}
	noted, _ := json.Marshal(symbols)
	_ = d.SetNote(heldNote, noted) // it matters only if we are killed
	defer func() { _ = d.SetNote(heldNote, nil) }()
	if err := g.push(ctx, slices.Concat(downs, click), symbols...); err != nil {
		return err
	}
	_ = g.roundTrip(ctx)                                    // a loss, or a cancellation, shows in whatever comes next
	_ = hands.Pause(context.WithoutCancel(ctx), passOnTime) // or a stop would make a plain click of it
	_ = g.send(ups)                                         // after a loss, the next link does so
	return nil
}

// releaseNoted lets go of the modifiers of a run that was killed in a click.
func (d *Desktop) releaseNoted(l *link) {
	var symbols []uint32
	if noted, _ := d.Note(heldNote); json.Unmarshal(noted, &symbols) != nil {
		return
	}
	for _, symbol := range slices.Backward(symbols) {
		_ = l.send(rfb.Key(symbol, false)) // a loss shows in the next round trip
	}
	_ = d.SetNote(heldNote, nil)
}
