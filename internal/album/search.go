package album

import (
	"cmp"
	"context"
	"hash/maphash"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/som"
)

// What one search may spend in vain.
const (
	mostGuesses = 200 // each a look near one place
	mostSweeps  = 3   // each a look everywhere, at every scale
)

// mostPoses is enough for a page whose parts keep to each corner of a window that is resized.
const mostPoses = 4

// A search looks for pages, and parts of pages, that have moved or changed their scale.
type search struct {
	*view
	stage
	pages []*Page
	// found is what the detector has, in the screen's coordinates.
	found []som.Element
}

// run does nothing where a search has failed on the same layout, so that a blinking caret or a clock costs none.
func (s search) run(ctx context.Context) {
	const mostLayouts = 256
	if s.searched[s.layout()] {
		return
	}
	s.guess()
	if s.sweep(ctx); ctx.Err() != nil {
		return
	}
	if len(s.searched) == mostLayouts {
		clear(s.searched)
	}
	s.searched[s.layout()] = true
}

// layout is a digest of what is unexplained. Once a page is known, only buttons count: its text may scroll all day.
func (s search) layout() uint64 {
	var hash maphash.Hash
	hash.SetSeed(s.seed)
	maphash.WriteComparable(&hash, s.size)
	for _, seen := range s.sightings {
		maphash.WriteComparable(&hash, [2]int64{seen.page.ID, int64(len(seen.hits))})
	}
	isKnown := s.hasWhole()
	for _, e := range s.unexplained() {
		if e.IsButton() || !isKnown {
			maphash.WriteComparable(&hash, e.Bounds.Min.Sub(s.corner))
		}
	}
	return hash.Sum64()
}

func (s search) hasWhole() bool { return slices.ContainsFunc(s.sightings, sighting.isWhole) }

func (s search) unexplained() []som.Element {
	return slices.DeleteFunc(slices.Clone(s.found), func(e som.Element) bool {
		_, isKnown := s.hitOn(e.Bounds.Sub(s.corner), e.Ink.Sub(s.corner))
		return isKnown || e.IsField()
	})
}

func (s search) sightingOf(page *Page) sighting {
	if i := slices.IndexFunc(s.sightings, func(seen sighting) bool { return seen.page == page }); i >= 0 {
		return s.sightings[i]
	}
	return sighting{page: page}
}

// likeliest sorts the pages by what speaks for them: controls that show, words, the title, and then how lately they were seen.
func (s search) likeliest() []*Page {
	signs := map[*Page]int{}
	for _, page := range s.pages {
		for _, c := range page.Controls {
			if c.Words != "" && slices.ContainsFunc(s.found, func(e som.Element) bool { return e.Name == c.Words }) {
				signs[page]++
			}
		}
		if signs[page] += len(s.sightingOf(page).hits); page.Title == s.title {
			signs[page] += 2
		}
	}
	return slices.SortedStableFunc(slices.Values(s.pages), func(a, b *Page) int { return cmp.Or(signs[b]-signs[a], b.Seen.Compare(a.Seen)) })
}

// guess tries missing controls where the detector has found something of their size.
func (s search) guess() {
	const slack = 4
	left := mostGuesses
	for _, page := range s.likeliest() {
		share, unexplained := (left+1)/2, s.unexplained() // half is kept for the pages after it
		for _, c := range s.sightingOf(page).missing() {
			for _, e := range unexplained {
				spare := e.Bounds.Size().Sub(c.Box.Size())
				if share == 0 || !spare.In(image.Rect(-slack, -slack, slack+1, slack+1)) || s.sightingOf(page).has(c) {
					continue
				}
				share, left = share-1, left-1
				if m, err := s.scene.Near(c.Crop, e.Bounds.Min.Add(c.At.Sub(c.Box.Min)), 1); err == nil {
					s.adopt(page, s.hitOf(c, m).pose)
				}
			}
		}
	}
}

// sweep looks everywhere: for the rest of the page that shows, or with none, for any.
func (s search) sweep(ctx context.Context) {
	tried := map[*Control]bool{}
	for failures := 0; failures < mostSweeps && ctx.Err() == nil; {
		pages := s.likeliest()
		if len(s.sightings) > 0 && s.sightings[0].share() > 0.5 {
			pages = []*Page{s.sightings[0].page}
		}
		page := pages[failures/2%len(pages)] // the likeliest gets a second try
		untried := slices.DeleteFunc(s.sightingOf(page).missing(), func(c *Control) bool { return tried[c] })
		if len(untried) == 0 {
			failures++
			continue
		}
		// At another scale an icon is the same picture, while words are set anew.
		c := untried[max(0, slices.IndexFunc(untried, func(c *Control) bool { return c.Words == "" }))]
		tried[c] = true
		if m, err := s.scene.Find(c.Crop, c.At.Add(s.corner)); err != nil || !s.adopt(page, s.hitOf(c, m).pose) {
			failures++
		}
	}
}

// adopt takes a pose if more speaks for it than one picture, which another page may have too.
func (s search) adopt(page *Page, p pose) bool {
	poses := slices.Insert(slices.Clone(s.poses[page.ID]), 0, p)
	poses = poses[:min(len(poses), mostPoses)]
	before, after := s.sightingOf(page), s.sight(page, poses)
	if gain := len(after.hits) - len(before.hits); gain < 1 || gain == 1 && after.share() < 0.5 {
		return false
	}
	s.poses[page.ID] = poses
	s.sightings = append(slices.DeleteFunc(s.sightings, func(seen sighting) bool { return seen.page == page }), after)
	slices.SortStableFunc(s.sightings, byWeight)
	return true
}
