package sight

import (
	"image"
	"slices"

	"github.com/runtask/runtask/platform"
)

const (
	// minFieldHeight and maxLineHeight bound a control that holds one line.
	minFieldHeight, maxLineHeight = 14, 72
	// paper and dark are the lightness of a field in a light theme, and the most of any surface in a dark one.
	paper, dark = 253, 90
)

// adoptContent takes over the small boxes in a control that are only what it shows: selected text, or an icon.
func (s *surface) adoptContent() {
	if !s.isBox() || s.bounds.Dy() > maxLineHeight || len(s.children) != 1 {
		return
	}
	switch child := s.children[0]; {
	case len(child.children) > 0 && !child.children[0].adopted:
	case len(child.phrases) > 0 && child.bounds.Dx()-union(child.phrases).Dx() <= 2*lineWidth && !child.isSmall():
		s.phrases, child.phrases, child.adopted = append(s.phrases, child.phrases...), nil, true
	case child.isSmall() && s.bounds.Dx() <= 2*s.bounds.Dy():
		s.phrases, child.phrases, child.adopted = append(s.phrases, &phrase{bounds: child.bounds, form: figure}), nil, true
	}
}

// items returns the control that s is the face of, or else what stands on it.
func (p *picture) items(s *surface) []Item {
	if s.adopted {
		return nil
	}
	holdsOthers := slices.ContainsFunc(s.children, func(child *surface) bool { return !child.adopted })
	if !s.isBox() || holdsOthers || s.bounds == p.bounds || p.isBand(s) {
		return p.bareItems(s)
	}
	lines := linesOf(s.phrases)
	item := Item{Bounds: s.bounds, Ink: union(s.phrases)}
	switch item.Role = p.roleOf(s, lines); item.Role {
	case platform.RoleButton:
		item.Name = textOf(lines, " ")
	case platform.RoleCombobox:
		item.Value = textOf(lines, " ")
	case platform.RoleTextbox:
		item.Value, item.State = textOf(lines, "\n"), platform.Editable
		if len(lines) > 1 || s.bounds.Dy() > maxLineHeight {
			item.State |= platform.Multiline
		}
		if mayBeList(lines) {
			return append(p.bareItems(s), item)
		}
	default:
		return p.bareItems(s)
	}
	return []Item{item}
}

// roleOf judges a box by where its content stands. It returns RoleGroup for a panel, a bar or a row.
func (p *picture) roleOf(s *surface, lines [][]*phrase) platform.Role {
	w, h := s.bounds.Dx(), s.bounds.Dy()
	ink := union(s.phrases)
	left, right := ink.Min.X-s.bounds.Min.X, s.bounds.Max.X-ink.Max.X
	isCentred := abs(left-right) <= max(lineWidth, min(h/4, left/2), min(left, right)/4)
	isLevel := abs(centre(ink).Y-centre(s.bounds).Y) <= max(lineWidth, h/4)
	isFull := s.isPaper() && w > 5*h && 5*left < 2*h
	switch {
	case len(lines) == 0:
		return p.roleOfEmpty(s)
	case p.hasColumns(s, lines) || len(lines[0]) > 1 && lines[0][0].isTick() && (!isCentred || !p.isFramed(s)):
		return platform.RoleGroup
	case len(lines) == 1 && h <= maxLineHeight && right < h && endsInArrow(lines[0]) && !p.isBar(s),
		len(lines) == 1 && h <= maxLineHeight && left < h && !isCentred && !s.isPaper() && p.hasArrowAfter(s):
		return platform.RoleCombobox
	case isCentred && isLevel && !isFull && len(lines) <= 2 && h <= 2*maxLineHeight && !p.isBar(s) && isCompact(s.phrases):
		return platform.RoleButton
	case h > maxLineHeight || len(lines) > 1 || !isLevel:
		if p.isWell(s) && isProse(s, lines) {
			return platform.RoleTextbox
		}
		return platform.RoleGroup
	case p.isBar(s) && (!s.isPaper() || left > h):
		return platform.RoleGroup
	case p.isWell(s):
		return platform.RoleTextbox
	case !isCompact(s.phrases) || s.isFlat() && w > 2*h:
		return platform.RoleGroup
	}
	return platform.RoleButton
}

func (p *picture) roleOfEmpty(s *surface) platform.Role {
	w, h := s.bounds.Dx(), s.bounds.Dy()
	switch {
	case h < minFieldHeight || 10*s.area < 9*s.hull:
	case w <= maxLineHeight && isSquare(s.bounds):
		return platform.RoleButton
	case p.isWell(s) && (h <= maxLineHeight && w >= h || w > 2*maxLineHeight && (s.isPaper() || s.colour.lightness() < dark)):
		return platform.RoleTextbox
	case s.colour.isVivid() && h <= maxLineHeight && !p.isBar(s):
		return platform.RoleButton
	}
	return platform.RoleGroup
}

func (s *surface) isPaper() bool { return s.isFlat() && s.colour.lightness() >= paper }

// isWell reports whether s is coloured as a place to type: white, or else a plain grey that is framed or rounded.
func (p *picture) isWell(s *surface) bool {
	if s.isPaper() || !s.isFlat() || s.colour.isVivid() {
		return s.isPaper()
	}
	isRounded := int(s.top.x0) > s.bounds.Min.X+1 && int(s.bottom.x0) > s.bounds.Min.X+1
	const palest = 240 // of the greys of bars and tabs
	isSunk := s.colour.lightness() >= palest || s.colour.lightness() < dark && (s.parent == nil || s.parent.colour.lightness() < dark)
	return (p.isFramed(s) && isSunk || isRounded) && (s.bounds.Dy() <= maxLineHeight || s.parent == nil || s.parent.colour != s.colour)
}

// isFramed reports whether s has a border, unlike the highlight under a pointer.
func (p *picture) isFramed(s *surface) bool {
	middle := centre(s.bounds)
	isEdge := func(x, y int) bool { return image.Pt(x, y).In(p.bounds) && p.surfaceAt(image.Pt(x, y)) == nil }
	return isEdge(middle.X, s.bounds.Min.Y-1) && isEdge(s.bounds.Min.X-1, middle.Y) && isEdge(s.bounds.Max.X, middle.Y)
}

// isBar reports whether s runs across the whole window.
func (p *picture) isBar(s *surface) bool { return s.bounds.Dx() >= p.bounds.Dx()-1 }

// isBand reports whether s is a part of a list that a selected or striped row divides.
func (p *picture) isBand(s *surface) bool {
	x := s.bounds.Max.X - lineWidth
	return !p.isBar(s) && slices.ContainsFunc([]int{s.bounds.Min.Y - 1, s.bounds.Max.Y}, func(y int) bool {
		other := p.surfaceAt(image.Pt(x, y))
		return other != nil && other != s.parent && other.isBox() && len(other.phrases) > 0 &&
			abs(other.bounds.Min.X-s.bounds.Min.X) <= 1 && abs(other.bounds.Max.X-s.bounds.Max.X) <= 1
	})
}
