package sight

import (
	"image"
	"slices"
)

const (
	// inkContrast is low enough for disabled text, and for a white box on a grey ground.
	inkContrast = 18
	// maxGlyphHeight is the height of the largest icon or letter.
	maxGlyphHeight = 72
	// maxGlyphs is more than a screen of small print has. A surface with more is a texture.
	maxGlyphs = 20_000
	// lineWidth is the most that a border, a rule or a caret is thick.
	lineWidth = 4
)

// A glyph is connected ink: a letter, a few that touch, or a part of an icon.
type glyph struct {
	bounds image.Rectangle
	ground colour
	area   int
}

func (g glyph) box() image.Rectangle { return g.bounds }

// A stroke is a row's run of ink on one surface.
type stroke struct {
	stretch
	y      int
	ground colour
}

// gatherInk gives each surface its glyphs.
func (p *picture) gatherInk(surfaces []*surface) {
	var strokes []stroke
	var sets forest
	above := 0
	for y := range p.rows {
		first := len(strokes)
		strokes = p.appendStrokes(strokes, y)
		sets = sets.grown(len(strokes))
		for below := first; above < first && below < len(strokes); {
			a, b := &strokes[above], &strokes[below]
			if a.of == b.of && a.x0 <= b.x1 && b.x0 <= a.x1 {
				sets.join(above, below)
			}
			if a.x1 < b.x1 {
				above++
			} else {
				below++
			}
		}
		above = first
	}
	glyphs := make([]glyph, sets.number())
	owners := make([]*surface, len(glyphs))
	for i, s := range strokes {
		g := &glyphs[sets[i]]
		if g.area == 0 {
			g.ground, owners[sets[i]] = s.ground, s.of
		}
		g.bounds, g.area = g.bounds.Union(image.Rect(s.x0, s.y, s.x1, s.y+1)), g.area+s.x1-s.x0
	}
	for i, g := range glyphs {
		owners[i].glyphs = append(owners[i].glyphs, g)
	}
	for _, s := range surfaces {
		if len(s.glyphs) > maxGlyphs {
			s.glyphs = nil
		}
		s.glyphs = slices.DeleteFunc(p.withoutDottedLines(withoutPictures(s.glyphs)), func(g glyph) bool { return p.isLine(g, s) })
	}
}

// appendStrokes finds the ink in a row. It has the same surface on both sides, where a border has two different ones.
func (p *picture) appendStrokes(strokes []stroke, y int) []stroke {
	row := p.rows[y]
	between := func(x0, x1 int, on stretch) {
		ground := p.at((on.x0+on.x1)/2, y)
		for x := x0; x < x1; x++ {
			start := x
			for x < x1 && p.at(x, y).contrast(ground) >= inkContrast {
				x++
			}
			if x > start {
				strokes = append(strokes, stroke{stretch{start, x, on.of}, y, ground})
			}
		}
	}
	for i, s := range row {
		switch {
		case i == 0 && s.of.bounds.Min.X == 0:
			between(0, s.x0, s)
		case i > 0 && row[i-1].of == s.of:
			between(row[i-1].x1, s.x0, s.wider(row[i-1]))
		}
	}
	return strokes
}

// wider returns the stretch whose middle is further from any ink, and so has the truer colour.
func (s stretch) wider(other stretch) stretch {
	if other.x1-other.x0 > s.x1-s.x0 {
		return other
	}
	return s
}

// isLine reports whether a glyph is a rule, a frame, or the edge of another surface.
func (p *picture) isLine(g glyph, on *surface) bool {
	const longestDash, tallestLetter = 32, 24
	w, h := g.bounds.Dx(), g.bounds.Dy()
	switch {
	case h > maxGlyphHeight, h <= 2*lineWidth && w > max(longestDash, 10*h), h > max(tallestLetter, 8*w):
		return true
	case max(w, h) > smallSide && g.area <= 5*(w+h)/2 && min(w, h) > 4*lineWidth:
		return true
	case min(w, h) > lineWidth && w < 4*h:
		return false
	}
	middle := centre(g.bounds)
	beside := []image.Point{{middle.X, g.bounds.Min.Y - 1}, {middle.X, g.bounds.Max.Y}, {middle.X, g.bounds.Min.Y - 2}, {middle.X, g.bounds.Max.Y + 1}}
	return h <= 2*lineWidth && slices.ContainsFunc(beside, func(at image.Point) bool {
		other := p.surfaceAt(at)
		return other != nil && other != on && size(other.bounds) < size(on.bounds)
	})
}

// withoutPictures drops what is too large for an icon and mostly ink, and all the flecks in it.
func withoutPictures(glyphs []glyph) []glyph {
	var pictures []image.Rectangle
	for _, g := range glyphs {
		if g.bounds.Dy() > maxGlyphHeight && 3*g.area > size(g.bounds) {
			pictures = append(pictures, g.bounds)
		}
	}
	return slices.DeleteFunc(glyphs, func(g glyph) bool { return slices.ContainsFunc(pictures, g.bounds.In) })
}

// withoutDottedLines drops the dots and dashes of focus rings, and of the branches of trees.
func (p *picture) withoutDottedLines(glyphs []glyph) []glyph {
	const longestDot, spacing, leastDots = 4, 2, 5
	var dots, kept []glyph
	for _, g := range glyphs {
		if w, h := g.bounds.Dx(), g.bounds.Dy(); min(w, h) <= 2 && max(w, h) <= longestDot {
			dots = append(dots, g)
		} else {
			kept = append(kept, g)
		}
	}
	for _, series := range cluster(dots, spacing, func(a, b glyph) bool { return gapAcross(a.bounds, b.bounds) <= spacing }) {
		if len(series) < leastDots {
			kept = append(kept, series...)
		} else if ring := union(series); ring.Dy() >= minFieldHeight && ring.Dy() <= maxLineHeight {
			p.trimTo(ring, kept)
		}
	}
	return kept
}

// trimTo takes off the glyphs in a focus ring the dots of it that touch them.
func (p *picture) trimTo(ring image.Rectangle, glyphs []glyph) {
	for i, g := range glyphs {
		if inner := ring.Inset(1); g.bounds.In(ring) && !g.bounds.In(inner) {
			if trimmed := p.inkIn(g, g.bounds.Intersect(inner)); trimmed.area > 0 {
				glyphs[i] = trimmed
			}
		}
	}
}

// inkIn returns what is left of a glyph within some part of its bounds.
func (p *picture) inkIn(g glyph, part image.Rectangle) glyph {
	left := glyph{ground: g.ground}
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			if p.isInk(x, y, g.ground) {
				left.bounds, left.area = left.bounds.Union(image.Rect(x, y, x+1, y+1)), left.area+1
			}
		}
	}
	return left
}

func (p *picture) isInk(x, y int, ground colour) bool {
	return p.at(x, y).contrast(ground) >= inkContrast
}
