package surface

import (
	"image"
	"slices"
	"testing"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
)

func TestAMenuTakesOnlyASurfaceThatCanBeItsOwn(t *testing.T) {
	at := func(x int) image.Rectangle { return image.Rect(x, 0, x+112, 212) }
	inFront := []platform.Window{
		{ID: 1, Outer: at(0), OffLimits: true},
		{ID: 2, Outer: at(200), OffLimits: true},
		{ID: 3, Outer: at(400), PID: 8, Kind: platform.Popup},
		{ID: 4, Outer: image.Rect(0, 0, 600, 400), OffLimits: true},
	}
	want, box := slices.Clone(inFront), image.Rect(206, 6, 306, 206)
	want[1] = platform.Window{ID: 9, Kind: platform.Popup, PID: 7, Bounds: box, Outer: box}
	if placeMenus([]atspi.Menu{{ID: 9, Box: image.Rect(50, 50, 150, 250)}}, platform.Window{PID: 7}, inFront); !slices.Equal(inFront, want) {
		t.Errorf("got  %+v\nwant %+v", inFront, want)
	}
}
