// Package overlay shows a person that a run is driving their desktop: a border,
// "Esc to stop", and a ring where the next input goes. None of it takes clicks.
//
// [Overlay.Show] puts it up, and [Overlay.Without] takes it out of a capture.
package overlay

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const (
	ringLasts = 700 * time.Millisecond
	// raiseEvery is a pace and not an event, so that there is no duel with another window that keeps on top.
	raiseEvery = 200 * time.Millisecond
)

// An Overlay is made once for a display, and shown for each run.
type Overlay struct {
	x       *xconn.Conn
	monitor image.Rectangle
	// The pieces are small windows, since a compositor would shade all that is beneath one large one.
	frame    []piece
	ring     xproto.Window
	backdrop xproto.Window

	mu        sync.Mutex
	hidden    chan struct{} // nil unless it shows
	wallpaper *image.RGBA
	rings     [2]image.Rectangle // the latest, and the one before, which a compositor may still show
	aims      int
}

type piece struct {
	window xproto.Window
	bounds image.Rectangle
}

// New prepares an overlay for a monitor. It fails where one could not be kept out of captures and clicks.
func New(x *xconn.Conn, monitor image.Rectangle) (*Overlay, error) {
	_, hasShape := x.Extension("SHAPE")
	_, hasComposite := x.Extension("Composite")
	if !hasShape || !hasComposite || x.Screen.RootDepth < 24 {
		return nil, errors.New("it needs the SHAPE and Composite extensions, and 24-bit colour")
	}
	if _, err := composite.QueryVersion(x.Conn, 0, 4).Reply(); err != nil {
		return nil, err
	}
	o := &Overlay{x: x, monitor: monitor}
	if err := o.build(); err != nil {
		return nil, err
	}
	return o, nil
}

// Owns reports whether a window is part of the overlay. A nil Overlay owns none.
func (o *Overlay) Owns(w xproto.Window) bool {
	return o != nil && (w == o.ring || w == o.backdrop || slices.ContainsFunc(o.frame, func(p piece) bool { return p.window == w }))
}

// Show puts up the border and the label, until Hide.
func (o *Overlay) Show() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.wallpaper, o.rings = o.readWallpaper(), [2]image.Rectangle{}
	o.change(func() {
		// Each window now keeps its own pixels, and is not asked to paint when the ring leaves. A compositor is undisturbed.
		composite.RedirectSubwindows(o.x.Conn, o.x.Root, composite.RedirectAutomatic)
		o.raise()
		for _, p := range o.frame {
			xproto.MapWindow(o.x.Conn, p.window)
		}
	})
	o.hidden = make(chan struct{})
	go o.keepOnTop(o.hidden)
}

// Hide takes all of it away.
func (o *Overlay) Hide() {
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.hidden)
	o.hidden, o.wallpaper = nil, nil
	o.change(func() {
		o.hideRing()
		for _, p := range o.frame {
			xproto.UnmapWindow(o.x.Conn, p.window)
		}
		composite.UnredirectSubwindows(o.x.Conn, o.x.Root, composite.RedirectAutomatic)
	})
}

// Aim shows the ring around a point, for a moment.
func (o *Overlay) Aim(at image.Point) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.hidden == nil {
		return
	}
	ring := image.Rectangle{at, at}.Inset(-ringRadius)
	o.rings = [2]image.Rectangle{ring, o.rings[0]}
	o.change(func() {
		xproto.ConfigureWindow(o.x.Conn, o.ring, xproto.ConfigWindowX|xproto.ConfigWindowY|xproto.ConfigWindowStackMode,
			[]uint32{uint32(ring.Min.X), uint32(ring.Min.Y), xproto.StackModeAbove})
		xproto.MapWindow(o.x.Conn, o.ring)
	})
	o.aims++
	aim := o.aims
	time.AfterFunc(ringLasts, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.aims == aim {
			o.change(o.hideRing)
		}
	})
}

func (o *Overlay) keepOnTop(hidden <-chan struct{}) {
	for tick := time.Tick(raiseEvery); ; {
		select {
		case <-tick:
		case <-hidden:
			return
		}
		tree, err := xproto.QueryTree(o.x.Conn, o.x.Root).Reply()
		if err != nil {
			return
		}
		above := tree.Children[slices.Index(tree.Children, o.frame[0].window)+1:]
		if slices.ContainsFunc(above, func(w xproto.Window) bool { return !o.Owns(w) }) {
			o.change(o.raise)
		}
	}
}

// change lets no app paint between its requests, so that damage which bears the number of one is known to be the overlay's.
func (o *Overlay) change(requests func()) {
	_ = o.x.Exclusively(func() error { // a display that is gone is noticed elsewhere
		requests()
		return o.x.Flush()
	})
}

func (o *Overlay) hideRing() { xproto.UnmapWindow(o.x.Conn, o.ring) }

func (o *Overlay) raise() {
	for _, p := range o.frame {
		xproto.ConfigureWindow(o.x.Conn, p.window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	}
}

// newWindow makes a window that no window manager touches, and that the pointer passes through.
func (o *Overlay) newWindow(parent xproto.Window, bounds image.Rectangle, colour uint32) (xproto.Window, error) {
	w, err := xproto.NewWindowId(o.x.Conn)
	if err != nil {
		return 0, err
	}
	r := toX(bounds)
	made := xproto.CreateWindowChecked(o.x.Conn, 0, w, parent, r.X, r.Y, r.Width, r.Height, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwBackPixel|xproto.CwOverrideRedirect, []uint32{colour, 1})
	pierced := shape.RectanglesChecked(o.x.Conn, shape.SoSet, shape.SkInput, xproto.ClipOrderingUnsorted, w, 0, 0, nil)
	// As the icon of a drag, it is in nobody's way, and most compositors give it no shadow.
	xconn.SetNumbers(o.x, w, o.x.Atom("_NET_WM_WINDOW_TYPE"), xproto.AtomAtom, o.x.Atom("_NET_WM_WINDOW_TYPE_DND"))
	o.x.SetProperty(w, "WM_CLASS", xproto.AtomString, []byte("overlay\x00run-task\x00"))
	return w, cmp.Or(made.Check(), pierced.Check())
}

func toX(r image.Rectangle) xproto.Rectangle {
	return xproto.Rectangle{X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}
}
