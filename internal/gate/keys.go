package gate

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

func (g *Gate) press(ctx context.Context, t *attempt, keys string) error {
	chord, err := platform.ParseChord(keys)
	if err != nil {
		return err
	}
	lower := strings.ToLower(keys)
	if g.system() != platform.MacOS && (strings.Contains(lower, "cmd") || strings.Contains(lower, "command")) { // a slip, and no attempt on the Super key
		return fault.New(fault.Unsupported, "this desktop has no Command key; its shortcuts use ctrl")
	}
	return g.pressChord(ctx, t, chord)
}

func (g *Gate) pressChord(ctx context.Context, t *attempt, chord platform.Chord) error {
	return g.sendKeys(ctx, t, []platform.Chord{chord}, func(w platform.Window) error { return g.Workspace.Desktop.Press(ctx, w, chord) })
}

// focus clicks a target that does not have the keyboard, and reports whether it had to.
func (g *Gate) focus(ctx context.Context, t *attempt) (clicked bool, err error) {
	if t.Action.Target.IsZero() || t.at.Element != nil && t.at.Element == t.before.Focused() {
		return false, nil
	}
	at := t.at.Point
	if e := t.at.Element; e != nil && e.Role == platform.RoleSpinner {
		at.X = e.Bounds.Min.X + e.Bounds.Dx()/8 // its middle may be its minus button
	}
	return true, g.click(ctx, t, at)
}

func (g *Gate) typeInto(ctx context.Context, t *attempt) error {
	clicked, err := g.focus(ctx, t)
	if err != nil {
		return err
	}
	field := t.latest().Focused()
	if t.at.Element.IsDrawn() {
		field = t.at.Element
	}
	// Our click left the caret wherever the middle of the field is.
	if clicked && t.at.Element != nil && field != nil && field.Role == platform.RoleTextbox && !isAtEnd(field) && !field.State.Has(platform.Selected) {
		_, end := g.edgesOf(field)
		if err := g.press(ctx, t, end); err != nil {
			return err
		}
	}
	return g.typeText(ctx, t, g.fillIn(t, t.Action.Text))
}

func isAtEnd(field *som.Element) bool {
	return field.Caret == utf8.RuneCountInString(field.Value) || field.IsDrawn() && field.Value == ""
}

func (g *Gate) setValue(ctx context.Context, t *attempt) error {
	e, text := t.at.Element, g.fillIn(t, t.Action.Text)
	switch {
	case e != nil && e.Role == platform.RoleCombobox && !e.State.Has(platform.Editable):
		return g.selectOption(ctx, t)
	case e.IsDrawn():
		return g.replaceDrawn(ctx, t, text)
	}
	// A field gets the keyboard even if it is then set directly, so that Enter can follow.
	typable := e == nil || e.TakesText()
	if typable {
		if _, err := g.focus(ctx, t); err != nil {
			return err
		}
	}
	if focused := t.latest().Focused(); typable && focused != nil && focused.Role == platform.RoleCell {
		return g.replaceCell(ctx, t, text)
	}
	if e == nil {
		return g.replaceText(ctx, t, text)
	}
	err := g.setDirectly(ctx, t, e, text)
	if fault.CodeOf(err) == fault.Unsupported && typable {
		return g.replaceText(ctx, t, text)
	}
	return err
}

func (g *Gate) setDirectly(ctx context.Context, t *attempt, e *som.Element, text string) error {
	if err := policy.ForbidElement(t.before, e); err != nil {
		return err
	}
	shown := g.Veil.Redact(text)
	err := g.send(ctx, t, nil, func() error {
		if shown != text {
			g.expectSecret(e, t.before.WindowOf(e))
		}
		return g.Workspace.Desktop.SetValue(ctx, e.Element, text)
	})
	if err != nil || e.Role != platform.RoleTextbox {
		return err
	}
	replaced := *e
	replaced.State |= platform.Selected
	return g.readBack(ctx, t, &replaced, shown)
}

func (g *Gate) replaceText(ctx context.Context, t *attempt, text string) error {
	field := t.latest().Focused()
	if field != nil && !field.TakesText() { // Ctrl+A would select a whole page or list
		return fault.New(fault.Unsupported, "the keyboard is on %s, which takes no text", field)
	}
	if field == nil || field.Value != "" || field.Role != platform.RoleTextbox {
		if err := g.press(ctx, t, g.usual("a")); err != nil {
			return err
		}
	}
	if text == "" {
		return g.press(ctx, t, "backspace")
	}
	return g.typeText(ctx, t, text)
}

// selectBlindly selects from the end to the start, since Ctrl+A only moves the caret in Tk and Motif. It does not look in between, since the first key shows nothing.
func (g *Gate) selectBlindly(ctx context.Context, t *attempt, field *som.Element) error {
	start, end := g.edgesOf(field)
	toEnd, _ := platform.ParseChord(end)
	toStart, _ := platform.ParseChord("shift+" + start)
	return g.sendKeys(ctx, t, []platform.Chord{toEnd, toStart}, func(w platform.Window) error {
		if err := g.Workspace.Desktop.Press(ctx, w, toEnd); err != nil {
			return err
		}
		return g.Workspace.Desktop.Press(ctx, w, toStart)
	})
}

// replaceDrawn selects even where the field looks empty, which may be a misreading.
func (g *Gate) replaceDrawn(ctx context.Context, t *attempt, text string) error {
	field := t.at.Element
	if !field.TakesText() {
		return fault.New(fault.Unsupported, "%s does not look like a field; click it and type, if it is one", field)
	}
	if _, err := g.focus(ctx, t); err != nil {
		return err
	}
	if err := g.selectBlindly(ctx, t, field); err != nil {
		return err
	}
	if text == "" {
		return g.press(ctx, t, "backspace")
	}
	return g.typeText(ctx, t, text)
}

func (g *Gate) replaceCell(ctx context.Context, t *attempt, text string) error {
	cell, text := t.latest().Focused(), strings.TrimSuffix(text, "\n")
	// Delete empties the cell, or after typing, drops what the sheet would complete the text with.
	var err error
	if text != "" {
		err = g.typeText(ctx, t, text)
	}
	for _, key := range []string{"delete", "enter"} {
		if err == nil {
			err = g.press(ctx, t, key)
		}
	}
	if now := counterpart(cell, t.latest()); err == nil && now != nil && now.Value != g.Veil.Redact(text) && !strings.HasPrefix(text, "=") {
		t.Seen = append(t.Seen, "the cell does not show the text as it was typed")
	}
	return err
}
