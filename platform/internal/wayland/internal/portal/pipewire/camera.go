//go:build linux

// Package pipewire reads the pictures of a PipeWire stream, through a child process of GStreamer.
//
// [Find] looks for that program, and [Reader.Open] starts it.
package pipewire

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
)

const (
	// firstFrameTimeout allows for GStreamer's first start, at which it lists its plugins.
	firstFrameTimeout = 20 * time.Second
	installHint       = "install gstreamer1.0-tools, gstreamer1.0-pipewire and gstreamer1.0-plugins-base " +
		"(on Fedora: gstreamer1, pipewire-gstreamer and gstreamer1-plugins-base)"
)

// A Reader is an installed gst-launch-1.0.
type Reader struct {
	path string
	env  platform.Env
}

// Find fails, with what to install, if there is none.
func Find(env platform.Env) (Reader, error) {
	path, err := apps.LookPath("gst-launch-1.0", env, "")
	if err != nil {
		return Reader{}, fault.New(fault.Desktop, "cannot see the screen: gst-launch-1.0 is not installed").WithHint(installHint)
	}
	return Reader{path, env}, nil
}

// A Camera has the latest picture of a stream. The compositor sends one only when something is painted.
type Camera struct {
	life  context.Context
	end   context.CancelCauseFunc
	ended chan struct{}

	mu      sync.Mutex
	picture *image.RGBA
	shotAt  time.Time
}

// Open takes over a socket, and returns once a node's first picture has come. Pictures are scaled to bounds.
func (r Reader) Open(ctx context.Context, socket *os.File, node uint32, bounds image.Rectangle) (*Camera, error) {
	defer socket.Close()
	c, first := &Camera{ended: make(chan struct{})}, make(chan struct{})
	c.life, c.end = context.WithCancelCause(context.Background())
	// The copy hands PipeWire's buffer back at once, and the queue drops all but the latest while we are busy.
	pipeline := fmt.Sprintf("--quiet pipewiresrc fd=3 path=%d always-copy=true ! video/x-raw ! queue leaky=downstream max-size-buffers=1"+
		" ! videoconvert ! videoscale add-borders=false ! video/x-raw,format=RGBA,width=%d,height=%d ! fdsink sync=false", node, bounds.Dx(), bounds.Dy())
	child := exec.CommandContext(c.life, r.path, strings.Fields(pipeline)...)
	child.Env, child.ExtraFiles = r.env, []*os.File{socket}
	// In a group of its own, it does not hear the Ctrl-C after which a run takes its last picture.
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	go func() {
		defer close(c.ended)
		runtime.LockOSThread() // the child dies with the thread that started it
		defer runtime.UnlockOSThread()
		c.end(c.run(child, bounds, sync.OnceFunc(func() { close(first) })))
	}()
	select {
	case <-first:
		return c, nil
	case <-c.life.Done():
	case <-ctx.Done():
		c.end(context.Cause(ctx))
	case <-time.After(firstFrameTimeout):
		c.end(fault.New(fault.Desktop, "cannot see the screen: no picture came within %s", firstFrameTimeout).
			WithHint("check that pipewire and wireplumber run"))
	}
	c.Close()
	return nil, context.Cause(c.life)
}

func (c *Camera) run(child *exec.Cmd, bounds image.Rectangle, shown func()) error {
	var complaints bytes.Buffer
	child.Stderr, child.WaitDelay = &complaints, time.Second
	frames, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return fault.New(fault.Desktop, "cannot see the screen: %w", err)
	}
	widen(frames)
	next, spare := image.NewRGBA(bounds), image.NewRGBA(bounds)
	for {
		if _, err := io.ReadFull(frames, next.Pix); err != nil {
			break
		}
		c.mu.Lock()
		c.picture, c.shotAt = next, time.Now()
		c.mu.Unlock()
		next, spare = spare, next
		shown()
	}
	_ = child.Wait() // its complaints say more
	complaint, _, _ := strings.Cut(complaints.String(), "\n")
	return fault.New(fault.Desktop, "cannot see the screen: gst-launch-1.0 has ended").
		WithEvidence(excerpt.Quote(complaint, 300)).WithHint(installHint)
}

// widen lets a picture through a pipe in a few reads, and not in hundreds.
func widen(pipe io.Reader) {
	if raw, err := pipe.(*os.File).SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}

// CopyTo draws the latest picture on the part of another that it overlaps.
func (c *Camera) CopyTo(picture *image.RGBA) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	draw.Draw(picture, c.picture.Rect, c.picture, c.picture.Rect.Min, draw.Src)
	return c.Err()
}

// ShotAt is when the latest picture came.
func (c *Camera) ShotAt() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.shotAt
}

// Err says why no more pictures will come, if none will.
func (c *Camera) Err() error { return context.Cause(c.life) }

// Close returns once the child has ended.
func (c *Camera) Close() {
	c.end(fault.New(fault.Desktop, "the desktop is closed"))
	<-c.ended
}
