package album

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/som"
)

// leastToRelearn keeps one control that comes and goes from being a fifth of its page.
const leastToRelearn = 5

// Worn returns the id of the page in front, if it is clearly that page, and yet under 80% of its controls match.
// A page that this album has seen whole is not worn: something is in its way for now.
func (a *Album) Worn(ctx context.Context, f *som.Frame) (page int64, isWorn bool) {
	seen, isKnown := a.uncovered(ctx, f)
	if !isKnown {
		return 0, false
	}
	return seen.page.ID, a.isWorn(seen)
}

// Due is [Album.Worn] for when a model is at hand. A page that was mapped is also due if it shows icons that none has been asked about.
func (a *Album) Due(ctx context.Context, f *som.Frame) (page int64, isDue bool) {
	seen, isKnown := a.uncovered(ctx, f)
	if !isKnown {
		return 0, false
	}
	return seen.page.ID, a.isWorn(seen) || seen.page.IsMapped && slices.ContainsFunc(seen.hits, func(h hit) bool { return h.By == "" })
}

func (a *Album) isWorn(seen sighting) bool {
	_, all := seen.counts()
	return all >= leastToRelearn && !a.whole[seen.page.ID]
}

// uncovered returns the known page in front, unless a menu, a tip or a dialog may hide a part of it.
func (a *Album) uncovered(ctx context.Context, f *som.Frame) (sighting, bool) {
	w := f.Window
	if f.Pixels == nil || !w.Active || !w.Bounds.In(f.Pixels.Rect) || isCovered(f, w, w.Bounds) {
		return sighting{}, false
	}
	v := a.viewIn(ctx, f, w, func(image.Rectangle) bool { return true })
	if v == nil {
		return sighting{}, false
	}
	return v.known()
}

// Resurvey is [Album.Survey] for a page that is worn or due. One that was made by clicks gains no control, since no other has been seen to work.
func (a *Album) Resurvey(ctx context.Context, looks ...*som.Frame) *Survey {
	s := a.Survey(ctx, looks...)
	if s.isByClicks = !s.was.page.IsMapped; s.isByClicks {
		s.entries, s.absorbed = slices.DeleteFunc(s.entries, func(e entry) bool { return e.ID == 0 }), nil
		for i := range s.entries {
			s.entries[i].needsName = false
		}
	}
	return s
}
