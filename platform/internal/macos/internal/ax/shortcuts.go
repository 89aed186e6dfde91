package ax

import (
	"context"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/keys"
)

// keyOfCharacter has the characters that stand for keys in a menu.
var keyOfCharacter = map[string]platform.Key{
	"\b": "backspace", "\x7f": "backspace", "\uf728": "delete", "\r": "enter", "\x03": "enter", "\t": "tab", "\x1b": "escape",
}

// Shortcuts implements [platform.Accessibility].
func (c *Client) Shortcuts(ctx context.Context, e platform.Element) (chords []platform.Chord) {
	q := c.query(ctx)
	defer q.Close()
	values := c.refs.lookUp(q, e.Ref).getAll("AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers", "AXKeyShortcutsValue")
	for written := range strings.FieldsSeq(values["AXKeyShortcutsValue"].Text()) { // a page's own, as in "Meta+D Delete"
		if chord, err := platform.ParseChord(written); err == nil {
			chords = append(chords, chord)
		}
	}
	character := values["AXMenuItemCmdChar"].Text()
	key := keyOfCharacter[character]
	if code, ok := values["AXMenuItemCmdVirtualKey"].Number(); ok && key == "" {
		key = keys.Name(int(code))
	}
	if key == "" {
		key = platform.Key(strings.ToLower(character))
	}
	if key != "" {
		chords = append(chords, append(heldFor(values["AXMenuItemCmdModifiers"].Int()), key))
	}
	return chords
}

// heldFor reads AXMenuItemModifiers, in which Command goes without saying.
func heldFor(mask int) (held platform.Chord) {
	const noCommand = 1 << 3
	if mask&noCommand == 0 {
		held = append(held, "super")
	}
	for bit, modifier := range []platform.Key{"shift", "alt", "ctrl"} {
		if mask&(1<<bit) != 0 {
			held = append(held, modifier)
		}
	}
	return held
}
