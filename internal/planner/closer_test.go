package planner

import (
	"bytes"
	"image"
	"image/draw"
	"testing"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

func TestSmallTargetIsPointedAtAgainInAnEnlargedPicture(t *testing.T) {
	pixels := image.NewRGBA(image.Rect(100, 50, 900, 650))
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	for _, ink := range []image.Rectangle{image.Rect(496, 346, 504, 354), image.Rect(200, 500, 300, 530)} {
		draw.Draw(pixels, ink, image.Black, image.Point{}, draw.Src)
	}
	frame := &som.Frame{Window: platform.Window{ID: 1}, Pixels: pixels}
	for name, c := range map[string]struct {
		replies []string
		want    image.Point
	}{
		"beside a dot":     {[]string{`{"action": "click", "x": 408, "y": 300}`, `{"x": 276, "y": 225}`}, image.Pt(500, 350)},
		"not found closer": {[]string{`{"action": "click", "x": 408, "y": 300}`, `{"mark": null, "x": null, "y": null}`}, image.Pt(508, 350)},
		"on a large thing": {[]string{`{"action": "click", "x": 150, "y": 465}`}, image.Pt(250, 515)},
		"on bare ground":   {[]string{`{"action": "click", "x": 600, "y": 100}`}, image.Pt(700, 150)},
		"only hovering":    {[]string{`{"action": "hover", "x": 408, "y": 300}`}, image.Pt(508, 350)},
	} {
		model := &canned{traits: providers.Traits{Coordinates: providers.Pixels}}
		for _, text := range c.replies {
			model.replies = append(model.replies, providers.Reply{Text: text, Stop: providers.Finished})
		}
		plan, err := (&Planner{Model: model}).Plan(t.Context(), Situation{Frame: frame})
		if err != nil {
			t.Fatal(err)
		}
		if at := plan.Actions[0].Target.Point; image.Pt(at.X, at.Y) != c.want || len(model.requests) != len(c.replies) {
			t.Errorf("%s: got %v in %d calls, want %v in %d", name, at, len(model.requests), c.want, len(c.replies))
		}
		if len(model.requests) == 2 {
			if size, _, _ := image.DecodeConfig(bytes.NewReader(model.requests[1].Image)); size.Width != 600 {
				t.Errorf("%s: the second picture is %d wide, want 200 pixels three times over", name, size.Width)
			}
		}
	}
}
