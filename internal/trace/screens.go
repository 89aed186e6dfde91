package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"sync/atomic"

	"github.com/runtask/runtask/internal/som"
)

const (
	screenBytes = 200_000
	// maxScreensBytes bounds a run's screens. Past it, only that of a failure is kept.
	maxScreensBytes = 100 << 20
	// backlog is how many frames may wait to be encoded before the run waits for them.
	backlog = 2
)

// A darkroom encodes screens while the run goes on.
type darkroom struct {
	count int
	last  *som.Frame
	bytes atomic.Int64
	queue chan numbered
	done  chan error
}

type numbered struct {
	id    int
	frame *som.Frame
}

func (w *Writer) openAlbum() {
	w.darkroom.queue, w.darkroom.done = make(chan numbered, backlog), make(chan error, 1)
	go func() {
		var err error
		for next := range w.darkroom.queue {
			err = cmp.Or(err, w.storeScreen(next.id, next.frame))
		}
		w.darkroom.done <- err
	}()
}

func (w *Writer) closeAlbum() error {
	close(w.darkroom.queue)
	return <-w.darkroom.done
}

// SaveScreen keeps a picture of a frame, which may be nil, and returns its ID, or 0 if there is none.
func (w *Writer) SaveScreen(f *som.Frame) int {
	if w.darkroom.bytes.Load() > maxScreensBytes {
		return 0
	}
	return w.saveScreen(f)
}

func (w *Writer) saveScreen(f *som.Frame) int {
	a := &w.darkroom
	if f == nil || f.Pixels == nil {
		return 0
	}
	if a.last == nil || a.last != f && (a.last.Pixels.Rect != f.Pixels.Rect || !bytes.Equal(a.last.Pixels.Pix, f.Pixels.Pix) || !a.last.SameTree(f)) {
		a.count, a.last = a.count+1, f
		a.queue <- numbered{a.count, f}
	}
	return a.count
}

func (w *Writer) storeScreen(id int, f *som.Frame) error {
	picture, err := f.Picture(som.View{Bare: true, MaxBytes: screenBytes})
	if err != nil {
		return err
	}
	w.darkroom.bytes.Add(int64(len(picture.Data)))
	screen := Screen{ID: id, Window: f.Window.Title, Area: BoxOf(picture.Area)}
	for _, i := range f.Marks {
		screen.Marks = append(screen.Marks, BoxOf(f.Elements[i].Bounds))
	}
	if screen.File, err = w.storePicture(fmt.Sprintf("screen-%04d", id), picture.Data); err != nil {
		return err
	}
	return w.Write("screen", screen)
}

// BoxOf returns a rectangle as a record has it.
func BoxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Max.X, r.Max.Y} }
