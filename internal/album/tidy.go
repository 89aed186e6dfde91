package album

import (
	"slices"
	"time"
)

// Unseen is how long a page may go without being seen before it is litter.
const Unseen = 180 * 24 * time.Hour

// Litter is a control that is not worth keeping.
type Litter struct {
	Page *Page
	Control
	Why string
}

// Tidy finds the litter on pages. What the user has named is litter only if it is corrupt or there twice.
func Tidy(pages []Page, now time.Time) (litter []Litter) {
	isLitter := map[int64]bool{}
	drop := func(page *Page, c Control, why string) {
		if why != "" && !isLitter[c.ID] {
			isLitter[c.ID], litter = true, append(litter, Litter{page, c, why})
		}
	}
	for i := range pages {
		page := &pages[i]
		for _, c := range page.Controls {
			drop(page, c, flawOf(page, c, now))
		}
	}
	standsFor := func(other, c Control) bool { return other.ID != c.ID && !isLitter[other.ID] && !c.Outranks(other) }
	for i := range slices.Backward(pages) { // so that of two alike, the first stays
		page := &pages[i]
		for _, c := range slices.Backward(page.Controls) {
			if slices.ContainsFunc(page.Controls, func(other Control) bool { return standsFor(other, c) && c.looksLike(other) }) {
				drop(page, c, "a duplicate")
			}
		}
		// Pages may share a tool bar. But one that has nothing of its own, and was not mapped so, is the other over again.
		holdsAll := func(other Page) bool {
			isCandidate := other.ID != page.ID && other.App == page.App && other.Site == page.Site && (!page.IsMapped || len(other.Controls) == len(page.Controls) && other.IsMapped)
			return isCandidate && !slices.ContainsFunc(page.Controls, func(c Control) bool {
				return !isLitter[c.ID] && !slices.ContainsFunc(other.Controls, func(twin Control) bool { return standsFor(twin, c) && c.IsTwin(twin) })
			})
		}
		if slices.ContainsFunc(pages, holdsAll) {
			for _, c := range page.Controls {
				drop(page, c, "its page is a duplicate")
			}
		}
	}
	return litter
}

func flawOf(page *Page, c Control, now time.Time) string {
	switch {
	case c.Crop == nil:
		return "its picture is corrupt"
	case c.By == ByUser:
		return ""
	case c.Name == "":
		return "it has no name"
	case c.IsGone:
		return "it is gone from its page"
	case now.Sub(page.Seen) > Unseen:
		return "its page has not been seen for 180 days"
	}
	return ""
}
