package overlay

import (
	"image"
	"image/draw"
	"math"
	"slices"
	"strconv"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
)

// shadowReach is how far around a window a compositor may draw.
const shadowReach = 32

// A layer is a top-level window that shows.
type layer struct {
	window xproto.Window
	origin image.Point
	bounds image.Rectangle // with its border
	shape  []xproto.Rectangle
}

// Without returns what capture does, with the overlay's place painted from what is beneath it.
func (o *Overlay) Without(capture func() (*image.RGBA, error)) (*image.RGBA, error) {
	if o == nil {
		return capture()
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	picture, err := capture()
	if err != nil || o.hidden == nil {
		return picture, err
	}
	composited := o.hasCompositor()
	holes := o.holes(picture.Rect, composited)
	if len(holes) == 0 {
		return picture, nil
	}
	layers, err := o.layers()
	for _, hole := range holes {
		draw.Draw(picture, hole, image.Black, image.Point{}, draw.Src)
		draw.Draw(picture, hole, o.wallpaper, hole.Min, draw.Src)
		for _, l := range layers {
			o.paint(picture, hole, l, composited)
		}
	}
	return picture, err
}

func (o *Overlay) hasCompositor() bool {
	screen := slices.IndexFunc(o.x.Setup.Roots, func(s xproto.ScreenInfo) bool { return s.Root == o.x.Root })
	owner, _ := o.x.Owner("_NET_WM_CM_S" + strconv.Itoa(screen))
	return owner != 0
}

// holes returns the parts of an area that the overlay may have touched.
func (o *Overlay) holes(area image.Rectangle, composited bool) (holes []image.Rectangle) {
	touched, reach := []image.Rectangle{o.rings[0]}, 0
	if composited {
		touched, reach = append(touched, o.rings[1]), shadowReach
	}
	for _, p := range o.frame {
		touched = append(touched, p.bounds)
	}
	for _, r := range touched {
		if hole := r.Inset(-reach).Intersect(area); !r.Empty() && !hole.Empty() {
			holes = append(holes, hole)
		}
	}
	return holes
}

// layers runs from back to front.
func (o *Overlay) layers() (layers []layer, err error) {
	tree, err := xproto.QueryTree(o.x.Conn, o.x.Root).Reply()
	if err != nil {
		return nil, err
	}
	windows := slices.DeleteFunc(tree.Children, o.Owns)
	asked := make([]xproto.GetWindowAttributesCookie, len(windows))
	for i, w := range windows {
		asked[i] = xproto.GetWindowAttributes(o.x.Conn, w)
	}
	for i, w := range windows {
		if a, err := asked[i].Reply(); err != nil || a.MapState != xproto.MapStateViewable || a.Class == xproto.WindowClassInputOnly {
			continue
		}
		outlineAsked := shape.GetRectangles(o.x.Conn, w, shape.SkBounding)
		g, err := xproto.GetGeometry(o.x.Conn, xproto.Drawable(w)).Reply()
		outline, outlineErr := outlineAsked.Reply()
		if err != nil || outlineErr != nil {
			continue // it has just closed
		}
		border := int(g.BorderWidth)
		inside := fromX(xproto.Rectangle{X: g.X, Y: g.Y, Width: g.Width, Height: g.Height}).Add(image.Pt(border, border))
		l := layer{w, inside.Min, inside.Inset(-border), outline.Rectangles}
		// For a window with no shape of its own, the server leaves out half the border.
		if len(l.shape) == 1 && inside.In(fromX(l.shape[0]).Add(l.origin)) {
			l.shape[0] = toX(l.bounds.Sub(l.origin))
		}
		layers = append(layers, l)
	}
	return layers, nil
}

func (o *Overlay) paint(picture *image.RGBA, hole image.Rectangle, l layer, composited bool) {
	pixels := o.read(l.window, l.origin, hole.Intersect(l.bounds), composited)
	for _, r := range l.shape {
		part := fromX(r).Add(l.origin)
		draw.Draw(picture, part, pixels, part.Min, draw.Over)
	}
}

// read returns a window's own pixels in an area of the screen, or none. Only a compositor heeds their alpha.
func (o *Overlay) read(w xproto.Window, origin image.Point, area image.Rectangle, composited bool) *image.RGBA {
	if area.Empty() {
		return &image.RGBA{}
	}
	r := toX(area.Sub(origin))
	reply, err := xproto.GetImage(o.x.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(w), r.X, r.Y, r.Width, r.Height, math.MaxUint32).Reply()
	if err != nil || len(reply.Data) != 4*area.Dx()*area.Dy() {
		return &image.RGBA{}
	}
	for p := range slices.Chunk(reply.Data, 4) {
		if p[0], p[2] = p[2], p[0]; reply.Depth != 32 || !composited {
			p[3] = 0xff
		}
	}
	return &image.RGBA{Pix: reply.Data, Stride: 4 * area.Dx(), Rect: area}
}

// readWallpaper returns the root's background, of which the root keeps no copy.
// It is painted into a window that is drawn off the screen, which a compositor does not allow.
func (o *Overlay) readWallpaper() *image.RGBA {
	if composite.RedirectWindowChecked(o.x.Conn, o.backdrop, composite.RedirectManual).Check() != nil {
		return &image.RGBA{}
	}
	defer composite.UnredirectWindow(o.x.Conn, o.backdrop, composite.RedirectManual)
	xproto.ChangeWindowAttributes(o.x.Conn, o.backdrop, xproto.CwBackPixmap, []uint32{xproto.BackPixmapParentRelative})
	xproto.MapWindow(o.x.Conn, o.backdrop)
	defer xproto.UnmapWindow(o.x.Conn, o.backdrop)
	return o.read(o.backdrop, o.monitor.Min, o.monitor, false)
}

func fromX(r xproto.Rectangle) image.Rectangle {
	return image.Rect(0, 0, int(r.Width), int(r.Height)).Add(image.Pt(int(r.X), int(r.Y)))
}
