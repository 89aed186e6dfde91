// Package outline finds a box of a known size in a picture, by its four straight edges.
// That is how a menu is found whose app does not know where the compositor has put it. Call [Find].
package outline

import (
	"image"
	"math"
	"slices"
)

const (
	// An edge is a step in brightness, from 0 to 255, of at least leastStep, beside which the picture is flat.
	leastStep = 6
	// roundness is left out at each end of a side.
	roundness = 10
	// leastWhole is how many tenths of each side must be edge. The pointer, or the arrow of a popover, takes some.
	leastWhole = 7
	// mostBoxes bounds the work on a picture that is all grid.
	mostBoxes = 4000
)

// Find returns the box that is the size of guess, with up to so much padding on each side. Of several, it is the nearest to guess.
func Find(picture *image.RGBA, guess image.Rectangle, mostPadding int) (found image.Rectangle, ok bool) {
	e, guess := edgesOf(picture), guess.Sub(picture.Rect.Min)
	var boxes []image.Rectangle
	columns := pairs(e.down, guess.Dx(), guess.Dy(), mostPadding)
	for _, rows := range pairs(e.across, guess.Dy(), guess.Dx(), mostPadding) {
		for _, columns := range columns {
			if box := image.Rect(columns[0], rows[0], columns[1], rows[1]); len(boxes) < mostBoxes && e.surround(box) {
				boxes = append(boxes, box)
			}
		}
	}
	least := math.MaxInt
	for _, box := range boxes {
		// The outer side of a border is an edge too, as is each ring of a shadow.
		isRing := slices.ContainsFunc(boxes, func(inner image.Rectangle) bool { return inner != box && inner.In(box) })
		if d := box.Min.Sub(guess.Min); !isRing && d.X*d.X+d.Y*d.Y < least {
			found, ok, least = box.Add(picture.Rect.Min), true, d.X*d.X+d.Y*d.Y
		}
	}
	return found, ok
}

// pairs returns the lines that are so far apart, and each have enough edge on them for a side of this length.
func pairs(lines [][]uint16, apart, length, mostPadding int) (found [][2]int) {
	mayBeSide := func(i int) bool { return 10*int(lines[i][len(lines[i])-1]) >= leastWhole*(length-2*roundness) }
	for first := range lines {
		for second := first + apart; second <= min(first+apart+2*mostPadding, len(lines)-1) && mayBeSide(first); second++ {
			if mayBeSide(second) {
				found = append(found, [2]int{first, second})
			}
		}
	}
	return found
}

// edges has running counts along each line between two rows, and between two columns. The picture's own rim is all edge.
type edges struct {
	size         image.Point
	across, down [][]uint16
}

func edgesOf(picture *image.RGBA) edges {
	size := picture.Rect.Size()
	brightness := func(x, y int) int {
		p := picture.Pix[y*picture.Stride+4*x:]
		return (int(p[0]) + 2*int(p[1]) + int(p[2])) / 4
	}
	return edges{size, count(size.Y, size.X, func(line, along int) int { return brightness(along, line) }), count(size.X, size.Y, brightness)}
}

func count(lines, length int, brightness func(line, along int) int) [][]uint16 {
	counts := make([][]uint16, lines+1)
	for line := range counts {
		counts[line] = make([]uint16, length+1)
		var lastBefore, lastAfter int
		for along := range length {
			isEdge := line == 0 || line == lines
			if !isEdge {
				before, after := brightness(line-1, along), brightness(line, along)
				isEdge = max(before-after, after-before) >= leastStep && (before == lastBefore || after == lastAfter)
				lastBefore, lastAfter = before, after
			}
			if counts[line][along+1] = counts[line][along]; isEdge {
				counts[line][along+1]++
			}
		}
	}
	return counts
}

func (e *edges) surround(box image.Rectangle) bool {
	return isWhole(e.across[box.Min.Y], box.Min.X, box.Max.X) && isWhole(e.across[box.Max.Y], box.Min.X, box.Max.X) &&
		isWhole(e.down[box.Min.X], box.Min.Y, box.Max.Y) && isWhole(e.down[box.Max.X], box.Min.Y, box.Max.Y)
}

func isWhole(line []uint16, from, to int) bool {
	corner := min(roundness, (to-from)/4)
	from, to = from+corner, to-corner
	return 10*int(line[to]-line[from]) >= leastWhole*(to-from)
}
