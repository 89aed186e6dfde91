package sight

import (
	"regexp"
	"strings"

	"github.com/runtask/runtask/platform"
)

// statement matches the text that no control has: a label, a sentence, or the keys beside an entry of a menu.
var statement = regexp.MustCompile(`([:：。，!,]|[^.]\.)$|^((Ctrl|Alt|Shift|Super) ?\+.*|F\d\d?)$`)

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
		case f.form == text && (!f.mayBeIcon() || f.words() != ""):
			item.Role, item.Name = platform.RoleText, f.words()
			if !f.isSentence() || p.isLink(f) {
				item.State = platform.Clickable
			}
		}
		items = append(items, item)
	}
	return items
}

// isSentence reports whether f says something, rather than names it.
func (f *phrase) isSentence() bool {
	const mostWords, longest = 5, 24 // the latter in heights of a letter
	return statement.MatchString(f.words()) || len(strings.Fields(f.words())) > mostWords || f.bounds.Dx() > longest*f.tallest
}

// isLink reports whether f is blue, on a ground that is not.
func (p *picture) isLink(f *phrase) bool {
	const bluer = 60
	ink := p.strongest(f)
	r, _, b := ink.rgb()
	return b > r+bluer && !f.ground.isVivid()
}
