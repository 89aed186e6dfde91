//go:build linux

package portal

import (
	"context"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/screens"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/surface"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
)

// The little of Wayland that any app may use: requests, events, and values of arguments.
const (
	getXDGOutput, getKeyboard           = 1, 1
	onMode, onScale                     = 1, 3
	onXDGPosition, onXDGSize, onXDGName = 0, 1, 3
	onCapabilities, onKeymap            = 0, 0
	isCurrentMode, hasKeyboard          = 1, 2

	longestKeymap = 1 << 20
)

// A layout is the monitors as they were at the start, in the pixels that apps count in.
type layout struct {
	monitors []image.Rectangle
	inUse    image.Rectangle
	// scale is how many of the compositor's pixels make one of those. Only GNOME without fractional scaling has more than one.
	scale int
}

type output struct {
	name           string
	at, size, mode image.Point
	scale          int
}

func (o *output) onPhysical(e *wire.Event) {
	switch {
	case e.Opcode == onMode && e.Uint()&isCurrentMode != 0:
		o.mode = image.Pt(e.Int(), e.Int())
	case e.Opcode == onScale:
		o.scale = e.Int()
	}
}

func (o *output) onLogical(e *wire.Event) {
	switch e.Opcode {
	case onXDGPosition:
		o.at = image.Pt(e.Int(), e.Int())
	case onXDGSize:
		o.size = image.Pt(e.Int(), e.Int())
	case onXDGName:
		o.name = e.Text()
	}
}

func readLayout(ctx context.Context, conn *wire.Conn, wanted string) (layout, error) {
	var mu sync.Mutex // a monitor may change while we read
	locked := func(handle wire.Handler) wire.Handler {
		return func(e *wire.Event) {
			mu.Lock()
			defer mu.Unlock()
			handle(e)
		}
	}
	var outputs []*output
	if managers := conn.Globals("zxdg_output_manager_v1"); len(managers) > 0 {
		manager := conn.Bind(managers[0], 2, nil)
		for _, global := range conn.Globals("wl_output") {
			o := &output{scale: 1}
			manager.Create(getXDGOutput, locked(o.onLogical), wire.NewID{}, conn.Bind(global, 2, locked(o.onPhysical)))
			outputs = append(outputs, o)
		}
	}
	if err := conn.Roundtrip(ctx); err != nil {
		return layout{}, err
	}
	mu.Lock()
	defer mu.Unlock()
	return layOut(outputs, wanted)
}

func layOut(outputs []*output, wanted string) (l layout, err error) {
	outputs = slices.DeleteFunc(outputs, func(o *output) bool { return o.size.X <= 0 || o.size.Y <= 0 })
	if len(outputs) == 0 {
		return layout{}, fault.New(fault.Desktop, "no desktop: the compositor has no monitor").WithHint("add --headless to use a private desktop")
	}
	l.scale = max(1, outputs[0].scale)
	if slices.ContainsFunc(outputs, func(o *output) bool { return o.scale != l.scale || o.size.X*o.size.Y != o.mode.X*o.mode.Y }) {
		l.scale = 1
	}
	var all screens.Layout
	for _, o := range outputs {
		bounds := surface.Shrink(image.Rectangle{o.at, o.at.Add(o.size)}, l.scale)
		all, l.monitors = append(all, screens.Monitor{Name: o.name, Bounds: bounds}), append(l.monitors, bounds)
	}
	l.inUse, err = all.Find(wanted)
	return l, err
}

// fetchKeymap returns the keymap that apps now get, or "" if the seat has no keyboard.
func fetchKeymap(ctx context.Context, socket string) (string, error) {
	conn, err := wire.Dial(ctx, socket)
	if err != nil {
		return "", wire.Gone(err)
	}
	defer conn.Close()
	seats := conn.Globals("wl_seat")
	if len(seats) == 0 {
		return "", nil
	}
	capabilities, keymaps := make(chan uint32, 1), make(chan string, 1)
	seat := conn.Bind(seats[0], 1, func(e *wire.Event) {
		if e.Opcode == onCapabilities && len(capabilities) == 0 {
			capabilities <- e.Uint()
		}
	})
	if err := conn.Roundtrip(ctx); err != nil || len(capabilities) == 0 || <-capabilities&hasKeyboard == 0 {
		return "", err
	}
	seat.Create(getKeyboard, func(e *wire.Event) {
		if e.Opcode != onKeymap || len(keymaps) > 0 {
			return
		}
		if _, file, size := e.Uint(), e.File(), e.Uint(); file != nil {
			defer file.Close()
			text, _ := io.ReadAll(io.NewSectionReader(file, 0, min(int64(size), longestKeymap))) // what is lost counts as missing
			keymaps <- string(text)
		}
	}, wire.NewID{})
	if err := conn.Roundtrip(ctx); err != nil || len(keymaps) == 0 {
		return "", err
	}
	return <-keymaps, nil
}
