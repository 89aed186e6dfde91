package vnc

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/runtask/runtask/platform/internal/repaint"
)

func TestOnlyRealChangesCount(t *testing.T) {
	screen := image.NewRGBA(image.Rect(0, 0, 200, 100))
	m, w := newMirror(screen.Rect), new(repaint.Watcher)
	caret, block := image.Rect(50, 20, 52, 38), image.Rect(80, 20, 89, 38)
	for _, step := range []struct {
		what   string
		area   image.Rectangle
		colour color.Color
		counts bool
	}{
		{"the first picture", screen.Rect, color.White, true},
		{"the same again", screen.Rect, color.White, false},
		{"a caret", caret, color.Black, false},
		{"its blink", caret, color.White, false},
		{"a letter, or a block caret", block, color.Black, true},
		{"its blink", block, color.White, false},
		{"an underline", image.Rect(10, 99, 200, 100), color.Black, true},
	} {
		changed := w.Next()
		draw.Draw(screen, step.area, image.NewUniform(step.colour), image.Point{}, draw.Src)
		w.Painted(m.take(screen, []image.Rectangle{screen.Rect})) // servers send more than has changed
		if counted := w.Next() != changed; counted != step.counts {
			t.Errorf("%s: counted is %v", step.what, counted)
		}
	}
}
