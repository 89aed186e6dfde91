package album

import (
	"context"
	"fmt"
	"image"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// A Source returns the stored pages of an app, or of a site in it. It deals with its own faults.
type Source func(ctx context.Context, app, site string) []Page

// An Album recognises pages in one desktop's windows, one at a time. [Album.Naming] gives their
// controls their names, [Album.Survey] maps a page, and [Album.Clicked] gathers what a run has used.
type Album struct {
	// Redact, which may be nil, takes the secrets out of an element's texts.
	Redact func(*platform.Element) bool
	// IsSilent keeps the names out of all looks. It still learns.
	IsSilent bool

	source  Source
	shelves map[shelf][]*Page
	views   map[outlook]*view
	// whole has the ids of the pages that have been seen whole.
	whole map[int64]bool
	notes []note
}

type shelf struct{ app, site string }

type outlook struct {
	window platform.WindowID
	shelf
}

// New returns an album that asks source about each app once, when it first has a blank.
func New(source Source) *Album {
	return &Album{source: source, shelves: map[shelf][]*Page{}, views: map[outlook]*view{}, whole: map[int64]bool{}}
}

// Reload has the next look ask the source again.
func (a *Album) Reload() {
	clear(a.shelves)
	for _, v := range a.views {
		v.digest, v.sightings = 0, nil
	}
}

// Seen returns the ids of the pages that have been seen whole.
func (a *Album) Seen() []int64 { return slices.Sorted(maps.Keys(a.whole)) }

// Naming returns a sight that adds to another's finds the names of remembered controls, and the controls that it has missed.
func (a *Album) Naming(see som.Sight) som.Sight {
	return func(ctx context.Context, pixels *image.RGBA, blank som.Blank) ([]som.Element, error) {
		found, err := see(ctx, pixels, blank)
		w := blank.Window
		if err != nil || w.App == "" || w.Kind == platform.Popup { // a menu or a list is rows of words
			return found, err
		}
		v := a.viewOf(w, blank.URL)
		if v.watch(blank.Area.Sub(w.Bounds.Min), found, w.Bounds.Min); a.IsSilent {
			return found, nil
		}
		a.recognise(ctx, v, pixels, w, found)
		for _, h := range v.hits() {
			picture := h.bounds().Add(w.Bounds.Min)
			isPart := h.isOfWords() && slices.ContainsFunc(found, func(e som.Element) bool { return goesBeyond(e.Ink, picture) })
			if centreOf(picture).In(blank.Area) && !isPart {
				found = a.name(found, h, w)
			}
		}
		return found, nil
	}
}

func (a *Album) viewOf(w platform.Window, address string) *view {
	const mostViews = 32
	at := outlook{w.ID, shelf{w.App, siteOf(address)}}
	if a.views[at] == nil {
		if len(a.views) == mostViews {
			clear(a.views)
		}
		a.views[at] = newView(at.app, at.site)
	}
	return a.views[at]
}

// siteOf returns an address's host, or for one with none, such as a file's, its scheme.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || address == "":
		return ""
	case parsed.Hostname() == "":
		return parsed.Scheme + ":"
	}
	return strings.ToLower(parsed.Hostname())
}

func (a *Album) pagesOf(ctx context.Context, at shelf) []*Page {
	pages, isLoaded := a.shelves[at]
	if isLoaded {
		return pages
	}
	for _, page := range a.source(ctx, at.app, at.site) {
		page.Controls = slices.DeleteFunc(slices.Clone(page.Controls), func(c Control) bool { return c.Crop == nil })
		pages = append(pages, &page)
	}
	if ctx.Err() == nil {
		a.shelves[at] = pages
	}
	return pages
}

// recognise brings a view's sightings up to date. It takes the whole window, since a page may be spread over several blanks.
func (a *Album) recognise(ctx context.Context, v *view, pixels *image.RGBA, w platform.Window, found []som.Element) {
	area := w.Bounds.Intersect(pixels.Rect)
	v.title, v.size = w.Title, area.Size()
	pages := a.pagesOf(ctx, shelf{v.app, v.site})
	if len(pages) == 0 {
		return
	}
	on := stage{crop.NewScene(pixels, area), w.Bounds.Min}
	if digest := crop.Digest(pixels, area); digest != v.digest {
		v.digest, v.sightings = digest, on.sightAll(pages, v.poses)
	}
	search{v, on, pages, found}.run(ctx)
	for _, seen := range v.sightings {
		if seen.isWhole() {
			a.whole[seen.page.ID] = true
		}
	}
}

// name gives a control's name to its element, which it adds if need be. Words that differ
// from the name become the element's value, where the model, the checks and the policy still see them.
func (a *Album) name(found []som.Element, h hit, w platform.Window) []som.Element {
	corner := w.Bounds.Min
	words := []string{h.Words}
	for _, e := range found {
		if !e.IsField() && centreOf(h.bounds()).Add(corner).In(e.Bounds) {
			words = append(words, e.Name)
		}
	}
	i := slices.IndexFunc(found, func(e som.Element) bool {
		return !e.IsField() && e.Role != platform.RoleCombobox && h.shows(e.Bounds.Sub(corner), e.Ink.Sub(corner))
	})
	if i < 0 {
		i, found = len(found), append(found, h.element(w))
	}
	e := &found[i]
	if e.Role == platform.RoleText && h.Role == platform.RoleButton {
		e.Role = h.Role
	}
	if e.State |= platform.Clickable; h.Name != "" {
		e.Name = h.Name
		e.IsRemembered = !slices.ContainsFunc(words, func(text string) bool { return spelling.MayBeMisread(text, h.Name) })
	}
	e.Value = strings.Join(slices.Compact(slices.DeleteFunc(words, func(text string) bool {
		return spelling.Key(text) == spelling.Key(e.Name) || !strings.ContainsFunc(text, unicode.IsLetter)
	})), " ")
	if a.Redact != nil {
		a.Redact(&e.Element)
	}
	return found
}

// element stands for a control that the detector has missed. It is never a box to tick, whose state would be a guess.
func (h hit) element(w platform.Window) (e som.Element) {
	centre := centreOf(h.bounds())
	e.Ref, e.Role = fmt.Sprintf("remembered:%d:%v", w.ID, centre), platform.RoleButton
	e.Bounds, e.Ink = h.rect(h.Box).Add(w.Bounds.Min).Intersect(w.Bounds), h.bounds().Inset(margin).Add(w.Bounds.Min)
	return e
}
