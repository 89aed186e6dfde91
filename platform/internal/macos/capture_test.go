//go:build unix

package macos

import (
	"context"
	"image"
	"image/color"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

func rectangle(t *rapid.T, name string, within int) image.Rectangle {
	corner, side := rapid.IntRange(-within, within), rapid.IntRange(2, within)
	return box(corner.Draw(t, name+" x"), corner.Draw(t, name+" y"), side.Draw(t, name+" width"), side.Draw(t, name+" height"))
}

// displays returns a row of them, each at its own height and scale, any of which may be the main one.
func displays(t *rapid.T) (row []fakemac.Display) {
	left := 0
	for range rapid.IntRange(1, 3).Draw(t, "displays") {
		bounds := rectangle(t, "display", 40)
		bounds = bounds.Add(image.Pt(left-bounds.Min.X, 0))
		row, left = append(row, fakemac.Display{Bounds: bounds, Scale: rapid.IntRange(1, 3).Draw(t, "scale")}), bounds.Max.X
	}
	main := rapid.IntRange(0, len(row)-1).Draw(t, "main")
	row[0], row[main] = row[main], row[0]
	origin := row[0].Bounds.Min
	for i := range row {
		row[i].Bounds = row[i].Bounds.Sub(origin)
	}
	return row
}

func TestThePictureAndTheWindowsAgreeOnAnyDisplays(t *testing.T) {
	fake, seatDir := fakemac.New(t), t.TempDir()
	ctx, app := t.Context(), fake.AddApp("/Applications/Notes.app/Contents/MacOS/Notes")
	rapid.Check(t, func(t *rapid.T) {
		fake.Displays = displays(t)
		monitor := rapid.IntRange(1, len(fake.Displays)).Draw(t, "monitor")
		d := must(open(ctx, fake.Native, seatDir, Config{Monitor: strconv.Itoa(monitor)}))
		defer d.Close()
		if d.Bounds() != fake.Displays[monitor-1].Bounds {
			t.Fatalf("monitor %d is at %v", monitor, d.Bounds())
		}
		defer fake.Remove(fake.OpenWindow(app, "Note", rectangle(t, "window", 40)))
		w, area := must(d.Windows(ctx))[0], rectangle(t, "area", 60)
		picture := must(d.Capture(ctx, area))
		for i := range area.Dx() * area.Dy() {
			p, want := area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx())), fakemac.Wallpaper
			switch {
			case !slices.ContainsFunc(fake.Displays, func(d fakemac.Display) bool { return p.In(d.Bounds) }):
				want = color.RGBA{A: 0xFF}
			case p.In(w.Outer):
				want = color.RGBA{0xFF, 0xFF, 0xFF, 0xFF}
			}
			if got := picture.RGBAAt(p.X, p.Y); got != want {
				t.Fatalf("the picture has %v at %v, want %v", got, p, want)
			}
		}
	})
}

func TestACaptureThatWouldMisleadIsAnError(t *testing.T) {
	onFake(t, func(r *rig) {
		r.env = platform.Env{"TMPDIR=" + r.TempDir()}
		capturing := func() error {
			_, err := r.Capture(r.Context(), box(60, 60, 100, 50))
			return err
		}
		w := r.show()
		r.ok(capturing())
		w.IsWithheld = true
		r.fails(capturing(), fault.Desktop, "a window of local Notes cannot be captured")
		w.IsWithheld, r.fake.Broken = false, []string{"screencapture"}
		r.fails(capturing(), fault.Desktop, "screencapture: exit status 1")

		run := r.fake.Native.Run
		r.fake.Broken, r.fake.Native.Run = nil, func(ctx context.Context, env []string, program string, args ...string) ([]byte, error) {
			return run(ctx, env, program, "-R0,0,640,400", args[len(args)-1])
		}
		r.fails(capturing(), fault.Desktop, "1280x800 pixels for 100x50 points")
		r.equal(len(must(os.ReadDir(r.env.Get("TMPDIR")))), 0)
	})
}
