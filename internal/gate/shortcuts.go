package gate

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// A shortcut is a chord that activates an irreversible control.
type shortcut struct {
	chord   platform.Chord
	control *som.Element
}

// boundTo returns the irreversible controls, in sight or in a closed menu, whose accelerator or mnemonic is a chord.
func (g *Gate) boundTo(ctx context.Context, f *som.Frame, focused *som.Element, chord platform.Chord) (bound []*som.Element) {
	key := strings.ToLower(string(chord.Key()))
	isLetter, isHeld := utf8.RuneCountInString(key) == 1, isCommand(chord) || chord.Holds("alt")
	isFunctionKey := !isLetter && key[0] == 'f'
	if focused != nil && focused.TakesText() && !isHeld && !isFunctionKey && !hasOpenMenu(f) {
		return nil // it goes into the text
	}
	for _, e := range f.Where(func(e *som.Element) bool { return e.Control }) {
		if _, irreversible := policy.Irreversible(f, e); !irreversible {
			continue
		}
		known := g.Workspace.Desktop.Shortcuts(ctx, e.Element)
		// In a menu, and in Qt's dialogs, a mnemonic needs no Alt. Where a toolkit names none, any letter of the label may be it.
		mayBeMnemonic := isLetter && !isCommand(chord) && (f.WindowOf(e).Kind == platform.Popup || f.Window.Owner != 0)
		fits := func(c platform.Chord) bool {
			return sameChord(c, chord) || mayBeMnemonic && !isCommand(c) && strings.EqualFold(string(c.Key()), key)
		}
		if slices.ContainsFunc(known, fits) || len(known) == 0 && mayBeMnemonic && strings.Contains(strings.ToLower(e.Name), key) {
			bound = append(bound, e)
		}
	}
	if isLetter && !isHeld {
		return bound // which is all that a closed menu's mnemonics are
	}
	for _, menu := range f.Where(func(e *som.Element) bool { return e.Role == platform.RoleMenu || e.Role == platform.RoleMenuItem }) {
		for _, s := range g.shortcutsIn(ctx, f, menu) {
			if sameChord(s.chord, chord) {
				bound = append(bound, s.control)
			}
		}
	}
	return bound
}

// shortcutsIn reads each menu once, since that takes longer than a step.
func (g *Gate) shortcutsIn(ctx context.Context, f *som.Frame, menu *som.Element) []shortcut {
	found, isKnown := g.inMenus[menu.Ref]
	if isKnown || f.WindowOf(menu).Kind == platform.Popup {
		return found
	}
	items, _ := g.Workspace.Desktop.Options(ctx, menu.Element) // only a stop is an error, and ends the action anyway
	for _, item := range items {
		control := &som.Element{Element: item}
		if _, irreversible := policy.Irreversible(f, control); irreversible {
			for _, chord := range g.Workspace.Desktop.Shortcuts(ctx, item) {
				found = append(found, shortcut{chord, control})
			}
		}
	}
	g.inMenus[menu.Ref] = found
	return found
}
