//go:build windows

package windows

import (
	"context"
	"image"
	"sync/atomic"

	"github.com/lxn/win"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/windows/internal/overlay"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// A presence is a [seat.Presence], and a [seat.Clipboard].
type presence struct {
	bounds  image.Rectangle
	overlay atomic.Pointer[overlay.Overlay] // nil unless it shows
}

func (p *presence) Attend(person *seat.Person) (leave func(), err error) {
	hooks, err := win32.Listen(listener{person})
	if err != nil {
		return nil, fault.New(fault.Desktop, "cannot watch the keyboard for Esc: %w", err).WithHint("let security software allow run-task its input hooks")
	}
	border := overlay.Show(p.bounds)
	p.overlay.Store(border)
	return func() {
		border.Hide()
		p.overlay.CompareAndSwap(border, nil)
		hooks.Stop()
	}, nil
}

func (p *presence) Aim(at image.Point) {
	if o := p.overlay.Load(); o != nil {
		o.Aim(at)
	}
}

func (p *presence) erase(picture *image.RGBA) {
	if o := p.overlay.Load(); o != nil {
		o.Erase(picture)
	}
}

func (*presence) CheckUnlocked(context.Context) error {
	if win32.IsLocked() {
		return fault.From(seat.ErrLocked()).WithHint("unlock it, answer the prompt of User Account Control, or reconnect the remote session")
	}
	return nil
}

// A listener is a [win32.Listener] for a person.
type listener struct{ *seat.Person }

func (l listener) Pressed(virtual int) {
	if l.Person.Pressed(virtual); virtual == win.VK_ESCAPE {
		l.Escaped()
	}
}

func (l listener) Moved(to image.Point) { l.Person.Moved(win32.Monitors().Confine(to)) }
