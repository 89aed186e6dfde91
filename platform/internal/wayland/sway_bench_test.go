//go:build linux && full

package wayland_test

import (
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

func BenchmarkSway(b *testing.B) {
	sway := desktest.StartSway(b, 1)
	d, ctx := sway.Open(b, ""), b.Context()
	sway.Start(b, "mousepad", "--disable-server")
	r := rig{d, b, sway}
	r.await("Mousepad")
	r.element("File")
	w := r.await("Mousepad")
	measure := func(name string, do func() error) {
		b.Run(name, func(b *testing.B) {
			for desktest.Must(b, do()); b.Loop(); {
				desktest.Must(b, do())
			}
		})
	}
	capture := func() error { _, err := d.Capture(ctx, d.Bounds()); return err }
	measure("windows", func() error { _, err := d.Windows(ctx); return err })
	measure("key", func() error { return d.Type(ctx, w, "a") })
	measure("click", func() error { return d.Click(ctx, w, centre(w.Bounds), platform.Left, 1) })
	measure("capture", capture)
	r.run("swaymsg", "output * mode 2560x1600 scale 2")
	measure("capture at scale 2", capture)
}
