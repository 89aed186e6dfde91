package sight

import (
	"image"
	"slices"
)

// A caret blinks, so nothing that is found may depend on it.
const minCaretHeight, caretContrast = 12, 100

// bridgeCarets makes one region of a field that a caret cuts from top to bottom, and reports whether it found any.
// Unlike a border that two boxes share, a caret stands out more than the edges that it meets.
func (p *picture) bridgeCarets(rows [][]span, byRegion []*surface) bool {
	merged := map[int32]int32{}
	for y := 1; y < len(rows); y++ {
		for i := 2; i < len(rows[y]); i++ {
			before, bar, after := rows[y][i-2], rows[y][i-1], rows[y][i]
			left, right := byRegion[before.region], byRegion[after.region]
			if left == nil || right == nil || left == right || bar.x1-bar.x0 > lineWidth ||
				left.bounds.Min.Y != y || right.bounds.Min.Y != y || left.bounds.Max.Y != right.bounds.Max.Y ||
				left.colour != right.colour || left.bounds.Dy() < minCaretHeight {
				continue
			}
			contrastAt := func(y int) int { return p.at(int(bar.x0), min(y, len(rows)-1)).contrast(left.colour) }
			if contrastAt(y) >= max(caretContrast, contrastAt(y-1)+inkContrast, contrastAt(left.bounds.Max.Y)+inkContrast) {
				merged[after.region] = before.region
			}
		}
	}
	if len(merged) == 0 {
		return false
	}
	for _, row := range rows {
		for i := range row {
			if byRegion[row[i].region] == nil {
				continue
			}
			if into, ok := merged[row[i].region]; ok {
				row[i].region = into
			}
		}
	}
	return true
}

// withoutCarets cuts the carets out of glyphs, and returns where they were.
func (p *picture) withoutCarets(glyphs []glyph) (kept []glyph, carets []image.Rectangle) {
	const most = 32 // which bounds the work on a picture of bars
	for i, g := range glyphs {
		bar := p.barIn(g)
		if bar.Empty() || len(carets) == most {
			kept = append(kept, g)
			continue
		}
		before, after := g.bounds, g.bounds
		before.Max.X, after.Min.X = bar.Min.X, bar.Max.X
		touched := slices.DeleteFunc([]glyph{p.inkIn(g, before), p.inkIn(g, after)}, func(g glyph) bool { return g.area == 0 })
		if overreaches(bar, touched, glyphs[:i], glyphs[i+1:]) {
			kept, carets = append(kept, touched...), append(carets, bar)
		} else {
			kept = append(kept, g)
		}
	}
	return kept, carets
}

// barIn returns the first few columns of a glyph that are of one colour from its top to its bottom.
func (p *picture) barIn(g glyph) (bar image.Rectangle) {
	r := g.bounds
	if r.Dy() < minCaretHeight {
		return bar
	}
	for x := r.Min.X; x < r.Max.X; x++ {
		top, y := p.at(x, r.Min.Y), r.Min.Y
		for y < r.Max.Y && p.at(x, y).distance(top) <= inkContrast && p.isInk(x, y, g.ground) {
			y++
		}
		if y == r.Max.Y {
			bar = bar.Union(image.Rect(x, r.Min.Y, x+1, r.Max.Y))
		}
	}
	if bar.Dx() > lineWidth || 5*bar.Dx() > bar.Dy() {
		return image.Rectangle{}
	}
	return bar
}

// overreaches tells a caret from the stem of a letter: it starts above the letters near it, and ends below their baseline.
func overreaches(bar image.Rectangle, neighbours ...[]glyph) bool {
	alone, belowBaseline := true, false
	for _, glyphs := range neighbours {
		for _, g := range glyphs {
			if gapDown(bar, g.bounds) >= 0 || gapAcross(bar, g.bounds) > bar.Dy() {
				continue
			}
			if g.bounds.Min.Y <= bar.Min.Y && gapAcross(bar, g.bounds) <= bar.Dy()/4 || g.bounds.Max.Y > bar.Max.Y {
				return false
			}
			alone = false
			belowBaseline = belowBaseline || g.bounds.Max.Y < bar.Max.Y && g.bounds.Max.Y > centre(bar).Y
		}
	}
	return alone || belowBaseline
}
