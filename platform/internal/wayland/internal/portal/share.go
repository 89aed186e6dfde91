//go:build linux

package portal

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/pipewire"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/surface"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xdp"
)

const (
	// The dialog has faded once nothing has been painted for so long, or at the latest after so long.
	fadedAfter, fadedBy = 200 * time.Millisecond, time.Second
	// verdictWithin is how long after its stream or its devices a session is heard to end.
	verdictWithin = time.Second
)

// A share is a session of the portal, with a camera on each monitor that the person has shared.
type share struct {
	*xdp.Session
	scale   int
	cameras []*pipewire.Camera
	// life ends with what the session's end means for a run.
	life context.Context
	end  context.CancelCauseFunc
}

func newShare(session *xdp.Session, scale int) *share {
	s := &share{Session: session, scale: scale}
	s.life, s.end = context.WithCancelCause(context.Background())
	return s
}

func (s *share) watch(ctx context.Context, reader pipewire.Reader) error {
	for _, stream := range s.Streams {
		socket, err := s.PipeWire(ctx)
		if err != nil {
			return s.explain(err)
		}
		camera, err := reader.Open(ctx, socket, stream.Node, surface.Shrink(stream.Bounds, s.scale))
		if err != nil {
			return s.explain(err)
		}
		s.cameras = append(s.cameras, camera)
	}
	for began := time.Now(); time.Since(began) < fadedBy && time.Since(s.paintedAt()) < fadedAfter; {
		if err := hands.Pause(ctx, fadedAfter-time.Since(s.paintedAt())); err != nil {
			return err
		}
	}
	return nil
}

func (s *share) close() {
	s.Close()
	for _, camera := range s.cameras {
		camera.Close()
	}
}

// explain prefers the end of the session to an error that has come of it.
func (s *share) explain(err error) error {
	if err == nil {
		return nil
	}
	select {
	case <-s.life.Done():
		return context.Cause(s.life)
	case <-time.After(verdictWithin):
		return err
	}
}

func (s *share) paintedAt() (latest time.Time) {
	for _, camera := range s.cameras {
		if at := camera.ShotAt(); at.After(latest) {
			latest = at
		}
	}
	return latest
}

// capture leaves blank what is on no shared monitor.
func (s *share) capture(area image.Rectangle) (*image.RGBA, error) {
	if _, err := s.streamAt(area); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(area)
	for _, camera := range s.cameras {
		if err := camera.CopyTo(picture); err != nil {
			s.end(s.explain(err))
			s.Close() // the next need starts afresh
			return nil, context.Cause(s.life)
		}
	}
	return picture, nil
}

func (s *share) point(to image.Point) error {
	stream, err := s.streamAt(image.Rectangle{to, to.Add(image.Pt(1, 1))})
	if err != nil {
		return err
	}
	return s.Point(stream, to.Mul(s.scale))
}

func (s *share) streamAt(area image.Rectangle) (xdp.Stream, error) {
	i := slices.IndexFunc(s.Streams, func(stream xdp.Stream) bool { return surface.Shrink(stream.Bounds, s.scale).Overlaps(area) })
	if i < 0 {
		return xdp.Stream{}, fault.New(fault.Desktop, "%v is on no monitor that was shared", area.Min).
			WithHint("move the window, or share its monitor in the desktop's dialog")
	}
	return s.Streams[i], nil
}
