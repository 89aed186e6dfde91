package som

import (
	"image"
)

// cell is the side, in pixels, of the squares in which a window is searched for blanks.
const cell = 8

// paintedOutside returns the largest rectangles of area that overlap nothing taken, and show more than lines and flat colour.
func paintedOutside(pixels *image.RGBA, area image.Rectangle, taken []image.Rectangle) (found []image.Rectangle) {
	const mostTried, fewestFigures = 6, 8
	free := newGrid(area)
	for _, r := range taken {
		free.take(r)
	}
	for range mostTried {
		r := free.largest()
		if r.Empty() {
			break
		}
		if free.take(r); figuresIn(pixels, r) >= fewestFigures {
			found = append(found, r)
		}
	}
	return found
}

// A grid has the cells of an area that are still free.
type grid struct {
	origin, size image.Point
	isTaken      []bool
}

func newGrid(area image.Rectangle) grid {
	size := area.Size().Div(cell)
	return grid{area.Min, size, make([]bool, size.X*size.Y)}
}

func (g grid) take(r image.Rectangle) {
	r = r.Sub(g.origin).Intersect(image.Rectangle{Max: g.size.Mul(cell)})
	for y := r.Min.Y / cell; y*cell < r.Max.Y; y++ {
		for x := r.Min.X / cell; x*cell < r.Max.X; x++ {
			g.isTaken[y*g.size.X+x] = true
		}
	}
}

// largest returns the free rectangle of most area, or none if all are as narrow as a bar, or the gaps between controls.
func (g grid) largest() (best image.Rectangle) {
	const narrowest, lowest = 12, 10 // cells
	heights := make([]int, g.size.X)
	for y := range g.size.Y {
		for x := range heights {
			if heights[x]++; g.isTaken[y*g.size.X+x] {
				heights[x] = 0
			}
		}
		for left, height := range heights {
			if left > 0 && heights[left-1] >= height { // the same rectangles reach further left
				continue
			}
			for right := left; right < len(heights) && min(height, heights[right]) >= lowest; right++ {
				height = min(height, heights[right])
				if r := image.Rect(left, y+1-height, right+1, y+1); r.Dx() >= narrowest && size(r) > size(best) {
					best = r
				}
			}
		}
	}
	return image.Rectangle{best.Min.Mul(cell), best.Max.Mul(cell)}.Add(g.origin)
}

// figuresIn counts the cells that have edges both across and down, as letters and icons do and straight lines do not.
func figuresIn(pixels *image.RGBA, r image.Rectangle) (count int) {
	const plainly, fewestEdges = 48, 3
	differs := func(a, b uint8) bool { return max(a, b)-min(a, b) > plainly }
	for top := r.Min.Y; top < r.Max.Y; top += cell {
		for left := r.Min.X; left < r.Max.X; left += cell {
			across, down := 0, 0
			for y := top; y < top+cell-1; y++ {
				at := pixels.PixOffset(left, y) + 1 // green is most of brightness
				row, next := pixels.Pix[at:][:4*cell-3], pixels.Pix[at+pixels.Stride:][:4*cell-3]
				for x := 0; x+4 < len(row); x += 4 {
					if differs(row[x], row[x+4]) {
						across++
					}
					if differs(row[x], next[x]) {
						down++
					}
				}
			}
			if min(across, down) >= fewestEdges {
				count++
			}
		}
	}
	return count
}
