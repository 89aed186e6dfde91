package gate

import (
	"cmp"
	"context"
	"image"
	"net/url"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// risksOf returns the questions that stand before input that may activate these elements of a frame.
func (g *Gate) risksOf(t *attempt, f *som.Frame, activated ...*som.Element) (risks []policy.Question) {
	if t.Action.Origin == action.User { // a step that the user wrote is its own approval
		return nil
	}
	for _, e := range activated {
		control, irreversible := policy.Irreversible(f, e)
		if isAsked := t.mayReplace && control.Deed == policy.Replace; irreversible && !isAsked {
			q, needed := g.Policy.AboutControl(control)
			// A button and the text in it are one question.
			if needed && !slices.ContainsFunc(risks, func(other policy.Question) bool { return other.Grant == q.Grant }) {
				risks = append(risks, q)
			}
		}
	}
	return risks
}

// risksAt judges all that is under a point, and not only what was named: a click on a label presses the button around it.
func (g *Gate) risksAt(ctx context.Context, t *attempt, p image.Point) (_ []policy.Question, err error) {
	f := t.latest()
	w := platform.WindowAt(f.Shown, p)
	if err := forbidScriptAddress(f); err != nil {
		return nil, err
	}
	isBare := t.Action.Target.Point != nil || t.Action.Verb == action.Drag
	if isBare && w.Kind == platform.Normal && len(f.Shown)+len(f.Others) > 1 {
		// The frame has no elements of a dialog's owner, and only a part of those that are half covered.
		if f, err = g.Workspace.Observe(ctx, []platform.Window{w}, w); err != nil {
			return nil, err
		}
	}
	under := f.Where(func(e *som.Element) bool { return e.Window == w.ID && p.In(e.Bounds) })
	for _, e := range under {
		if err := policy.ForbidElement(f, e); err != nil {
			return nil, err
		}
	}
	// A target in a page's dialog is known to be uncovered, so what is outside that dialog lies behind it.
	if target := t.at.Element; slices.Contains(under, target) {
		for around := range f.Outwards(target) {
			if around.State.Has(platform.Dialog) {
				under = slices.DeleteFunc(under, func(e *som.Element) bool { return !f.Inside(e, around) })
			}
		}
	}
	return g.risksOf(t, f, under...), nil
}

func (g *Gate) risksOfKeys(ctx context.Context, t *attempt, chords []platform.Chord) ([]policy.Question, error) {
	f := t.latest()
	focused := keyboardHolder(f)
	if err := policy.ForbidElement(f, focused); err != nil {
		return nil, err
	}
	var activated []*som.Element
	for _, chord := range chords {
		var err error
		switch key := chord.Key(); {
		case hasOpenMenu(f) && (isEnter(key) || key == " "):
			activated, err = append(activated, f.Where(isHighlightedItem(f))...), forbidScriptAddress(f)
		case focused == nil && f.Lags && f.Gap != platform.TreeOff && f.Gap != platform.Hung && (isEnter(key) || key == " "):
			err = fault.New(fault.Unsupported, "the control that has the keyboard is out of sight; scroll to it first")
		case isEnter(key):
			activated, err = append(activated, g.pressedByEnter(ctx, f, focused, chord)...), forbidScriptAddress(f)
		case key == " " && focused != nil:
			activated = append(activated, focused)
		case g.removes(key) && focused != nil && holdsThings(focused):
			activated = append(activated, policy.DeleteKey(focused))
		}
		if err = cmp.Or(policy.ForbidChord(g.system(), chord), err); err != nil {
			return nil, err
		}
		activated = append(activated, g.boundTo(ctx, f, focused, chord)...)
	}
	return g.risksOf(t, f, activated...), nil
}

// keyboardHolder is [som.Frame.Focused], but also knows an element that is scrolled out of sight.
func keyboardHolder(f *som.Frame) *som.Element {
	holders := f.Where(func(e *som.Element) bool { return e.State.Has(platform.Focused) })
	if len(holders) > 0 && !holders[len(holders)-1].Visible() {
		return holders[len(holders)-1]
	}
	return f.Focused()
}

func isHighlightedItem(f *som.Frame) func(*som.Element) bool {
	return func(e *som.Element) bool {
		return f.WindowOf(e).Kind == platform.Popup && e.State.Has(platform.Selected|platform.Focused)
	}
}

// holdsThings reports whether Delete, with the keyboard on e, would remove a row or a file.
func holdsThings(e *som.Element) bool {
	roles := []platform.Role{platform.RoleItem, platform.RoleCell, platform.RoleRow, platform.RoleList, platform.RoleTable, platform.RoleImage, platform.RoleGroup}
	return slices.Contains(roles, e.Role) && !e.State.Has(platform.Editable)
}

// pressedByEnter returns all that Enter may set off.
func (g *Gate) pressedByEnter(ctx context.Context, f *som.Frame, focused *som.Element, chord platform.Chord) (pressed []*som.Element) {
	// A picture does not tell which field has the keyboard, nor which button Enter presses.
	if !focused.IsField() && f.HasDrawn() {
		pressed = f.Where(func(e *som.Element) bool {
			control, _ := policy.Irreversible(f, e)
			return e.IsDrawn() && e.IsButton() && e.Visible() && control.Deed.HandsOver()
		})
	}
	return append(pressed, g.toldOfEnter(ctx, f, focused, chord)...)
}

// toldOfEnter returns the control that has the keyboard, the button that Enter falls through to, and a Send beside a message box.
func (g *Gate) toldOfEnter(ctx context.Context, f *som.Frame, focused *som.Element, chord platform.Chord) (pressed []*som.Element) {
	if focused == nil {
		return g.defaultButtons(ctx, f, nil)
	}
	startsLine := focused.TakesText() && focused.State.Has(platform.Multiline) && !isCommand(chord)
	if !startsLine {
		pressed = g.defaultButtons(ctx, f, focused)
	}
	if len(pressed) > 0 || !focused.TakesText() || chord.Holds("shift") {
		return append(pressed, focused)
	}
	const reach, tallestMessageBox = 48, 60
	return f.Where(func(e *som.Element) bool {
		inRow := e.Bounds.Min.Y < focused.Bounds.Max.Y && focused.Bounds.Min.Y < e.Bounds.Max.Y
		isBeside := e.Bounds.Overlaps(focused.Bounds.Inset(-reach)) && (inRow || focused.Bounds.Dy() <= tallestMessageBox)
		if !e.Control || e.Role == platform.RoleLink || !isBeside && !isCommand(chord) {
			return false
		}
		control, _ := policy.Irreversible(f, e)
		return control.Deed == policy.Send || !startsLine && control.Deed.HandsOver()
	})
}

// defaultButtons returns what Enter may press, other than the control that has the keyboard.
func (g *Gate) defaultButtons(ctx context.Context, f *som.Frame, focused *som.Element) []*som.Element {
	page := f.PageOf(focused)
	defaults := f.Where(func(e *som.Element) bool { return e.State.Has(platform.Default) && f.PageOf(e) == page })
	isOnButton := focused != nil && (focused.IsButton() || focused.Role == platform.RoleLink)
	switch {
	case page != nil && isOnButton:
		return nil
	case page != nil:
		if button, found := g.Workspace.Desktop.Submitter(ctx, focused.Element); found {
			button.Parent = focused.Parent
			return []*som.Element{{Element: button}}
		}
		// What is left is a button that stands outside the form that it submits.
		return slices.DeleteFunc(defaults, func(e *som.Element) bool {
			_, isInAForm := g.Workspace.Desktop.Submitter(ctx, e.Element)
			return isInAForm
		})
	case len(defaults) == 0 && f.Window.Owner != 0 && !isOnButton: // GTK 4 does not say which is the default
		return f.Where(func(e *som.Element) bool { return e.IsButton() && e.Visible() })
	}
	return defaults
}

// forbidScriptAddress looks at a browser's address bar before anything that could open what has been typed there.
func forbidScriptAddress(f *som.Frame) error {
	for _, bar := range f.Where(func(e *som.Element) bool { return f.Lags && e.TakesText() && f.PageOf(e) == nil }) {
		if isOpenAlready := len(f.Where(func(e *som.Element) bool { return e.URL != "" && sameAddress(e.URL, bar.Value) })) > 0; !isOpenAlready {
			if err := policy.ForbidAddress(bar.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func sameAddress(a, b string) bool {
	unescaped := func(address string) string {
		plain, _ := url.PathUnescape(address)
		return cmp.Or(plain, address)
	}
	return unescaped(a) == unescaped(b)
}
