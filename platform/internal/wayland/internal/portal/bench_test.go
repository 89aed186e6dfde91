//go:build linux && full

package portal_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
)

func BenchmarkGNOME(b *testing.B) {
	g := desktest.StartGNOME(b, 1)
	d, ctx := g.Open(b), b.Context()
	w, _ := edit(b, g, d, "bench.txt")
	for name, do := range map[string]func() error{
		"capture":           func() error { _, err := d.Capture(ctx, d.Bounds()); return err },
		"windows":           func() error { _, err := d.Windows(ctx); return err },
		"100 keys":          func() error { return d.Type(ctx, w, strings.Repeat("abcde", 20)) },
		"100 of mixed case": func() error { return d.Type(ctx, w, strings.Repeat("aB", 50)) },
		"100 by a tree":     func() error { return d.Type(ctx, w, strings.Repeat("合", 100)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				desktest.Must(b, do())
			}
		})
	}
}
