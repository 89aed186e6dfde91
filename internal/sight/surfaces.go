package sight

import (
	"cmp"
	"image"
	"slices"
)

// The sizes of surfaces, in pixels.
const (
	minSurfaceWidth, minSurfaceHeight = 16, 11
	// smallSide is the most that an icon, a tick's box or a large letter measures.
	smallSide = 40
	// minGroundSide and minShadedGround keep large letters and the patches of a photograph from being ground.
	minGroundSide, minShadedGround = 80, 20_000
	maxSurfaces                    = 2000
)

// A surface is a region that things can be drawn on: the face of a control, or the ground between controls.
type surface struct {
	bounds image.Rectangle
	// area counts its pixels, and hull adds those that it encloses from left and right.
	area, hull int
	// wide counts its spans that are wider than a letter, and upright its rows that start where the one above does.
	wide, upright int
	// top and bottom are its extent in its first and last rows.
	top, bottom span
	// colour is the one that most of it has, and plain is about how many pixels have it.
	colour colour
	plain  int

	parent   *surface
	children []*surface
	glyphs   []glyph
	phrases  []*phrase
	// adopted is set once its parent has taken over what it shows.
	adopted bool
}

// A stretch is a span of a surface.
type stretch struct {
	x0, x1 int
	of     *surface
}

// surfaces returns the picture's surfaces, the smallest first, and notes them in its rows.
func (p *picture) surfaces() []*surface {
	rows, count := p.regions()
	byRegion := p.measure(rows, count)
	if p.bridgeCarets(rows, byRegion) {
		byRegion = p.measure(rows, count)
	}
	var surfaces []*surface
	for _, s := range byRegion {
		if s != nil && s.isSurface() {
			surfaces = append(surfaces, s)
		}
	}
	slices.SortStableFunc(surfaces, func(a, b *surface) int { return cmp.Compare(size(a.bounds), size(b.bounds)) })
	surfaces = surfaces[max(0, len(surfaces)-maxSurfaces):]

	kept := map[*surface]bool{}
	for i, s := range surfaces {
		kept[s] = true
		if j := slices.IndexFunc(surfaces[i+1:], func(outer *surface) bool { return s.bounds.In(outer.bounds) }); j >= 0 {
			s.parent = surfaces[i+1+j]
			s.parent.children = append(s.parent.children, s)
		}
	}
	for region, s := range byRegion {
		if s != nil && !kept[s] {
			byRegion[region] = nil
		}
	}
	p.rows = make([][]stretch, len(rows))
	for y, row := range rows {
		for _, span := range row {
			if s := byRegion[span.region]; s != nil {
				p.rows[y] = append(p.rows[y], stretch{int(span.x0), int(span.x1), s})
			}
		}
	}
	return surfaces
}

// measure describes each region that is more than a speck.
func (p *picture) measure(rows [][]span, count int) []*surface {
	areas := make([]int32, count)
	for _, row := range rows {
		for _, span := range row {
			areas[span.region] += span.x1 - span.x0
		}
	}
	byRegion := make([]*surface, count)
	for y, row := range rows {
		for _, span := range row {
			if areas[span.region] < 4*minSurfaceHeight {
				continue
			}
			if byRegion[span.region] == nil {
				byRegion[span.region] = &surface{}
			}
			byRegion[span.region].add(span, y, p.at(int(span.x0+span.x1)/2, y))
		}
	}
	return byRegion
}

// add takes spans in reading order.
func (s *surface) add(next span, y int, c colour) {
	width := int(next.x1 - next.x0)
	if s.bounds.Max.Y == y+1 {
		s.hull += int(next.x1 - s.bottom.x1)
		s.bottom.x1 = next.x1
	} else {
		if next.x0 == s.bottom.x0 {
			s.upright++
		}
		s.hull += width
		s.bottom = next
	}
	if width > smallSide {
		s.wide++
	}
	s.area += width
	s.bounds = s.bounds.Union(image.Rect(int(next.x0), y, int(next.x1), y+1))
	if s.bounds.Min.Y == y {
		s.top = s.bottom
	}
	// A running vote, which the colour of a majority always wins.
	if c == s.colour {
		s.plain += width
	} else if s.plain -= width; s.plain < 0 {
		s.colour, s.plain = c, -s.plain
	}
}

// isSurface tells faces and grounds from lines, letters and the parts of icons, which are all ink.
func (s *surface) isSurface() bool {
	w, h := s.bounds.Dx(), s.bounds.Dy()
	switch {
	case w < minSurfaceWidth || h < minSurfaceHeight:
		return false
	case w <= smallSide && h <= smallSide:
		// A bold letter has a larger hole than a caption makes.
		hasContent := s.area < s.hull && (5*s.area >= 4*s.hull || 3*s.area >= 2*s.hull && s.isRectangle())
		return s.isBox() && (hasContent && h >= minSurfaceWidth && 5*w >= 4*h || w >= 2*h)
	case s.isBox() && 2*s.area >= s.hull:
		return true
	}
	isThick := s.area > 2*lineWidth*(w+h) || s.wide > 2*lineWidth+1
	return isThick && max(w, h) >= minGroundSide && (s.isFlat() || s.area >= minShadedGround || 2*s.upright > h)
}

// isBox reports whether s is a rectangle, with any rounding of its corners up to a circle.
func (s *surface) isBox() bool {
	isCentred := func(row span) bool { return abs(int(row.x0+row.x1)-s.bounds.Min.X-s.bounds.Max.X) <= 2 }
	return s.isRectangle() || 4*s.hull >= 3*size(s.bounds) && isCentred(s.top) && isCentred(s.bottom)
}

func (s *surface) isRectangle() bool { return 100*s.hull >= 93*size(s.bounds) }

// isFlat reports whether s has one colour, and not a gradient.
func (s *surface) isFlat() bool { return 2*s.plain >= s.area }

func (s *surface) isSmall() bool { return s.bounds.Dx() <= smallSide && s.bounds.Dy() <= smallSide }

// surfaceAt returns the surface that has a pixel, or nil.
func (p *picture) surfaceAt(at image.Point) *surface {
	if !at.In(p.bounds) {
		return nil
	}
	row := p.rows[at.Y]
	i, _ := slices.BinarySearchFunc(row, at.X, func(s stretch, x int) int { return cmp.Compare(s.x1-1, x) })
	if i < len(row) && row[i].x0 <= at.X {
		return row[i].of
	}
	return nil
}
