//go:build windows

package uia

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/controls"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// Shortcuts implements [platform.Accessibility].
func (c *Client) Shortcuts(ctx context.Context, e platform.Element) []platform.Chord {
	if control, ok := controls.Of(e); ok {
		return control.Shortcuts()
	}
	chords, _ := ask(ctx, c, e, deadline, func(_ *session, found element) (chords []platform.Chord, _ error) {
		_, afterName, _ := strings.Cut(found.text(abi.Name), "\t")
		for _, written := range []string{found.current(abi.Accelerator), found.current(abi.Mnemonic), afterName} {
			if chord, err := platform.ParseChord(written); err == nil {
				chords = append(chords, chord)
			}
		}
		return chords, nil
	})
	return chords
}

// Cover implements [platform.Accessibility]. A page dresses a control in its
// label or an icon, so nothing counts but another button or link, or a sheet over much of the page.
func (c *Client) Cover(ctx context.Context, e platform.Element, at image.Point) (platform.Element, bool) {
	return c.onPage(ctx, e, func(s *session, own []element) (cover platform.Element) {
		top := element{s.automation.Get(abi.ElementFromPoint, win32.Pack(at), s.request.Address())}
		defer top.Release()
		hit, page := s.upToPage(top), own[len(own)-1].bounds()
		defer releaseAll(hit)
		if contains(hit, own[0]) {
			return cover
		}
		for _, over := range hit {
			role, part := over.role(), over.bounds().Intersect(page)
			if contains(own, over) {
				break
			} else if role == platform.RoleButton || role == platform.RoleLink || 4*part.Dx()*part.Dy() >= page.Dx()*page.Dy() {
				return brief(over)
			}
		}
		return cover
	})
}

// Submitter implements [platform.Accessibility].
func (c *Client) Submitter(ctx context.Context, field platform.Element) (platform.Element, bool) {
	return c.onPage(ctx, field, func(s *session, own []element) (button platform.Element) {
		if form := slices.IndexFunc(own, func(e element) bool { return e.text(abi.AriaRole) == "form" }); form >= 0 {
			button = s.defaultUnder(own[form], 0)
		}
		return button
	})
}

func (s *session) defaultUnder(e element, depth int) (button platform.Element) {
	described := brief(e)
	if described.State.Has(platform.Default) {
		return described
	}
	if depth > maxDepth || s.isLate() || e.isLeaf(described.Role) || described.Role == platform.RoleCombobox {
		return button
	}
	children := s.children(e, s.everything)
	defer releaseAll(children)
	for i := 0; i < len(children) && button.Ref == ""; i++ {
		button = s.defaultUnder(children[i], depth+1)
	}
	return button
}

// onPage looks for an element, given e and its ancestors, if e is on a web page.
func (c *Client) onPage(ctx context.Context, e platform.Element, look func(s *session, own []element) platform.Element) (platform.Element, bool) {
	if _, ok := controls.Of(e); ok {
		return platform.Element{}, false
	}
	answer, _ := ask(ctx, c, e, deadline, func(s *session, found element) (answer platform.Element, _ error) {
		own := s.upToPage(found)
		defer releaseAll(own)
		if len(own) > 1 {
			answer = look(s, own)
		}
		return answer, nil
	})
	return answer, answer.Ref != ""
}

// upToPage returns e and its ancestors as far as its web page, or nothing if it is on none. The caller releases each.
func (s *session) upToPage(e element) (line []element) {
	walker := s.automation.Get(abi.ControlWalker)
	defer walker.Release()
	for e.Retain(); e.isOnPage() && len(line) < maxDepth; e = (element{walker.Get(abi.ParentOf, e.Address(), s.request.Address())}) {
		if line = append(line, e); e.controlType() == abi.Document {
			return line
		}
	}
	releaseAll(append(line, e))
	return nil
}

func contains(line []element, e element) bool {
	return slices.ContainsFunc(line, func(other element) bool { return other.ref() == e.ref() })
}
