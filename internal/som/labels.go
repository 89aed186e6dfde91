package som

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strconv"
)

// placeLabels gives each number the place at its box where it hides least.
// Small boxes have the fewest good places, so they choose first.
func placeLabels(boxes []box, canvas *image.RGBA) {
	slices.SortStableFunc(boxes, func(a, b box) int { return cmp.Compare(size(a.bounds), size(b.bounds)) })
	const farthest = 6
	for i := range boxes {
		b := &boxes[i]
		extent := image.Pt(len(strconv.Itoa(b.mark))*digitWidth+2, labelHeight)
		b.label = image.Rectangle{b.bounds.Min, b.bounds.Min.Add(extent)}
		least := math.MaxInt
		for ring := 0; ring <= farthest && ring*ringCost < least; ring++ {
			for order, corner := range places(b.bounds, extent, ring) {
				label := image.Rectangle{corner, corner.Add(extent)}
				cost := ring*ringCost + order
				if cost >= least || !label.In(canvas.Rect) {
					continue
				}
				confusion, free := confusionOf(label, i, boxes)
				if cost += confusion; !free || cost >= least {
					continue
				}
				if cost += inkCost * inkUnder(label, b.bounds, canvas); cost < least {
					b.label, least = label, cost
				}
			}
		}
	}
}

// Costs, against 1 for each step down the order of preference.
const (
	inkCost  = 6   // for each pixel of text or icon that is hidden
	ringCost = 300 // for each step away from the box, which then needs a line
)

// places returns corners for a label, best first: inside the box and touching it, or some rings away.
func places(b image.Rectangle, extent image.Point, ring int) []image.Point {
	left, right, top, bottom := b.Min.X, b.Max.X-extent.X, b.Min.Y, b.Max.Y-extent.Y
	centre, middle := (left+right)/2, (top+bottom)/2
	around := b.Inset(-ring * (labelHeight + 1))
	above, below, before, after := around.Min.Y-extent.Y, around.Max.Y, around.Min.X-extent.X, around.Max.X
	outside := []image.Point{
		{left, above}, {left, below}, {before, middle}, {after, middle}, {right, above}, {right, below},
		{centre, above}, {centre, below}, {before, top}, {after, top}, {before, bottom}, {after, bottom},
	}
	if ring > 0 {
		return append(outside, image.Pt(before, above), image.Pt(after, above), image.Pt(before, below), image.Pt(after, below))
	}
	inside := []image.Point{{left, top}, {right, top}, {left, bottom}, {right, bottom}, {centre, top}, {centre, bottom}}
	astride := []image.Point{{left, top - extent.Y/2}, {left, bottom + extent.Y/2}, {right, top - extent.Y/2}, {right, bottom + extent.Y/2}}
	return slices.Concat(inside, astride, outside)
}

// confusionOf is what a label for boxes[own] would cost among the boxes. Those before it have their labels.
func confusionOf(label image.Rectangle, own int, boxes []box) (cost int, free bool) {
	around := label.Inset(-1)
	for i := range boxes {
		other := &boxes[i]
		if i < own && around.Overlaps(other.label) {
			return 0, false
		}
		overlap := size(label.Intersect(other.bounds))
		switch {
		case overlap == 0:
		case label.Overlaps(other.tick()):
			cost += 3 * size(label.Intersect(other.tick()))
		case i == own && overlap*3 > size(other.bounds):
			cost += 2 * overlap // even a blank box must stay in sight
		case i != own && !other.isArea && !boxes[own].bounds.In(other.bounds):
			cost += overlap / 2 // it would seem to be the neighbour's number
		}
	}
	return cost, true
}

// inkUnder counts the pixels of text and icons that a control's label would hide.
func inkUnder(label, control image.Rectangle, canvas *image.RGBA) (hidden int) {
	for _, part := range subtract(label.Inset(-1), corners(control)) {
		hidden += inkWithin(part, canvas)
	}
	return hidden
}

// corners returns where a control's border bends, which looks like ink and may be hidden.
func corners(b image.Rectangle) (bends []image.Rectangle) {
	reach := min(6, b.Dy()/4)
	for _, p := range []image.Point{b.Min, b.Max, {b.Min.X, b.Max.Y}, {b.Max.X, b.Min.Y}} {
		bends = append(bends, image.Rectangle{p, p}.Inset(-reach))
	}
	return bends
}

func inkWithin(r image.Rectangle, canvas *image.RGBA) (count int) {
	const contrast = 28
	differs := func(a, b byte) bool { return max(a, b)-min(a, b) > contrast }
	r = r.Intersect(image.Rectangle{image.Pt(1, 1), canvas.Rect.Max})
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row, rowAbove := canvas.Pix[y*canvas.Stride:], canvas.Pix[(y-1)*canvas.Stride:]
		for x := r.Min.X; x < r.Max.X; x++ {
			// Green is near enough to brightness. A straight border is no ink, so both ways must differ.
			green := 4*x + 1
			if differs(row[green], row[green-4]) != differs(rowAbove[green], rowAbove[green-4]) ||
				differs(row[green], rowAbove[green]) != differs(row[green-4], rowAbove[green-4]) {
				count++
			}
		}
	}
	return count
}
