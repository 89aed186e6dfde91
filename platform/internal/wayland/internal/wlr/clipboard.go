//go:build linux

package wlr

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// Limits of what is read from the clipboard, in all its types together.
const (
	mostClipped = 32 << 20 // bytes
	clipTimeout = 2 * time.Second
)

// A Clip is what the clipboard holds, in one of its types.
type Clip struct {
	Type string
	Data []byte
}

// A Clipboard is the seat's, whichever window has the keyboard.
type Clipboard struct {
	conn            *wire.Conn
	manager, device wire.Object

	mu       sync.Mutex
	incoming *offer
	current  *offer // nil while it is empty
	serial   uint64
	own      *[]Clip // nil unless it is ours
}

type offer struct {
	object wire.Object
	types  []string
}

// Clipboard returns nil if the compositor lets nobody control it.
func (c *Client) Clipboard() *Clipboard {
	manager, ok := c.bind(dataControlInterface, 1, nil)
	if !ok {
		return nil
	}
	b := &Clipboard{conn: c.conn, manager: manager}
	b.device = manager.Create(dataGetDevice, b.onDevice, wire.NewID{}, c.seat)
	return b
}

func (b *Clipboard) onDevice(e *wire.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e.Opcode {
	case onDataOffer:
		o := &offer{}
		o.object, b.incoming = b.conn.Adopt(e.Uint(), func(e *wire.Event) { o.types = append(o.types, e.Text()) }), o
	case onDataSelection:
		if b.current != nil {
			b.current.object.Destroy(offerDestroy)
		}
		b.current, b.incoming = b.incoming, nil
		b.serial++
	}
}

// Serial changes whenever the clipboard does.
func (b *Clipboard) Serial(ctx context.Context) uint64 {
	_ = b.conn.Roundtrip(ctx) // without a compositor, it changes no more
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.serial
}

// Types returns those that the clipboard's content is offered in.
func (b *Clipboard) Types(ctx context.Context) []string {
	b.Serial(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == nil {
		return nil
	}
	return slices.Clone(b.current.types)
}

// Read returns the clipboard's content in each of these types, or fails if that is too large or too slow.
func (b *Clipboard) Read(types []string) (clips []Clip, err error) {
	room, deadline := mostClipped, time.Now().Add(clipTimeout)
	for _, name := range types {
		data, err := b.readOne(name, room+1, deadline)
		if room -= len(data); err != nil || room < 0 {
			return nil, cmp.Or(err, errors.New("it holds too much"))
		}
		clips = append(clips, Clip{name, data})
	}
	return clips, nil
}

func (b *Clipboard) readOne(name string, most int, deadline time.Time) ([]byte, error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer ours.Close()
	b.mu.Lock()
	if b.current != nil {
		b.current.object.Send(offerReceive, name, theirs)
	}
	b.mu.Unlock()
	theirs.Close()
	_ = ours.SetReadDeadline(deadline) // a pipe always takes one
	return io.ReadAll(io.LimitReader(ours, int64(most)))
}

// Write makes clips the clipboard's content for as long as the connection lasts, or empties it if there are none.
// The channel gets a value when somebody has read them.
func (b *Clipboard) Write(ctx context.Context, clips []Clip) (taken <-chan struct{}, err error) {
	served := make(chan struct{}, 1)
	var source wire.Object
	if len(clips) > 0 {
		b.mu.Lock()
		b.own = &clips
		source = b.manager.Create(dataCreateSource, func(e *wire.Event) {
			b.mu.Lock()
			defer b.mu.Unlock()
			switch e.Opcode {
			case onSourceSend:
				go serve(clips, e.Text(), e.File(), served)
			case onSourceCancelled:
				if source.Destroy(sourceDestroy); b.own == &clips {
					b.own = nil
				}
			}
		}, wire.NewID{})
		b.mu.Unlock()
	}
	for _, clip := range clips {
		source.Send(sourceOffer, clip.Type)
	}
	b.device.Send(dataSetSelection, source)
	return served, b.conn.Roundtrip(ctx)
}

// Own returns what we have written, if that is still the clipboard's content.
func (b *Clipboard) Own() []Clip {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.own == nil {
		return nil
	}
	return *b.own
}

func serve(clips []Clip, name string, reader *os.File, served chan<- struct{}) {
	defer reader.Close()
	if i := slices.IndexFunc(clips, func(clip Clip) bool { return clip.Type == name }); i >= 0 {
		_ = reader.SetWriteDeadline(time.Now().Add(wire.Patience)) // a plain file takes none, and needs none
		_, _ = reader.Write(clips[i].Data)                         // whoever asked may have lost interest
	}
	select {
	case served <- struct{}{}:
	default:
	}
}
