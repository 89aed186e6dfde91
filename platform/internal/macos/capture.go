//go:build unix

package macos

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/image/draw"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/platform/internal/macos/internal/quartz"
)

const captureTimeout = 10 * time.Second

// Capture implements [platform.Screen]. Each display is captured by itself, since each has its own scale. What is on none is black.
func (d *Desktop) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	const longestSide = 1 << 15
	if area.Empty() || max(area.Dx(), area.Dy()) > longestSide {
		return nil, fault.New(fault.Usage, "the area %v cannot be captured", area)
	}
	displays := quartz.Displays(d.mac)
	if len(displays) == 0 {
		return nil, errNoDisplay()
	}
	if err := cmp.Or(presence{d}.CheckUnlocked(ctx), d.checkVisible(area)); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
	for _, display := range displays {
		part := area.Intersect(display)
		if part.Empty() {
			continue
		}
		shot, err := d.shoot(ctx, part)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		// At a scale of 2, this makes each point the mean of its four pixels.
		draw.ApproxBiLinear.Scale(picture, part, shot, shot.Bounds(), draw.Over, nil)
	}
	return picture, nil
}

// checkVisible fails where screencapture would succeed, and show the wallpaper in place of a window.
func (d *Desktop) checkVisible(area image.Rectangle) error {
	if !d.mac.CGPreflightScreenCaptureAccess() {
		return d.errNotAllowed(screenRecording)
	}
	listed := quartz.OnScreen(d.mac)
	i := slices.IndexFunc(listed, func(w quartz.Window) bool {
		return w.Level == normalLevel && w.Bounds.Dy() > tallestBadge && w.Bounds.Overlaps(area)
	})
	if i >= 0 && listed[i].IsWithheld {
		return fault.New(fault.Desktop, "a window of %s cannot be captured", listed[i].Owner).
			WithHint("that app hides from screenshots, or the permission has been taken back: %s", d.howToAllow(screenRecording))
	}
	return nil
}

func (d *Desktop) shoot(ctx context.Context, part image.Rectangle) (image.Image, error) {
	dir, err := os.MkdirTemp(d.env.Get("TMPDIR"), "run-task-capture-")
	if err != nil {
		return nil, home.Cannot("make a folder for a capture", err)
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, captureTimeout)
	defer cancel()
	path, region := filepath.Join(dir, "screen.png"), fmt.Sprintf("-R%d,%d,%d,%d", part.Min.X, part.Min.Y, part.Dx(), part.Dy())
	_, runErr := d.mac.Run(ctx, d.env, "/usr/sbin/screencapture", "-x", "-t", "png", region, path)
	shot, readErr := readPNG(path)
	if err := cmp.Or(runErr, readErr); err != nil {
		return nil, fault.New(fault.Desktop, "the screen cannot be captured: screencapture: %w", err).WithHint("%s", d.howToAllow(screenRecording))
	}
	if size := shot.Bounds().Size(); !isScaled(size, part.Size()) {
		return nil, fault.New(fault.Desktop, "the screen cannot be captured: screencapture gave %dx%d pixels for %dx%d points", size.X, size.Y, part.Dx(), part.Dy())
	}
	return shot, nil
}

func readPNG(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return png.Decode(file)
}

// isScaled reports whether pixels are points at one scale, to within a pixel on each side.
func isScaled(pixels, points image.Point) bool {
	skew := pixels.X*points.Y - pixels.Y*points.X
	return pixels.X >= points.X && pixels.Y >= points.Y && max(skew, -skew) <= points.X+points.Y
}
