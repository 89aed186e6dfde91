package sight

import (
	"regexp"
	"strings"

	"github.com/runtask/runtask/platform"
)

// statement matches the text that no control has: a label, a sentence, or the keys beside an entry of a menu.
var statement = regexp.MustCompile(`([:：。，!,]|[^.]\.)$|^(?i:ctr[li]?|alt|shift|super) ?\+|^F\d\d?$`)

// character matches what is text although it is drawn as an icon is, and that no icon is misread as.
var character = regexp.MustCompile(`^[\d\p{Han}]+$`)

// bareItems returns an item for each phrase on a surface that is not itself a control.
func (p *picture) bareItems(s *surface) (items []Item) {
	for _, f := range s.phrases {
		item := Item{Role: platform.RoleButton, Bounds: f.bounds, Ink: f.bounds}
		switch {
		case f.isFleck():
			continue
		case f.isTick():
			item.Role = platform.RoleCheckbox
			if f.form == round {
				item.Role = platform.RoleRadio
			}
			if p.isChecked(f.bounds, f.ground) {
				item.State = platform.Checked
			}
		case f.isText():
			item.Role, item.Name = platform.RoleText, f.words()
			if !f.isSentence() || p.isBlue(f) {
				item.State = platform.Clickable
			}
		}
		items = append(items, item)
		for _, link := range f.links {
			items = append(items, Item{Role: platform.RoleText, Name: link.words(), State: platform.Clickable, Bounds: link.bounds, Ink: link.bounds})
		}
	}
	return items
}

// isText reports whether f is words and not an icon. A large drawing is easily read as one letter.
func (f *phrase) isText() bool {
	const tallestLetter = 13
	if !f.mayBeIcon() || character.MatchString(f.words()) {
		return true
	}
	return f.form == text && f.words() != "" && (f.bounds.Dy() <= tallestLetter || f.widest < f.bounds.Dx()-1 && len(f.words()) > 1)
}

// isSentence reports whether f says something, rather than names it.
func (f *phrase) isSentence() bool {
	const mostWords, longest = 5, 24 // the latter in heights of a letter
	return statement.MatchString(f.words()) || len(strings.Fields(f.words())) > mostWords || f.bounds.Dx() > longest*f.tallest
}

// isBlue reports whether f has the colour of a link. It sums the ink, since the edges of any letter may be tinted.
func (p *picture) isBlue(f *phrase) bool {
	const bluer = 50
	excess, pixels := 0, 0
	groundRed, _, groundBlue := f.ground.rgb()
	for y := f.bounds.Min.Y; y < f.bounds.Max.Y; y++ {
		for x := f.bounds.Min.X; x < f.bounds.Max.X; x++ {
			if p.isInk(x, y, f.ground) {
				red, _, blue := p.at(x, y).rgb()
				excess, pixels = excess+blue-red-max(0, groundBlue-groundRed), pixels+1
			}
		}
	}
	return excess > bluer*pixels
}
