package vnc

import (
	"image"
	"slices"
	"sync"

	"github.com/runtask/runtask/platform"
)

// everywhere stands for a change that is not of some pixels alone.
var everywhere = image.Rect(0, 0, 1<<16, 1<<16)

// A watcher turns areas whose pixels have changed into "something changed". It outlasts a link.
type watcher struct {
	mu      sync.Mutex
	specks  []image.Rectangle // the last few tiny areas that changed
	changed chan struct{}
}

func newWatcher() *watcher { return &watcher{changed: make(chan struct{})} }

// NextChange implements [platform.Screen]. A lost connection counts as a change.
func (d *Desktop) NextChange(...platform.Window) <-chan struct{} {
	d.watcher.mu.Lock()
	defer d.watcher.mu.Unlock()
	return d.watcher.changed
}

func (w *watcher) handle(area image.Rectangle) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.matters(area) {
		close(w.changed)
		w.changed = make(chan struct{})
	}
}

// matters is false for a blinking caret: a thin line, or a block that has changed before.
func (w *watcher) matters(area image.Rectangle) bool {
	const caretWidth, speckWidth, speckHeight, specksKept = 3, 12, 48, 4
	switch {
	case area.Dx() > speckWidth || area.Dy() > speckHeight:
		return true
	case area.Dx() <= caretWidth || slices.Contains(w.specks, area):
		return false
	}
	w.specks = append(w.specks[max(0, len(w.specks)-specksKept):], area)
	return true
}
