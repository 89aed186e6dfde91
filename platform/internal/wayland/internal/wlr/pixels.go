//go:build linux

package wlr

import (
	"encoding/binary"
	"fmt"
	"image"
)

// longestSide bounds a buffer that the compositor asks us for.
const longestSide = 16384

// A transform is wl_output's: quarter turns, plus 4 if the picture is mirrored first.
type transform int

// A layout is how pixels lie in a buffer.
type layout struct {
	format uint32
	size   image.Point
	stride int
}

// A packing is the size of a pixel in bytes, and the bit at which the top 8 of each colour begin.
type packing struct{ size, red, green, blue int }

const argb8888, xrgb8888 = 0, 1

// packing knows the two formats that every compositor has by number, and others by their four letters.
func (l layout) packing() (p packing, err error) {
	switch name := string(binary.LittleEndian.AppendUint32(nil, l.format)); {
	case l.format == argb8888 || l.format == xrgb8888:
		p = packing{4, 16, 8, 0}
	case name == "AB24" || name == "XB24":
		p = packing{4, 0, 8, 16}
	case name == "AR30" || name == "XR30":
		p = packing{4, 22, 12, 2}
	case name == "AB30" || name == "XB30":
		p = packing{4, 2, 12, 22}
	case name == "RG24":
		p = packing{3, 16, 8, 0}
	case name == "BG24":
		p = packing{3, 0, 8, 16}
	default:
		return p, fmt.Errorf("its pixel format %q is not supported", name)
	}
	if min(l.size.X, l.size.Y) < 1 || max(l.size.X, l.size.Y) > longestSide || l.stride < l.size.X*p.size || l.stride > longestSide*p.size {
		return p, fmt.Errorf("a picture of %dx%d, with %d bytes to a row, is not supported", l.size.X, l.size.Y, l.stride)
	}
	return p, nil
}

// A view reads a buffer as the person sees it. Its data has a byte to spare, so that every pixel can be read as a word.
type view struct {
	packing
	data   []byte
	size   image.Point
	origin int
	// step is how many bytes lie between a pixel and the one to its right, or below it.
	step image.Point
}

func newView(data []byte, l layout, p packing, t transform, upsideDown bool) view {
	v := view{packing: p, data: data, size: l.size, step: image.Pt(p.size, l.stride)}
	if upsideDown {
		v.origin, v.step.Y = (v.size.Y-1)*v.step.Y, -v.step.Y
	}
	for range t & 3 { // clockwise
		v.origin += (v.size.Y - 1) * v.step.Y
		v.size, v.step = image.Pt(v.size.Y, v.size.X), image.Pt(-v.step.Y, v.step.X)
	}
	if t&4 != 0 {
		v.origin, v.step.X = v.origin+(v.size.X-1)*v.step.X, -v.step.X
	}
	return v
}

// A tap is a column or a row of a view, by its offset, and its share in a logical pixel.
type tap struct{ offset, weight int }

// wholeWeight is the sum of one logical pixel's weights along an axis.
const wholeWeight = 256

// taps returns what lies under each of the logical pixels from first to end, of all that span so many real ones.
func taps(first, end, logical, physical, step int) [][]tap {
	all := make([][]tap, 0, end-first)
	for i := first; i < end; i++ {
		var under []tap
		for j, given := i*physical/logical, 0; given < wholeWeight; j++ {
			reach := min(wholeWeight, ((j+1)*logical-i*physical)*wholeWeight/physical)
			under, given = append(under, tap{j * step, reach - given}), reach
		}
		all = append(all, under)
	}
	return all
}

// paint draws the view, which shows an area, on the part of a picture that is in it. Each logical pixel is the mean of those under it.
func (v view) paint(picture *image.RGBA, area image.Rectangle) {
	part := picture.Rect.Intersect(area)
	within := part.Sub(area.Min)
	columns := taps(within.Min.X, within.Max.X, area.Dx(), v.size.X, v.step.X)
	for y, rows := range taps(within.Min.Y, within.Max.Y, area.Dy(), v.size.Y, v.step.Y) {
		line := picture.Pix[picture.PixOffset(part.Min.X, part.Min.Y+y):]
		if v.size == area.Size() {
			v.copyLine(line[:4*part.Dx()], v.origin+rows[0].offset+within.Min.X*v.step.X)
			continue
		}
		for x, columns := range columns {
			binary.LittleEndian.PutUint32(line[4*x:], v.mean(rows, columns))
		}
	}
}

const opaque = 0xff << 24

func (v *view) copyLine(line []byte, at int) {
	for ; len(line) > 0; line, at = line[4:], at+v.step.X {
		red, green, blue := v.colours(at)
		binary.LittleEndian.PutUint32(line, red|green<<8|blue<<16|opaque)
	}
}

func (v *view) mean(rows, columns []tap) uint32 {
	var reds, greens, blues uint32
	for _, row := range rows {
		for _, column := range columns {
			red, green, blue := v.colours(v.origin + row.offset + column.offset)
			weight := uint32(row.weight * column.weight)
			reds, greens, blues = reds+red*weight, greens+green*weight, blues+blue*weight
		}
	}
	const whole = wholeWeight * wholeWeight
	return reds/whole | greens/whole<<8 | blues/whole<<16 | opaque
}

func (v *view) colours(at int) (red, green, blue uint32) {
	pixel := binary.LittleEndian.Uint32(v.data[at:])
	return pixel >> (v.red & 31) & 0xff, pixel >> (v.green & 31) & 0xff, pixel >> (v.blue & 31) & 0xff
}
