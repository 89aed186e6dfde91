//go:build linux

package portal

import (
	"image"
	"testing"

	"github.com/runtask/runtask/fault"
)

func TestMonitorsAreLaidOutInTheAppsPixels(t *testing.T) {
	dense, half := image.Pt(3840, 2160), image.Pt(1920, 1080)
	whole := []*output{{name: "eDP-1", size: dense, mode: dense, scale: 2}, {name: "DP-1", at: image.Pt(3840, 0), size: dense, mode: dense, scale: 2}}
	fractional := []*output{{name: "eDP-1", size: half, mode: dense, scale: 2}, {name: "DP-1", at: image.Pt(1920, 0), size: half, mode: half, scale: 1}}
	for scale, outputs := range map[int][]*output{2: whole, 1: fractional} {
		for wanted, want := range map[string]image.Rectangle{"": image.Rect(0, 0, 3840, 1080), "1": {Max: half}, "DP-1": image.Rect(1920, 0, 3840, 1080)} {
			if l, err := layOut(outputs, wanted); err != nil || l.inUse != want || l.scale != scale {
				t.Errorf("%q: got %+v, %v; want %v at scale %d", wanted, l, err, want, scale)
			}
		}
		if _, err := layOut(outputs, "3"); fault.CodeOf(err) != fault.Usage || len(fault.From(err).Evidence) != 2 {
			t.Errorf("a third monitor: %v", err)
		}
	}
}
