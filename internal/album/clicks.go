package album

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// A Click is one that had its effect.
type Click struct {
	// Frame is from just before it. Earlier, which may be nil, is another look at the same screen.
	Frame, Earlier *som.Frame
	At             image.Point
	// Description is what it was meant for, and names a control that has no words.
	Description string
}

// A note is a control that has been clicked. It names nothing until it is stored,
// since a name that came between two looks would pass for the effect of an action.
type note struct {
	Control
	// page has no id if it is new.
	page  *Page
	view  *view
	label label
	// seen is the control's picture, at its place in the window.
	seen Snap
}

// Clicked notes the control under a click, if that was in a blank, and it is new and fit to be kept.
func (a *Album) Clicked(ctx context.Context, click Click) {
	f, w := click.Frame, platform.WindowAt(click.Frame.Shown, click.At)
	e, isDrawn := drawnAt(f, w, click.At)
	if !isDrawn || len(a.notes) == MaxControls {
		return
	}
	v := a.viewIn(ctx, f, w, click.At.Sub(w.Bounds.Min).In)
	if v == nil {
		return
	}
	c, page, isNew := v.clicked(f, w, e, click.At)
	if !isNew || c.ID == 0 && !c.stoodIn(click.Earlier, w) {
		return
	}
	if name := nameFrom(click.Description); c.Name == "" && name != "" && !a.isTaken(f, v, name) {
		c.Name, c.By = name, ByModel
	}
	if i := slices.IndexFunc(a.notes, func(n note) bool { return n.view == v && n.looksLike(c) }); i >= 0 {
		if c.Outranks(a.notes[i].Control) {
			a.notes[i].Name, a.notes[i].By = c.Name, c.By
		}
		return
	}
	n := note{c, page, v, label{c.Words, c.Box}, c.Snap}
	if seen, isKnown := v.known(); isKnown && c.ID == 0 {
		offset := seen.nearest(c.At).offset
		n.page, n.At, n.Box = seen.page, c.At.Sub(offset), c.Box.Sub(offset)
		if slices.ContainsFunc(seen.page.Changing, centreOf(n.Box).In) {
			return
		}
	} else if c.ID == 0 {
		n.page = a.draftFor(v, stageOf(f, w))
	}
	a.notes = append(a.notes, n)
}

// viewIn returns the view of a window that has the largest blank of which something is true, or nil. Its sightings are the frame's.
func (a *Album) viewIn(ctx context.Context, f *som.Frame, w platform.Window, fits func(image.Rectangle) bool) (best *view) {
	largest := 0
	for at, v := range a.views {
		if size := v.blankWhere(fits); at.window == w.ID && size > largest && f.Pixels != nil && showsSite(f, at.site) {
			best, largest = v, size
		}
	}
	if best != nil {
		drawn := slices.DeleteFunc(slices.Clone(f.Elements), func(e som.Element) bool { return !isPart(&e, w) })
		a.recognise(ctx, best, f.Pixels, w, drawn)
	}
	return best
}

// showsSite tells the views of a browser's window apart, which has had one for each site.
func showsSite(f *som.Frame, site string) bool {
	pages := f.Where(func(e *som.Element) bool { return e.URL != "" && e.Visible() })
	return len(pages) == 0 && site == "" || slices.ContainsFunc(pages, func(page *som.Element) bool { return siteOf(page.URL) == site })
}

// isPart reports whether e is something that is drawn in w.
func isPart(e *som.Element, w platform.Window) bool {
	return e.IsDrawn() && e.Visible() && e.Window == w.ID && e.Role != platform.RoleWindow
}

func stageOf(f *som.Frame, w platform.Window) stage {
	return stage{crop.NewScene(f.Pixels, w.Bounds), w.Bounds.Min}
}

// drawnAt returns the innermost drawn element at a point, or nil. It reports false where the tree tells what is there.
func drawnAt(f *som.Frame, w platform.Window, at image.Point) (inner *som.Element, isDrawn bool) {
	for _, e := range f.Where(func(e *som.Element) bool { return e.Window == w.ID && at.In(e.Bounds) }) {
		switch {
		case isPart(e, w) && (inner == nil || e.Bounds.In(inner.Bounds)):
			inner = e
		case !e.IsDrawn() && (e.ActsAsOne() || e.IsField()):
			return nil, false
		}
	}
	return inner, f.IsBlankAt(at)
}

// clicked returns the control that is e, or with nil, what is around a point. One that is stored is news only if it has no name yet.
func (v *view) clicked(f *som.Frame, w platform.Window, e *som.Element, at image.Point) (c Control, on *Page, isNews bool) {
	corner := w.Bounds.Min
	for _, h := range v.hits() {
		if at.Sub(corner).In(h.rect(h.Box)) {
			i := slices.IndexFunc(v.sightings, func(s sighting) bool { return s.has(h.Control) })
			return *h.Control, v.sightings[i].page, h.Name == ""
		}
	}
	if e != nil && (contentOf(e) != "" || isInRow(f, e)) {
		return Control{}, nil, false
	}
	c, err := controlOf(f, w, e, at)
	return c, nil, err == nil
}

// controlOf cuts out e, or with nil, what is around a point. Its words are its name.
func controlOf(f *som.Frame, w platform.Window, e *som.Element, at image.Point) (Control, error) {
	snap, err := Take(f, e, at)
	if err != nil {
		return Control{}, err
	}
	if e == nil {
		return Control{Role: platform.RoleButton, Snap: snap, Box: image.Rectangle{snap.At, snap.At.Add(snap.Crop.Size())}}, nil
	}
	c := Control{Name: spelling.Plain(e.Name), Words: e.Name, Role: e.Role, Snap: snap, Box: e.Bounds.Sub(w.Bounds.Min)}
	if CheckName(c.Name) != nil {
		c.Name = ""
	} else {
		c.By = ByWords
	}
	return c, nil
}

// stoodIn reports whether another look, if there is one of the same window, shows the control too.
func (c Control) stoodIn(f *som.Frame, w platform.Window) bool {
	if f == nil || f.Pixels == nil {
		return true
	}
	i := slices.IndexFunc(f.Shown, func(other platform.Window) bool { return other.ID == w.ID })
	if i < 0 {
		return true
	}
	_, stood := stageOf(f, f.Shown[i]).near(&c)
	return stood
}

// isTaken reports whether a name would make a target ambiguous.
func (a *Album) isTaken(f *som.Frame, v *view, name string) bool {
	isSame := func(other string) bool { return spelling.Key(other) == spelling.Key(name) }
	return slices.ContainsFunc(f.Elements, func(e som.Element) bool { return e.Control && isSame(e.Name) }) ||
		slices.ContainsFunc(a.notes, func(n note) bool { return n.view == v && isSame(n.Name) })
}

func (s sighting) nearest(at image.Point) hit {
	distance := func(h hit) int {
		apart := h.bounds().Min.Sub(at)
		return apart.X*apart.X + apart.Y*apart.Y
	}
	return slices.MinFunc(s.hits, func(a, b hit) int { return distance(a) - distance(b) })
}

// draftFor returns the page, not yet stored, of which most notes show, or else a new one.
func (a *Album) draftFor(v *view, on stage) *Page {
	lead := map[*Page]int{}
	for _, n := range a.notes {
		if n.view == v && n.page.ID == 0 {
			if _, shows := on.near(&n.Control); shows {
				lead[n.page] += 2
			}
			lead[n.page]--
		}
	}
	for _, n := range slices.Backward(a.notes) {
		if lead[n.page] > 0 {
			return n.page
		}
	}
	return &Page{App: v.app, Site: v.site, Title: v.title}
}

// Described returns the picture of what was clicked by a description earlier in this run.
func (a *Album) Described(app, description string) (Snap, bool) {
	name := spelling.Key(nameFrom(description))
	isWhole := name == spelling.Key(description) // what was cut off may have told two apart
	for _, n := range a.notes {
		if isWhole && n.view.app == app && n.By == ByModel && spelling.Key(n.Name) == name {
			return n.seen, true
		}
	}
	return Snap{}, false
}

// Gathered returns what the clicks have to add, apart from what has since been seen to change.
func (a *Album) Gathered() (revisions []Revision) {
	index := map[*Page]int{}
	for _, n := range a.notes {
		if n.view.hasChanged(n.label) {
			continue
		}
		if _, isListed := index[n.page]; !isListed {
			page := *n.page
			page.Controls, page.Changing = nil, nil
			index[n.page], revisions = len(revisions), append(revisions, Revision{Page: page})
		}
		r := &revisions[index[n.page]]
		r.Controls = append(r.Controls, n.Control)
	}
	return revisions
}
