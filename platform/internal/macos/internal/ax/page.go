package ax

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/hands"
)

// hitTestLag is how long Chromium gets to correct its first answer to a hit test, which is a guess. It sends no event.
const hitTestLag = 30 * time.Millisecond

// Cover implements [platform.Accessibility]. On a page, a label or an icon over
// a control is its dress. Only another button or link counts, or a sheet over much of the page.
func (c *Client) Cover(ctx context.Context, e platform.Element, at image.Point) (platform.Element, bool) {
	q := c.query(ctx)
	defer q.Close()
	target := c.refs.lookUp(q, e.Ref)
	own := target.upToPage()
	if len(own) < 2 {
		return platform.Element{}, false
	}
	app := q.app(target.pid())
	app.at(at)
	_ = hands.Pause(ctx, hitTestLag) // the next call sees a cancellation
	hit := app.at(at).upToPage()
	if slices.ContainsFunc(hit, target.is) {
		return platform.Element{}, false
	}
	page := own[len(own)-1].frame()
	if view := own[len(own)-1].parent().frame(); !view.Empty() { // Safari's page is as long as its content
		page = page.Intersect(view)
	}
	for _, over := range hit {
		if slices.ContainsFunc(own, over.is) {
			break
		}
		f := over.facts()
		if part := f.bounds.Intersect(page); f.portable == platform.RoleButton || f.portable == platform.RoleLink || !part.Empty() && 4*size(part) >= size(page) {
			return c.outline(f), true
		}
	}
	return platform.Element{}, false
}

func size(r image.Rectangle) int { return r.Dx() * r.Dy() }

func (c *Client) outline(f facts) platform.Element {
	return platform.Element{Ref: c.refs.name(f.element), Parent: -1, Role: f.portable, Name: f.ownName(), ID: f.id()}
}

// Submitter implements [platform.Accessibility]. No browser says here which button submits a form,
// so it is taken to be the first after the last field that has one after it.
func (c *Client) Submitter(ctx context.Context, field platform.Element) (platform.Element, bool) {
	ctx, cancel := context.WithTimeout(ctx, walkDeadline)
	defer cancel()
	q := c.query(ctx)
	defer q.Close()
	for _, around := range c.refs.lookUp(q, field.Ref).upToPage() {
		if around.get("AXSubrole").Text() != "AXLandmarkForm" {
			continue
		}
		var s submitterSearch
		if s.visit(around, 0); s.button != nil {
			return c.outline(*s.button), true
		}
	}
	return platform.Element{}, false
}

type submitterSearch struct {
	button    *facts
	isSettled bool // no field has come since the button
}

func (s *submitterSearch) visit(e element, depth int) {
	switch f := e.facts(); {
	case f.portable == platform.RoleTextbox || f.portable == platform.RolePassword:
		s.isSettled = false
	case f.portable == platform.RoleButton && !s.isSettled:
		s.button, s.isSettled = &f, true
	case f.portable != platform.RoleCombobox && !f.isLeaf() && depth < maxDepth:
		for _, child := range e.list("AXChildren", maxNodes) {
			s.visit(child, depth+1)
		}
	}
}
