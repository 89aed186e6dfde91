package tools

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// maxPictureBytes keeps an answer under the megabyte that some hosts allow.
const maxPictureBytes = 700_000

type shotArguments struct {
	Annotate bool `json:"annotate,omitempty" help:"draw each control's id, and list the controls"`
	MaxSize  int  `json:"max_size,omitempty" range:"0,8192" help:"the longer side in pixels; 0 is 1280"`
	Quality  int  `json:"quality,omitempty" range:"0,100" help:"of the JPEG; 0 is 80"`
}

// A picture says how a JPEG lies on the screen.
type picture struct {
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Quality int     `json:"quality"`
	Origin  [2]int  `json:"origin"`
	Scale   float64 `json:"scale"`

	ForegroundTitle string    `json:"foreground_title"`
	Elements        []element `json:"elements"`
}

func (c *call) screenshot(ctx context.Context, in shotArguments) (result, error) {
	r := &struct {
		status
		picture
	}{}
	var err error
	if r.picture, r.jpeg, err = c.shootScreen(ctx, in); err != nil {
		return nil, err
	}
	return r, nil
}

func (c *call) shootScreen(ctx context.Context, in shotArguments) (picture, []byte, error) {
	if err := c.adoptFront(ctx); err != nil {
		return picture{}, nil, err
	}
	frame, err := c.ws.Look(ctx)
	if err != nil {
		return picture{}, nil, err
	}
	blanks, err := c.seekSecrets(ctx, frame)
	if err != nil {
		return picture{}, nil, err
	}
	if err := c.survey(ctx); err != nil { // a forbidden window may have opened meanwhile
		return picture{}, nil, err
	}
	if frame, err = frame.OnScreen(ctx, c.desktop, c.stack); err != nil {
		return picture{}, nil, err
	}
	for _, blank := range blanks {
		if _, err := c.eye.See(ctx, frame.Pixels, blank); err != nil { // which paints over them
			return picture{}, nil, err
		}
	}
	c.witness(frame)
	return c.shoot(frame, in)
}

// seekSecrets reads the tree of every window, since the veil covers only what it has read. It returns where the trees are blank.
func (c *call) seekSecrets(ctx context.Context, front *som.Frame) (blanks []som.Blank, err error) {
	if c.secrets.IsEmpty() {
		return nil, nil
	}
	note := func(_ context.Context, _ *image.RGBA, blank som.Blank) ([]som.Element, error) {
		blanks = append(blanks, blank)
		return nil, nil
	}
	popups := slices.DeleteFunc(slices.Clone(front.Shown), func(w platform.Window) bool { return w.Kind != platform.Popup })
	for _, w := range slices.Concat(front.Shown, front.Others) {
		if w.Kind == platform.Normal && !w.Hidden && w.Outer.Overlaps(c.desktop.Bounds()) {
			if _, err := som.ObserveWith(ctx, c.desktop, note, append(popups, w), w); err != nil {
				return nil, err
			}
		}
	}
	return blanks, nil
}

// shoot draws a frame, which becomes the last picture.
func (c *call) shoot(f *som.Frame, in shotArguments) (_ picture, jpeg []byte, err error) {
	const smallestSide = 64
	p, drawn := picture{ForegroundTitle: c.front.Title, Elements: []element{}}, *f
	if in.Annotate {
		ids, err := c.enlist(f)
		if err != nil {
			return p, nil, err
		}
		p.Elements, drawn.Elements = describeElements(f, marked(f), ids), slices.Clone(f.Elements)
		for _, i := range f.Marks {
			drawn.Elements[i].Mark = ids[&f.Elements[i]]
		}
	}
	made, err := drawn.Picture(som.View{
		Bare: !in.Annotate, MaxSide: max(smallestSide, cmp.Or(in.MaxSize, 1280)), MaxPixels: math.MaxInt32,
		Quality: cmp.Or(in.Quality, 80), MaxBytes: cmp.Or(c.config.PictureBytes, maxPictureBytes),
	})
	if err != nil {
		return p, nil, err
	}
	c.view.Shot = &shot{Area: made.Area, Size: made.Size, Scene: c.scene(), Controls: traitsOf(f, controlsOf(f)), Shades: shadesOf(f.Pixels, made.Area, cellOf(made.Area))}
	p.Width, p.Height, p.Quality = made.Size.X, made.Size.Y, made.Quality
	p.Origin, p.Scale = [2]int{made.Area.Min.X, made.Area.Min.Y}, float64(made.Area.Dx())/float64(made.Size.X)
	return p, made.Data, nil
}

// A shot is enough of a picture to tell whether a point still means what it did there.
type shot struct {
	Area     image.Rectangle
	Size     image.Point
	Scene    *scene
	Controls []trait
	// Shades has the mean grey of each cell of Area, row by row.
	Shades []byte
}

// cellOf returns the side of a cell, which grows with the area so that a shot fits in a note.
func cellOf(area image.Rectangle) int {
	const finest, mostCells = 8, 60_000
	return max(finest, int(math.Ceil(math.Sqrt(float64(area.Dx()*area.Dy())/mostCells))))
}

func shadesOf(pixels *image.RGBA, area image.Rectangle, cell int) (shades []byte) {
	for top := area.Min.Y; top < area.Max.Y; top += cell {
		for left := area.Min.X; left < area.Max.X; left += cell {
			part, sum := image.Rect(left, top, left+cell, top+cell).Intersect(area), 0
			for y := part.Min.Y; y < part.Max.Y; y++ {
				for pixel := range slices.Chunk(pixels.Pix[pixels.PixOffset(left, y):][:4*part.Dx()], 4) {
					sum += int(pixel[0]) + int(pixel[1]) + int(pixel[2])
				}
			}
			shades = append(shades, byte(sum/(3*part.Dx()*part.Dy())))
		}
	}
	return shades
}

func (c *call) clickScaled(ctx context.Context, in point) (result, error) {
	s := c.view.Shot
	if s == nil {
		return nil, fault.New(fault.StaleScreenshot, "no screenshot has been taken")
	}
	p, isInside := som.Picture{Area: s.Area, Size: s.Size}.ToScreen(float64(in.X), float64(in.Y))
	if !isInside {
		return nil, fault.New(fault.Usage, "x and y: %v is outside the last picture, which is %d by %d", in.at(), s.Size.X, s.Size.Y)
	}
	if err := c.batch.takesPoints(); err != nil {
		return nil, err
	}
	frame, err := c.lookAtPoint(ctx, p, s.Scene)
	if err == nil {
		err = s.stillShows(ctx, c.desktop, frame, p)
	}
	if err != nil {
		return nil, err
	}
	return c.send(ctx, frame, action.Action{Verb: action.Click, Target: targetAt(p)})
}

// stillShows goes by the control at a point, and where there is none, by the picture around it.
func (s *shot) stillShows(ctx context.Context, screen platform.Screen, now *som.Frame, p image.Point) error {
	stale := fault.New(fault.StaleScreenshot, "what was at that point of the screenshot has changed")
	window := s.Scene.at(p).ID
	if slices.ContainsFunc(s.Controls, func(t trait) bool { return t.Window == window }) {
		was, wasControl := innermost(s.Controls, func(t trait) (image.Rectangle, bool) { return t.bounds(), t.Window == window && p.In(t.bounds()) })
		is := controlAt(now, window, p)
		if wasControl != (is != nil) || wasControl && !was.is(now, is) {
			return stale
		}
		if wasControl && (was.Name != 0 || was.Role == platform.RoleTextbox) {
			return nil
		}
	}
	pixels, err := screen.Capture(ctx, s.around(p))
	if err == nil && s.differsIn(pixels) {
		return stale
	}
	return err
}

// around returns the cell at a point, and its neighbours.
func (s *shot) around(p image.Point) image.Rectangle {
	cell := cellOf(s.Area)
	corner := p.Sub(s.Area.Min).Div(cell).Mul(cell).Add(s.Area.Min)
	return image.Rectangle{corner, corner.Add(image.Pt(cell, cell))}.Inset(-cell).Intersect(s.Area)
}

// differsIn compares whole cells, and allows for a highlight or a caret.
func (s *shot) differsIn(patch *image.RGBA) bool {
	const plainly, tolerated = 24, 2
	cell, differing := cellOf(s.Area), 0
	across := func(r image.Rectangle) int { return (r.Dx() + cell - 1) / cell }
	first := patch.Rect.Min.Sub(s.Area.Min).Div(cell)
	for i, is := range shadesOf(patch, patch.Rect, cell) {
		at := (first.Y+i/across(patch.Rect))*across(s.Area) + first.X + i%across(patch.Rect)
		if at >= len(s.Shades) || max(is, s.Shades[at])-min(is, s.Shades[at]) > plainly {
			differing++
		}
	}
	return differing > tolerated
}

// controlsOf leaves out the lists and pages, in which one point is not as good as another.
func controlsOf(f *som.Frame) []*som.Element {
	return slices.DeleteFunc(marked(f), (*som.Element).IsArea)
}

func controlAt(f *som.Frame, window platform.WindowID, p image.Point) *som.Element {
	e, _ := innermost(controlsOf(f), func(e *som.Element) (image.Rectangle, bool) { return e.Bounds, e.Window == window && p.In(e.Bounds) })
	return e
}

func innermost[T any](all []T, boxOf func(T) (box image.Rectangle, counts bool)) (found T, isFound bool) {
	var least image.Rectangle
	for _, each := range all {
		if box, counts := boxOf(each); counts && (!isFound || box.In(least)) {
			found, least, isFound = each, box, true
		}
	}
	return found, isFound
}
