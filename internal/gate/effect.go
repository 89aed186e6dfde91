package gate

import (
	"image"
	"slices"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// longestQuote bounds what is quoted from the screen, in characters.
const longestQuote = 80

// judge sets the effect of an attempt that got past its intent, and ended with err.
func (t *attempt) judge(err error) {
	switch {
	case !t.sent && err != nil:
		t.Effect = NotSent
	case !t.sent:
		t.Effect = None
	case t.after == nil || t.after.Gap == platform.Hung:
		t.Effect = Unknown
	default:
		told := slices.Concat(windowChanges(t.before, t.after), elementChanges(t.before, t.after))
		t.Seen, t.Effect = append(told, t.Seen...), None
		if len(told) > 0 || !t.before.SameTree(t.after) || t.repainted() {
			t.Effect = Changed
		} else if err != nil {
			t.Effect = Unknown
		}
	}
}

func windowChanges(before, after *som.Frame) []string {
	title := excerpt.Quote(after.Window.Title, longestQuote)
	_, hadPopup := popupOf(before)
	_, hasPopup := popupOf(after)
	switch {
	case after.Window.ID == 0 && before.Window.ID != 0:
		return []string{"the window closed"}
	case after.Window.ID != before.Window.ID:
		return []string{"window " + title + " is in front"}
	case after.Window.Title != before.Window.Title:
		return []string{"the title is " + title}
	case hasPopup && !hadPopup:
		return []string{"a menu or list opened"}
	case hadPopup && !hasPopup:
		return []string{"the menu or list closed"}
	}
	return nil
}

// elementChanges tells of the first few values, ticks and texts that differ.
func elementChanges(before, after *som.Frame) (told []string) {
	const most = 4
	if before.Window.ID != after.Window.ID {
		return nil
	}
	old := map[string]*som.Element{}
	for i := range before.Elements {
		old[before.Elements[i].Ref] = &before.Elements[i]
	}
	wasThere := func(e *som.Element) bool { // a browser makes a new element for each new text
		return slices.ContainsFunc(before.Elements, func(was som.Element) bool { return was.Name == e.Name && (was.Ref == e.Ref || was.Bounds == e.Bounds) })
	}
	for i := range after.Elements {
		e := &after.Elements[i]
		if !e.Visible() || after.WindowOf(e).Kind != platform.Normal {
			continue
		}
		if was := old[e.Ref]; was != nil && (e.Control || was.Control) {
			told = append(told, controlChanges(was, e)...)
		} else if e.Role == platform.RoleText && e.Name != "" && !wasThere(e) {
			told = append(told, "text "+excerpt.Quote(e.Name, longestQuote)+" shows")
		}
	}
	if len(told) > most {
		return append(told[:most], "and more")
	}
	if now := after.Focused(); len(told) == 0 && now != nil && !isButton(now) && (before.Focused() == nil || before.Focused().Ref != now.Ref) {
		return []string{"the focus is on " + now.String()}
	}
	return told
}

func controlChanges(was, e *som.Element) []string {
	switch {
	case was.Value != e.Value && len(e.Value) > longestQuote:
		return []string{e.String() + " " + describeEdit([]rune(was.Value), []rune(e.Value))}
	case was.Value != e.Value:
		return []string{e.String() + " = " + excerpt.Quote(e.Value, longestQuote)}
	case !(was.State ^ e.State).Has(platform.Checked):
		return nil
	case e.State.Has(platform.Checked):
		return []string{e.String() + " is checked"}
	}
	return []string{e.String() + " is unchecked"}
}

// describeEdit quotes only the part of a long text that differs.
func describeEdit(was, now []rune) string {
	for len(was) > 0 && len(now) > 0 && was[0] == now[0] {
		was, now = was[1:], now[1:]
	}
	for len(was) > 0 && len(now) > 0 && was[len(was)-1] == now[len(now)-1] {
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	if len(was) == 0 {
		return "gained " + excerpt.Quote(string(now), longestQuote)
	}
	return "has " + excerpt.Quote(string(now), longestQuote) + " in place of " + excerpt.Quote(string(was), longestQuote)
}

func isButton(e *som.Element) bool {
	return e.Role == platform.RoleButton || e.Role == platform.RoleToggle
}

// repainted reports whether more changed than a caret, and the look of the button under the pointer.
func (t *attempt) repainted() bool {
	const caret = 40
	before, after := t.before.Pixels, t.after.Pixels
	if before == nil || after == nil || before.Rect != after.Rect {
		return before != after
	}
	var highlight image.Rectangle
	if e := t.at.Element; e != nil && isButton(e) {
		highlight = e.Bounds.Inset(-2)
	}
	return t.before.PixelsDiffering(t.after, before.Rect, highlight) > caret
}
