package recipe_test

import (
	"image"
	"strings"
	"testing"

	"github.com/fogleman/gg"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// An icon is a polygon with so many corners, and its middle in the window.
type icon struct {
	corners int
	at      image.Point
}

// painted is screen for an app with no tree, whose window has its corner at a point and shows icons as well.
func painted(corner image.Point, icons []icon, lines ...string) *som.Frame {
	f := screen("Paint", lines...)
	pen := gg.NewContext(400, 200)
	pen.SetHexColor("#fff")
	pen.Clear()
	pen.SetHexColor("#222")
	for _, i := range icons {
		pen.DrawRegularPolygon(i.corners, float64(i.at.X), float64(i.at.Y), 11, 0)
		pen.Stroke()
	}
	f.Pixels, f.Gap = pen.Image().(*image.RGBA), platform.NoTree
	f.Pixels.Rect = f.Pixels.Rect.Add(corner)
	f.Window.Bounds, f.Window.Outer = f.Pixels.Rect, f.Pixels.Rect
	f.Shown[0] = f.Window
	for i := range f.Elements[1:] {
		e := &f.Elements[1+i]
		e.State, e.Bounds = e.State|platform.Drawn, e.Bounds.Add(corner)
	}
	return f
}

// point adds a click on a bare point, or on the element with a name, whose picture is what is round that point.
func (t *tour) point(tb testing.TB, name string, at image.Point, after *som.Frame) *tour {
	snap, err := album.Take(t.Last, nil, at)
	if err != nil {
		tb.Fatal(err)
	}
	m := &t.click(name, after).Moves[len(t.Moves)-1]
	if m.Picture = &snap; name == "" {
		m.Action.Target = action.Target{Point: &action.Point{X: at.X, Y: at.Y}}
	}
	return t
}

var (
	triangle = icon{3, image.Pt(250, 130)}
	hexagon  = icon{6, image.Pt(320, 130)}
	origin   image.Point
)

func TestPictureFindsItsTargetOrNone(t *testing.T) {
	const sentence = "Choose the triangle"
	start := painted(origin, []icon{triangle, hexagon})
	r := begin(sentence, start).point(t, "", triangle.at, painted(origin, nil, "text Chosen")).compile(t)
	for name, c := range map[string]struct {
		frame *som.Frame
		want  image.Point
	}{
		"as it was":        {start, triangle.at},
		"window moved":     {painted(image.Pt(300, 90), []icon{triangle, hexagon}), triangle.at.Add(image.Pt(300, 90))},
		"places swapped":   {painted(origin, []icon{{3, hexagon.at}, {6, triangle.at}}), hexagon.at},
		"another is there": {painted(origin, []icon{{5, triangle.at}, hexagon}), origin},
		"twins elsewhere":  {painted(origin, []icon{{3, image.Pt(40, 40)}, {3, image.Pt(120, 40)}}), origin},
	} {
		var got image.Point
		if cue, err := r.Play(recipe.Sentence{Text: sentence}).Next(c.frame, 0); err == nil {
			match, _ := cue.Find(t.Context(), c.frame, cue.Order().Target)
			got = match.Point
		}
		if got != c.want {
			t.Errorf("%s: it would click %v, want %v", name, got, c.want)
		}
	}
}

func TestWordsComeBeforeThePicture(t *testing.T) {
	const sentence = "Start it"
	icons, ran := []icon{triangle}, painted(origin, nil, "text Running")
	r := begin(sentence, painted(origin, icons, "button Play")).point(t, "Play", triangle.at, ran).compile(t)
	for line, want := range map[string]image.Point{"button Play": image.Pt(100, 10), "button P1ay": triangle.at} {
		frame := painted(origin, icons, line)
		cue, err := r.Play(recipe.Sentence{Text: sentence}).Next(frame, 0)
		if err != nil {
			t.Fatal(err)
		}
		if match, _ := cue.Find(t.Context(), frame, cue.Order().Target); match.Point != want {
			t.Errorf("with %s it would click %v, want %v", line, match.Point, want)
		}
	}
}

func TestPictureNeverStandsForAnotherValue(t *testing.T) {
	icons, opened := []icon{triangle}, painted(origin, nil, "text Open")
	empty, found := painted(origin, nil, "textbox Find"), painted(origin, icons, "textbox Find=Ada", "text Ada")
	byName := begin(`Open "Ada"`, empty).do(action.Type, "Find", "Ada", found).point(t, "Ada", triangle.at, opened).compile(t)
	wantPlay(t, byName, `Open "Bob"`, "type Find Bob; drift", empty, painted(origin, icons, "textbox Find=Bob", "text Ada"))

	portrait := icon{3, image.Pt(250, 50)} // in the row of her name
	found = painted(origin, []icon{portrait}, "textbox Find=Ada", "text Ada")
	byPortrait := begin(`Open "Ada"`, empty).do(action.Type, "Find", "Ada", found).point(t, "", portrait.at, opened).compile(t)
	wantPlay(t, byPortrait, `Open "Bob"`, "no fit")

	largest := begin("Choose the largest shape", painted(origin, icons)).point(t, "", triangle.at, opened).compile(t)
	if largest.ModelStep() == "" {
		t.Errorf("want the choice left to the model:\n%s", recipe.Format(largest))
	}
}

func TestDamagedPictureSkipsItsRecipe(t *testing.T) {
	text := recipe.Format(begin("Choose it", painted(origin, []icon{triangle})).point(t, "", triangle.at, painted(origin, nil, "text Chosen")).compile(t))
	for _, damage := range [][2]string{{"iVBOR", "iVBOS"}, {"iVBOR", "i?BOR"}, {`picture: "`, `picture: "x`}, {`picture: "`, `picture: "99999`}} {
		if recipes, skipped, err := recipe.Parse(strings.Replace(text, damage[0], damage[1], 1)); len(recipes) != 0 || len(skipped) != 1 || err != nil {
			t.Errorf("%q: got %d recipes, %v, %v", damage, len(recipes), skipped, err)
		}
	}
}
