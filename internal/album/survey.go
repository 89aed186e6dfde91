package album

import (
	"cmp"
	"context"
	"errors"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// A Survey maps the fixed controls of the window in front. Put its [Survey.Questions] to a model,
// give it the [Survey.Answer], and store its [Survey.Revision].
type Survey struct {
	// Frame is the look whose marks the questions name.
	Frame *som.Frame
	// Shown is how many of the Known controls of a stored page were found. Both are 0 for a new page.
	Shown, Known int

	was      sighting // its page has no id if it is new
	entries  []entry
	omitted  []Omission
	changing []image.Rectangle
	// absorbed is the controls of pages made by clicks, all of which this one has too.
	absorbed   []int64
	isByClicks bool
}

// An entry is a control that the page is to have.
type entry struct {
	Control
	mark int
	// isDoubtful is set for what only a model can tell from content, and needsName for what it is to name or correct.
	isDoubtful, needsName bool
}

// An Omission is something drawn that is not kept.
type Omission struct {
	Role platform.Role
	// Box counts from the window's corner.
	Box        image.Rectangle
	Words, Why string
}

// Survey maps the last of some looks at one window, taken through [Album.Naming]. What is not the same in all is left out.
// It returns nil if the window has no blank.
func (a *Album) Survey(ctx context.Context, looks ...*som.Frame) *Survey {
	f := looks[len(looks)-1]
	v := a.viewIn(ctx, f, f.Window, func(image.Rectangle) bool { return true })
	if v == nil {
		return nil
	}
	s := &Survey{Frame: f, was: sighting{page: &Page{App: v.app, Site: v.site}}}
	if seen, isKnown := v.known(); isKnown && !v.isSiblingOf(seen) {
		s.was = seen
		s.Shown, s.Known = seen.counts()
	}
	for _, e := range f.Where(func(e *som.Element) bool { return isPart(e, f.Window) }) {
		if why := s.consider(v, e, looks[:len(looks)-1]); why != "" {
			s.omitted = append(s.omitted, Omission{e.Role, e.Bounds.Sub(f.Window.Bounds.Min), e.Name, why})
		}
	}
	for _, other := range v.sightings {
		if !other.page.IsMapped && other.page != s.was.page && !other.isScaled() && len(other.hits) == len(other.page.Controls) {
			for _, h := range other.hits {
				if slices.ContainsFunc(s.entries, func(e entry) bool { return e.looksLike(*h.Control) && !h.Outranks(e.Control) }) {
					s.absorbed = append(s.absorbed, h.ID)
				}
			}
		}
	}
	return s
}

// consider makes an entry of an element, or says why not.
func (s *Survey) consider(v *view, e *som.Element, earlier []*som.Frame) (why string) {
	f, w := s.Frame, s.Frame.Window
	box, ink := e.Bounds.Sub(w.Bounds.Min), e.Ink.Sub(w.Bounds.Min)
	hits := v.hits()
	known := slices.IndexFunc(hits, func(h hit) bool { return h.shows(box, ink) })
	if known >= 0 && hits[known].scale == 1 {
		return s.add(entry{Control: s.carriedOver(hits[known]), mark: e.Mark, needsName: hits[known].By == ""})
	}
	if known < 0 {
		if why := s.objection(v, e, box); why != "" {
			return why
		}
	}
	c, err := controlOf(f, w, e, image.Point{})
	switch {
	case err != nil:
		return strings.TrimPrefix(err.Error(), crop.ErrUnfit.Error()+": ")
	case slices.ContainsFunc(earlier, func(other *som.Frame) bool { return !c.stoodIn(other, w) }):
		return "it changed between looks"
	case known >= 0: // at another scale, which gets pictures of its own
		c.Name, c.By, c.Words = hits[known].Name, hits[known].By, hits[known].Words
		return s.add(entry{Control: c, mark: e.Mark, needsName: c.By == ""})
	}
	missing := s.was.missing()
	if i := slices.IndexFunc(missing, func(old *Control) bool { return c.Words != "" && old.Words == c.Words }); i >= 0 {
		old := missing[i] // it is only drawn otherwise
		c.ID, c.Name, c.By = old.ID, old.Name, old.By
		return s.add(entry{Control: c, mark: e.Mark})
	}
	isDoubtful := e.Role == platform.RoleText || isRow(f, e)
	return s.add(entry{c, e.Mark, isDoubtful, isDoubtful || !cleanWords.MatchString(c.Name)})
}

// cleanWords is what is unlikely to be an icon that was read as letters.
var cleanWords = regexp.MustCompile(`^(\p{Han}{2,}|OK|\pL\p{Ll}{2,}( \pL+)*)(\.\.\.|…)?$`)

func (s *Survey) objection(v *view, e *som.Element, box image.Rectangle) string {
	switch why := contentOf(e); {
	case why != "":
		return why
	case !e.Control:
		return "plain text"
	case v.hasChanged(label{e.Name, box}):
		return "it changed between looks"
	case len(s.was.hits) > 0 && slices.ContainsFunc(s.was.page.Changing, centreOf(box).Sub(s.was.nearest(box.Min).offset).In):
		s.changing = append(s.changing, box)
		return byModel
	}
	return ""
}

const byModel = "changing content, says the model"

// carriedOver returns a known control at its present place. It keeps its id only if it is this page's.
func (s *Survey) carriedOver(h hit) Control {
	c := *h.Control
	c.ID, c.At, c.Box, c.IsGone = 0, h.point(h.At), h.rect(h.Box), false
	if i := slices.IndexFunc(s.was.hits, h.isAt); i >= 0 {
		c.ID = s.was.hits[i].ID
	}
	return c
}

func (s *Survey) add(e entry) (whyNot string) {
	switch {
	case len(s.entries) == MaxControls:
		return "the page is full"
	case slices.ContainsFunc(s.entries, func(other entry) bool { return e.ID != 0 && other.ID == e.ID || other.IsTwin(e.Control) }):
		return "it is there twice"
	}
	s.entries = append(s.entries, e)
	return ""
}

// Questions returns the marks that need a model: icons, words that may be misread, and what may be content.
func (s *Survey) Questions() (marks []int) {
	for _, e := range s.entries {
		if e.needsName && e.mark != 0 {
			marks = append(marks, e.mark)
		}
	}
	slices.Sort(marks)
	return marks
}

// Answer takes a model's names for marks, and the marks that it finds to be content. It changes no name that was given before.
func (s *Survey) Answer(names map[int]string, content []int) {
	var kept []entry
	for _, e := range s.entries {
		isOpen := e.mark != 0 && (e.needsName || e.ID == 0 && e.By == ByWords)
		if isOpen && slices.Contains(content, e.mark) {
			s.omitted, s.changing = append(s.omitted, Omission{e.Role, e.Box, e.Words, byModel}), append(s.changing, e.Box)
			continue
		}
		if name := nameFrom(names[e.mark]); isOpen && name != "" && spelling.Key(name) != spelling.Key(e.Name) {
			e.Name, e.By = name, ByModel
		}
		if isOpen {
			e.By, e.isDoubtful, e.needsName = cmp.Or(e.By, ByModel), false, false // it is not asked twice
		}
		kept = append(kept, e)
	}
	s.entries = kept
}

// Omitted returns what is left out, and why.
func (s *Survey) Omitted() []Omission {
	omitted := slices.Clone(s.omitted)
	for _, e := range s.entries {
		if e.isDoubtful {
			omitted = append(omitted, Omission{e.Role, e.Box, e.Words, "it may be content, and no model has said"})
		}
	}
	return omitted
}

// ErrNoControls says that a survey has found nothing to keep.
var ErrNoControls = errors.New("nothing in the window is a fixed control that could be found again")

// Revision returns the page as it now is. Of the controls that no longer show, it drops those whose names cost nothing.
func (s *Survey) Revision() (Revision, error) {
	r := Revision{Page: *s.was.page, Dropped: slices.Clone(s.absorbed)}
	r.Title, r.IsMapped, r.Controls = s.Frame.Window.Title, !s.isByClicks, nil
	r.Changing = append([]image.Rectangle{}, s.changing[:min(len(s.changing), MaxChanging)]...)
	for _, e := range s.entries {
		if !e.isDoubtful {
			r.Controls = append(r.Controls, e.Control)
		}
	}
	if len(r.Controls) == 0 {
		return r, ErrNoControls
	}
	for _, old := range s.was.page.Controls {
		switch {
		case slices.ContainsFunc(r.Controls, func(c Control) bool { return c.ID == old.ID }):
		case old.Name == "" || old.By == ByWords:
			r.Dropped = append(r.Dropped, old.ID)
		default:
			old.IsGone = true
			r.Controls = append(r.Controls, old)
		}
	}
	return r, nil
}
