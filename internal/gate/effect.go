package gate

import (
	"hash/maphash"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// longestQuote bounds what is quoted from the screen, in characters.
const longestQuote = 80

// judge sets the effect of an attempt that ended with err.
func (g *Gate) judge(t *attempt, err error) {
	t.Before, t.After = g.fingerprint(t.before), g.fingerprint(t.latest())
	switch {
	case !t.sent && err != nil:
		t.Effect = action.NotSent
	case !t.sent:
		t.Effect = action.Unchanged
	case t.after == nil:
		t.Effect = action.Unknown
	default:
		g.compare(t)
	}
	if t.sent && t.guarded != nil {
		t.Seen = append(t.Seen, "its guard held")
	}
	t.noteDivergence(err)
}

func (g *Gate) compare(t *attempt) {
	isHung := t.after.Gap == platform.Hung
	told := windowChanges(t.before, t.after)
	if !isHung {
		told = append(told, elementChanges(t.before, t.after)...)
	}
	changed := len(told) > 0 || !isHung && !t.before.SameTree(t.after)
	if !changed {
		told = g.comparePixels(t)
		changed = len(told) > 0
	}
	switch t.Seen = append(told, t.Seen...); {
	case changed:
		t.Effect = action.Changed
	case isHung || t.broken:
		t.Effect = action.Unknown
	default:
		t.Effect = action.Unchanged
	}
}

// comparePixels tells of a change that shows in the picture alone, and makes it part of the screen's fingerprint.
func (g *Gate) comparePixels(t *attempt) []string {
	aimedAt := t.at.Element
	if t.Action.Target.IsZero() && t.before != nil { // Space lights the button that has the keyboard
		aimedAt = t.before.Focused()
	}
	where := redrawn(t.before, t.after, aimedAt)
	if where == "" {
		return nil
	}
	// A window that never came to rest has an animation, which would make each of its screens a new one.
	if isAnimated := t.Settling > workspace.MaxSettle*3/4 && len(t.after.Marks) > 0; !isAnimated {
		t.After ^= maphash.Bytes(g.seed, t.after.Pixels.Pix)
	}
	return []string{"only the picture changed, " + where}
}

func (g *Gate) fingerprint(f *som.Frame) uint64 {
	if f == nil || f.Window.ID == 0 {
		return 0
	}
	return f.Fingerprint(g.seed)
}

func windowChanges(before, after *som.Frame) []string {
	title := excerpt.Quote(after.Window.Title, longestQuote)
	_, hadPopup := before.Popup()
	_, hasPopup := after.Popup()
	switch {
	case after.Window.ID == 0 && before.Window.ID != 0:
		return []string{"the window closed"}
	case after.Window.ID != before.Window.ID && hasNewDialog(before, after):
		return []string{"dialog " + title + " opened"}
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

// elementChanges tells of the first few values and ticks that differ, and of the first few new texts.
func elementChanges(before, after *som.Frame) (told []string) {
	var texts []string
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
		if was := old[e.Ref]; was != nil && (e.Control || was.Control) && (!e.IsDrawn() || e.Role != platform.RoleText) {
			told = append(told, controlChanges(was, e)...)
		} else if e.Role == platform.RoleText && e.Name != "" && !wasThere(e) {
			texts = append(texts, e.Name)
		}
	}
	told = append(firstFew(told), newTexts(texts)...)
	if now := after.Focused(); len(told) == 0 && now != nil && (!now.IsButton() || !before.SameTree(after)) && (before.Focused() == nil || before.Focused().Ref != now.Ref) {
		if now.Name == "" && now.Value != "" { // such as a paragraph of a document
			return []string{"the focus is on " + now.String() + " = " + excerpt.Quote(now.Value, longestQuote/2)}
		}
		return []string{"the focus is on " + now.String()}
	}
	return told
}

func firstFew(changes []string) []string {
	const most = 4
	if len(changes) > most {
		return append(changes[:most], "and more")
	}
	return changes
}

// newTexts puts words before bare figures, so that a confirmation is not crowded out by totals.
func newTexts(texts []string) []string {
	var words, figures []string
	for _, text := range texts {
		switch quoted := excerpt.Quote(text, longestQuote); {
		case slices.Contains(words, quoted) || slices.Contains(figures, quoted):
		case strings.ContainsFunc(text, unicode.IsLetter):
			words = append(words, quoted)
		case strings.ContainsFunc(text, unicode.IsDigit):
			figures = append(figures, quoted)
		}
	}
	if len(words)+len(figures) == 0 {
		return nil
	}
	return []string{"new text shows: " + strings.Join(firstFew(append(words, figures...)), ", ")}
}

func controlChanges(was, e *som.Element) []string {
	switch {
	case e.Name == "" && was.ID != e.ID: // an icon's class tells its state
		return []string{was.String() + " now has id " + excerpt.Quote(e.ID, longestQuote)}
	case was.Value != e.Value && len(e.Value) > longestQuote:
		return []string{e.String() + " " + describeEdit([]rune(was.Value), []rune(e.Value))}
	case was.Value != e.Value:
		return []string{e.String() + " = " + excerpt.Quote(e.Value, longestQuote)}
	case e.Role == platform.RoleTextbox && e.State.Has(platform.Focused) && was.State.Has(platform.Focused) && was.Status() != e.Status():
		return []string{"the caret or the selection moved"}
	case e.Role != platform.RoleTextbox && (e.State &^ was.State).Has(platform.Selected):
		return []string{e.String() + " is selected"}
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

// OnlyTookFocus reports whether a click has done nothing but take the keyboard from a field to its button.
func (o Outcome) OnlyTookFocus() bool {
	const margin, tolerated = 6, 40
	was, now, button := o.From, o.Left, o.Element
	if o.Action.Verb != action.Click || button == nil || !button.IsButton() || now == nil || was.Focused() == nil || !slices.Equal(layout(was), layout(now)) {
		return false
	}
	isSame := slices.EqualFunc(was.Elements, now.Elements, func(a, b som.Element) bool {
		return a.Name == b.Name && a.Value == b.Value && a.Bounds == b.Bounds && (a.State^b.State)&^(platform.Focused|platform.Default) == 0
	})
	if !isSame {
		return false
	}
	everywhere, _ := was.PixelsDiffering(now, was.Window.Bounds, button.Bounds.Inset(-margin))
	inField, _ := was.PixelsDiffering(now, was.Focused().Bounds.Inset(-margin), button.Bounds.Inset(-margin))
	return everywhere-inField <= tolerated
}

// redrawn says where more has changed than a caret and the look of the button under the pointer, or returns "".
func redrawn(before, after *som.Frame, aimedAt *som.Element) string {
	const caret = 40
	if before.Pixels == nil || after.Pixels == nil {
		return ""
	}
	whole := after.Pixels.Rect
	var highlight image.Rectangle
	if aimedAt != nil && aimedAt.IsButton() {
		highlight = aimedAt.Bounds.Inset(-2)
	}
	switch count, box := before.PixelsDiffering(after, whole, highlight); {
	case before.Pixels.Rect != whole:
		return "in its place or size"
	case count <= caret:
		return ""
	case 2*box.Dx()*box.Dy() > whole.Dx()*whole.Dy():
		return "over most of the window"
	default:
		middle := box.Min.Add(box.Max).Div(2).Sub(whole.Min)
		row, column := []string{"top", "middle", "bottom"}[3*middle.Y/whole.Dy()], []string{" left", "", " right"}[3*middle.X/whole.Dx()]
		return "at the " + row + column
	}
}
