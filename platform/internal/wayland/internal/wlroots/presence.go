//go:build linux

package wlroots

import (
	"context"
	"image"
	"sync"
	"sync/atomic"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/screens"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/wayland/internal/keymap"
	"github.com/runtask/runtask/platform/internal/wayland/internal/sway"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

// A presence is a [seat.Presence] and a [seat.Clipboard].
type presence struct {
	*Desktop
	clipboard *wlr.Clipboard // nil where there is none to control
	escape    atomic.Pointer[sway.EscapeWatch]

	border   sync.RWMutex // read throughout a capture
	bordered []wlr.Output
}

func (p *presence) Attend(person *seat.Person) (leave func(), err error) {
	ctx := context.Background()
	p.border.Lock()
	defer p.border.Unlock()
	monitors := p.monitors()
	hide, err := p.client.ShowBorder(ctx, monitors, func(o wlr.Output) { person.Moved(o.Bounds.Min, o.Bounds) })
	if err != nil {
		return nil, err
	}
	p.bordered = monitors
	unwatch := p.client.WatchPerson(func() { // it may have been a key, and must count as one
		person.Pressed(0)
		person.Released(0)
	})
	escape, _ := p.sway.WatchEscape(ctx, p.config.Env, person.Escaped) // the corner and `run-task stop` remain
	p.escape.Store(escape)
	return func() {
		if p.escape.Store(nil); escape != nil {
			escape.Close()
		}
		unwatch()
		p.border.Lock()
		defer p.border.Unlock()
		hide()
		p.bordered = nil
	}, nil
}

// Aim shows nothing, since whatever is on a monitor is in its captures. The pointer is the person's own.
func (*presence) Aim(image.Point) {}

func (p *presence) CheckUnlocked(ctx context.Context) error {
	stack, err := p.sway.Windows()
	isLocked := stack.IsTaken
	if err == nil && !isLocked {
		isLocked, err = p.sway.IsLocked(func(code int) error {
			return p.client.Keys(ctx, []keymap.Stroke{{Code: code, IsDown: true}, {Code: code}})
		})
	}
	if err == nil && isLocked {
		return fault.New(fault.ScreenLocked, "the screen is locked, or a launcher or a prompt has the keyboard").WithHint("unlock it, or close that")
	}
	return err
}

// withoutBorder paints over the border in a capture, with the pixels just inside it.
func (p *presence) withoutBorder(area image.Rectangle, capture func(image.Rectangle) (*image.RGBA, error)) (*image.RGBA, error) {
	p.border.RLock()
	defer p.border.RUnlock()
	picture, err := capture(area)
	if err != nil {
		return nil, err
	}
	for _, o := range p.bordered {
		screens.EraseBorder(picture, o.Bounds, o.BorderReach())
	}
	return picture, nil
}
