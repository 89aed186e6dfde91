package album

import (
	"hash/maphash"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
)

// A view is what is known of one window from look to look. Its boxes count from the window's corner.
type view struct {
	app, site, title string
	size             image.Point
	seed             maphash.Seed

	// digest is that of the pixels which the sightings are of. Those are sorted best first.
	digest    uint64
	sightings []sighting
	// poses has, for a page's id, where it has been found other than in place. searched has the layouts in which no more was found.
	poses    map[int64][]pose
	searched map[uint64]bool

	// blanks has the words that each blank last showed, and changed those that have been seen to give way to others.
	blanks  map[image.Rectangle][]label
	changed []label
}

type label struct {
	words string
	box   image.Rectangle
}

func newView(app, site string) *view {
	return &view{
		app: app, site: site, seed: maphash.MakeSeed(),
		poses: map[int64][]pose{}, searched: map[uint64]bool{}, blanks: map[image.Rectangle][]label{},
	}
}

// hits returns one control for each place: that of the best page, unless another has a better name.
func (v *view) hits() (all []hit) {
	for _, seen := range v.sightings {
		for _, h := range seen.hits {
			switch i := slices.IndexFunc(all, h.isAt); {
			case i < 0:
				all = append(all, h)
			case h.Outranks(*all[i].Control):
				all[i] = h
			}
		}
	}
	return all
}

func (h hit) isAt(other hit) bool {
	return centreOf(h.bounds()).In(other.bounds()) && centreOf(other.bounds()).In(h.bounds())
}

// shows reports whether the picture is of an element with this box and ink, and not just of a part of it.
func (h hit) shows(box, ink image.Rectangle) bool {
	if ink.Empty() {
		ink = box
	}
	return centreOf(h.bounds()).In(box) && ink.In(h.bounds().Inset(-margin))
}

// hitOn returns a control that is an element with this box and ink.
func (v *view) hitOn(box, ink image.Rectangle) (hit, bool) {
	for _, seen := range v.sightings {
		if i := slices.IndexFunc(seen.hits, func(h hit) bool { return h.shows(box, ink) }); i >= 0 {
			return seen.hits[i], true
		}
	}
	return hit{}, false
}

// known returns what shows of the page that this clearly is, at the scale at which that was learned. Short of
// being whole, it must have its title, most of its controls, and one that is not also another page's.
func (v *view) known() (sighting, bool) {
	unscaled := slices.DeleteFunc(slices.Clone(v.sightings), sighting.isScaled)
	if len(unscaled) == 0 {
		return sighting{}, false
	}
	best := unscaled[0]
	isOwn := func(h hit) bool {
		return !slices.ContainsFunc(unscaled[1:], func(other sighting) bool { return other.page.IsMapped && slices.ContainsFunc(other.hits, h.isAt) })
	}
	hasTitle := spelling.Key(best.page.Title) == spelling.Key(v.title)
	return best, best.isWhole() || hasTitle && best.share() > 0.5 && slices.ContainsFunc(best.hits, isOwn)
}

// isSiblingOf reports whether this is rather another page that has most controls in common: it has another title, and lacks a named icon.
func (v *view) isSiblingOf(seen sighting) bool {
	isNamedIcon := func(c *Control) bool { return c.Name != "" && c.By != ByWords }
	return spelling.Key(seen.page.Title) != spelling.Key(v.title) && slices.ContainsFunc(seen.missing(), isNamedIcon)
}

// watch notes the words that give way to others while most stay, as they would not on the way to another page.
func (v *view) watch(area image.Rectangle, found []som.Element, corner image.Point) {
	const mostBlanks, mostChanged = 32, 1000
	var now, changed []label
	for _, e := range found {
		now = append(now, label{e.Name, e.Bounds.Sub(corner)})
	}
	stayed := 0
	for _, was := range v.blanks[area] {
		switch i := slices.IndexFunc(now, was.isAt); {
		case i >= 0 && now[i].words == was.words:
			stayed++
		case i >= 0 && now[i].words != "" && was.words != "":
			changed = append(changed, was, now[i])
		}
	}
	if 2*stayed > len(v.blanks[area]) {
		v.changed = append(v.changed[max(0, len(v.changed)-mostChanged):], changed...)
	}
	if len(v.blanks) == mostBlanks {
		clear(v.blanks)
	}
	v.blanks[area] = now
}

func (l label) isAt(other label) bool {
	return centreOf(l.box).In(other.box) || centreOf(other.box).In(l.box)
}

func (v *view) hasChanged(l label) bool {
	return slices.ContainsFunc(v.changed, func(other label) bool { return other.words == l.words && other.isAt(l) })
}

// blankWhere returns the size in pixels of the largest blank of which something is true, or 0.
func (v *view) blankWhere(fits func(image.Rectangle) bool) (size int) {
	for area := range v.blanks {
		if fits(area) {
			size = max(size, area.Dx()*area.Dy())
		}
	}
	return size
}
