package overlay

import (
	"image"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

const (
	label = "Esc to stop"

	orange = 0xe8590c
	white  = 0xffffff

	// Sizes, in pixels.
	borderWidth = 3
	ringRadius  = 18
	ringWidth   = 4
)

// build makes each piece a window of one colour, cut to its shape, so that none ever has to be painted.
func (o *Overlay) build() (err error) {
	m, inner := o.monitor, o.monitor.Inset(borderWidth)
	letters := lettering(max(1, min(m.Dx(), m.Dy())/1000))
	plate := letters.Rect.Add(image.Pt((m.Min.X+m.Max.X-letters.Rect.Dx())/2, inner.Min.Y))
	for _, bounds := range []image.Rectangle{
		image.Rect(m.Min.X, m.Min.Y, m.Max.X, inner.Min.Y), image.Rect(m.Min.X, inner.Max.Y, m.Max.X, m.Max.Y),
		image.Rect(m.Min.X, m.Min.Y, inner.Min.X, m.Max.Y), image.Rect(inner.Max.X, m.Min.Y, m.Max.X, m.Max.Y),
		plate,
	} {
		w, err := o.newWindow(o.x.Root, bounds, orange)
		if err != nil {
			return err
		}
		o.frame = append(o.frame, piece{w, bounds})
	}
	text, err := o.newCutout(o.frame[len(o.frame)-1].window, letters, white)
	if err != nil {
		return err
	}
	xproto.MapWindow(o.x.Conn, text)
	if o.ring, err = o.newCutout(o.x.Root, ring(), orange); err != nil {
		return err
	}
	o.backdrop, err = o.newWindow(o.x.Root, m, 0)
	return err
}

func (o *Overlay) newCutout(parent xproto.Window, mask *image.Alpha, colour uint32) (xproto.Window, error) {
	w, err := o.newWindow(parent, mask.Rect, colour)
	var runs []xproto.Rectangle
	for y := range mask.Rect.Dy() {
		for x := range mask.Rect.Dx() {
			switch {
			case mask.AlphaAt(x, y).A == 0:
			case mask.AlphaAt(x-1, y).A == 0:
				runs = append(runs, toX(image.Rect(x, y, x+1, y+1)))
			default:
				runs[len(runs)-1].Width++
			}
		}
	}
	shape.Rectangles(o.x.Conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted, w, 0, 0, runs)
	return w, err
}

func lettering(scale int) *image.Alpha {
	const padding = 8
	face := inconsolata.Bold8x16
	small := image.NewAlpha(image.Rect(0, 0, len(label)*face.Advance+2*padding, face.Height+padding/2))
	(&font.Drawer{Dst: small, Src: image.Opaque, Face: face, Dot: fixed.P(padding, face.Ascent)}).DrawString(label)
	return maskOf(small.Rect.Max.Mul(scale), func(x, y int) bool { return small.AlphaAt(x/scale, y/scale).A >= 0x80 })
}

func ring() *image.Alpha {
	const outer, inner = 2 * ringRadius, 2 * (ringRadius - ringWidth)
	return maskOf(image.Pt(outer, outer), func(x, y int) bool {
		x, y = 2*x+1-outer, 2*y+1-outer // in half pixels, from the centre
		return inner*inner <= x*x+y*y && x*x+y*y <= outer*outer
	})
}

func maskOf(size image.Point, has func(x, y int) bool) *image.Alpha {
	mask := image.NewAlpha(image.Rectangle{Max: size})
	for i := range mask.Pix {
		if has(i%size.X, i/size.X) {
			mask.Pix[i] = 0xff
		}
	}
	return mask
}
