package album

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/runtask/runtask/internal/crop"
)

// A pose says how a page, or a part of it, now lies in its window.
type pose struct {
	offset image.Point
	scale  float64
}

func (p pose) point(at image.Point) image.Point {
	return image.Pt(int(math.Round(float64(at.X)*p.scale)), int(math.Round(float64(at.Y)*p.scale))).Add(p.offset)
}

func (p pose) rect(r image.Rectangle) image.Rectangle {
	return image.Rectangle{p.point(r.Min), p.point(r.Max)}
}

// A hit is a control that shows.
type hit struct {
	*Control
	pose
}

// bounds is where its picture is, counted from the window's corner.
func (h hit) bounds() image.Rectangle {
	return h.rect(image.Rectangle{h.At, h.At.Add(h.Crop.Size())})
}

func centreOf(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// A sighting is what shows of a page.
type sighting struct {
	page *Page
	hits []hit
}

func (s sighting) has(c *Control) bool {
	return slices.ContainsFunc(s.hits, func(h hit) bool { return h.Control == c })
}

// missing returns the controls that should show and do not.
func (s sighting) missing() (controls []*Control) {
	for i := range s.page.Controls {
		if c := &s.page.Controls[i]; !c.IsGone && !s.has(c) {
			controls = append(controls, c)
		}
	}
	return controls
}

// counts returns how many controls show of how many that should.
func (s sighting) counts() (shown, all int) {
	for _, h := range s.hits {
		if !h.IsGone {
			shown++
		}
	}
	return shown, shown + len(s.missing())
}

func (s sighting) share() float64 {
	shown, all := s.counts()
	return float64(shown) / float64(max(all, 1))
}

// isWhole reports whether the page is as it was learned, give or take a fifth.
func (s sighting) isWhole() bool { return s.share() >= 0.8 }

func (s sighting) isScaled() bool {
	return slices.ContainsFunc(s.hits, func(h hit) bool { return h.scale != 1 })
}

// byWeight puts first the page that explains most and lacks least.
func byWeight(a, b sighting) int {
	weight := func(s sighting) float64 { return float64(len(s.hits)) * s.share() }
	return cmp.Compare(weight(b), weight(a))
}

// A stage is one window's picture, in which controls are looked for.
type stage struct {
	scene  *crop.Scene
	corner image.Point
}

func (s stage) hitOf(c *Control, m crop.Match) hit {
	p := pose{scale: m.Scale}
	p.offset = m.Bounds.Min.Sub(s.corner).Sub(p.point(c.At))
	return hit{c, p}
}

// near looks for a control where the poses put it, and then where it was.
func (s stage) near(c *Control, poses ...pose) (hit, bool) {
	for i := range len(poses) + 1 {
		p := pose{scale: 1}
		if i < len(poses) {
			p = poses[i]
		}
		if m, err := s.scene.Near(c.Crop, p.point(c.At).Add(s.corner), p.scale); err == nil {
			return s.hitOf(c, m), true
		}
	}
	return hit{}, false
}

func (s stage) sight(page *Page, poses []pose) sighting {
	seen := sighting{page: page}
	for i := range page.Controls {
		if h, ok := s.near(&page.Controls[i], poses...); ok {
			seen.hits = append(seen.hits, h)
		}
	}
	return seen
}

// sightAll returns the pages of which anything shows in place, best first. It tries a sample
// of each large one, and goes through only the likeliest, so that a look does not cost by the size of the album.
func (s stage) sightAll(pages []*Page, poses map[int64][]pose) (seen []sighting) {
	const sample, likeliest = 6, 4
	var large []*Page
	sampled := map[*Page]int{}
	for _, page := range pages {
		if len(page.Controls) <= sample {
			seen = append(seen, s.sight(page, poses[page.ID]))
			continue
		}
		for i := range sample {
			if _, ok := s.near(&page.Controls[i*(len(page.Controls)-1)/(sample-1)], poses[page.ID]...); ok {
				sampled[page]++
			}
		}
		if sampled[page] > 0 {
			large = append(large, page)
		}
	}
	slices.SortStableFunc(large, func(a, b *Page) int { return sampled[b] - sampled[a] })
	for i, page := range large {
		if i < likeliest || sampled[page] == sample { // the sample may be all of what pages have in common
			seen = append(seen, s.sight(page, poses[page.ID]))
		}
	}
	seen = slices.DeleteFunc(seen, func(s sighting) bool { return len(s.hits) == 0 })
	slices.SortStableFunc(seen, byWeight)
	return seen
}
