package vnc

import (
	"bufio"
	"context"
	"image"
	"net"
	"os"
	"sync"
	"time"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform/internal/vnc/internal/rfb"
)

// A link is one connection, and the screen as it has come over it. Once lost, it stays so.
type link struct {
	conn    net.Conn
	title   string
	timeout time.Duration
	// life ends when it is lost, and its cause says how.
	life context.Context
	end  context.CancelCauseFunc

	mu     sync.Mutex
	mirror *mirror
	// probes has the pixels that round trips are waiting for, and probed counts all so far.
	probes map[*probe]bool
	probed int
	// unconfirmed has the keys that have been pressed since the server last answered after input.
	unconfirmed []uint32
}

// A probe is a pixel that has been asked for. Its answer is the rectangle that has brought it.
type probe struct {
	pixel  image.Rectangle
	answer chan image.Rectangle
}

func newLink(conn net.Conn, desktop rfb.Desktop, timeout time.Duration) *link {
	const longestTitle = 200
	l := &link{
		conn: conn, title: excerpt.Cut(excerpt.Line(desktop.Name), longestTitle), timeout: timeout,
		mirror: newMirror(image.Rectangle{Max: desktop.Size}), probes: map[*probe]bool{},
	}
	l.life, l.end = context.WithCancelCause(context.Background())
	return l
}

func (l *link) drop(why error) {
	l.end(why)
	l.conn.Close()
}

// lost says how the link was lost, or is nil.
func (l *link) lost() error { return context.Cause(l.life) }

func (l *link) bounds() image.Rectangle {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mirror.Rect
}

// send writes messages in one piece, so that no key's release is left behind by a cancellation or a kill.
func (l *link) send(messages []byte) error {
	_ = l.conn.SetWriteDeadline(time.Now().Add(l.timeout)) // a closed connection shows in the write
	if _, err := l.conn.Write(messages); err != nil {
		l.drop(err)
	}
	return l.lost()
}

// follow keeps the mirror up to date until the link is lost, and tells of each area that changes.
func (l *link) follow(changed func(image.Rectangle)) {
	buffered := bufio.NewReaderSize(l.conn, 64<<10)
	decoder := rfb.NewDecoder(buffered, l.bounds().Size())
	for err := l.send(rfb.Request(l.bounds(), false)); err == nil; {
		var update *rfb.Update
		if update, err = l.receive(buffered, decoder); err != nil {
			l.drop(err)
		} else if update != nil {
			// The request goes first, so that the server has one before any probe that follows this update.
			err = l.send(rfb.Request(decoder.Screen.Rect, !update.IsResized))
			l.apply(decoder.Screen, update, changed)
		}
	}
	changed(everywhere) // whoever waits looks again, and so redials
}

// receive waits for ever for a message to begin, since a still screen sends none.
func (l *link) receive(buffered *bufio.Reader, decoder *rfb.Decoder) (*rfb.Update, error) {
	_ = l.conn.SetReadDeadline(time.Time{})
	if _, err := buffered.Peek(1); err != nil {
		return nil, err
	}
	_ = l.conn.SetReadDeadline(time.Now().Add(l.timeout))
	return decoder.Next()
}

// apply shows an update all at once, so that no capture has half of one.
func (l *link) apply(screen *image.RGBA, update *rfb.Update, changed func(image.Rectangle)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if update.IsResized {
		l.mirror = newMirror(screen.Rect)
		changed(everywhere)
	}
	changed(l.mirror.take(screen, update.Painted))
	for p := range l.probes {
		for _, area := range update.Painted {
			// After a resize, the pixel may be gone.
			if p.pixel.In(area) || !p.pixel.In(screen.Rect) {
				p.answer <- area
				delete(l.probes, p)
				break
			}
		}
	}
}

// roundTrip waits until the server has read all that was sent, and the mirror is whole. The protocol has no ping, so it
// asks for one pixel. A larger rectangle that has it may have been on its way already, so then it asks once more.
func (l *link) roundTrip(ctx context.Context) error {
	expired := time.After(l.timeout)
	for asked := 1; ; asked++ {
		p := l.newProbe()
		_ = l.send(rfb.Request(p.pixel, false)) // a loss shows below
		select {
		case area := <-p.answer:
			if (area == p.pixel || asked > 1) && l.isWhole() {
				return nil
			}
		case <-expired:
			l.drop(os.ErrDeadlineExceeded)
			return l.lost()
		case <-l.life.Done():
			return l.lost()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// newProbe moves along the top row, so that a late answer is not taken for the next one's.
func (l *link) newProbe() *probe {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.probed += 2 // neighbours might be answered as one
	x := l.probed % l.mirror.Rect.Dx()
	p := &probe{image.Rect(x, 0, x+1, 1), make(chan image.Rectangle, 1)}
	l.probes[p] = true
	return p
}

func (l *link) isWhole() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mirror.isWhole()
}
