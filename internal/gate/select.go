package gate

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// selectOption clicks an option that is in sight, asks the app for one that is
// not, and failing that opens the list and looks, as a person would.
func (g *Gate) selectOption(ctx context.Context, t *attempt) error {
	box, wanted := t.at.Element, g.Veil.Redact(g.fillIn(t, t.Action.Text)) // as the options are
	if box == nil {
		return g.openAndPick(ctx, t, wanted)
	}
	if box.State.Has(platform.Editable) && !box.IsDrawn() { // a dropdown may only look like a field
		return g.complete(ctx, t, wanted)
	}
	options, err := g.Workspace.Desktop.Options(ctx, box.Element)
	if err != nil {
		return err
	}
	matches := slices.DeleteFunc(slices.Clone(options), func(o platform.Element) bool { return !sameName(o.Name, wanted) })
	switch {
	case len(matches) == 0 && len(options) > 1 && box.Role == platform.RoleCombobox:
		return noOption(wanted, options)
	case len(matches) == 0: // some lists make their rows only as they show them
		return g.openAndPick(ctx, t, wanted)
	case len(matches) > 1 && box.Role != platform.RoleCombobox:
		return fault.New(fault.Ambiguous, "%d options are called %s", len(matches), excerpt.Quote(wanted, 80))
	}
	if shown := counterpart(&som.Element{Element: matches[0]}, t.before); shown != nil && shown.Visible() {
		return g.click(ctx, t, shown.Centre())
	}
	err = g.choose(ctx, t, matches[0])
	if err != nil && fault.CodeOf(err) != fault.Unsupported {
		return err
	}
	if err == nil && g.isChosen(ctx, t, wanted) {
		t.Seen = append(t.Seen, excerpt.Quote(wanted, 80)+" is selected")
		return nil
	}
	return g.openAndPick(ctx, t, wanted)
}

func (g *Gate) choose(ctx context.Context, t *attempt, option platform.Element) error {
	option.Parent = t.at.Element.Parent
	risks := g.risksOf(t, t.before, &som.Element{Element: option})
	return g.send(ctx, t, risks, func() error { return g.Workspace.Desktop.Choose(ctx, option) })
}

// mayHaveOptions allows buttons and plain elements, which is how many dropdowns are made.
func mayHaveOptions(e *som.Element) bool {
	switch e.Role {
	case platform.RoleCombobox, platform.RoleList, platform.RoleTable, platform.RoleMenu, platform.RoleMenuItem,
		platform.RoleButton, platform.RoleToggle, platform.RoleGroup, platform.RoleText:
		return true
	}
	return e.Role == platform.RoleTextbox && !e.State.Has(platform.Multiline)
}

func (g *Gate) isChosen(ctx context.Context, t *attempt, wanted string) bool {
	box := counterpart(t.at.Element, t.after)
	if box == nil {
		return true // choosing it replaced the page, and there is nothing left to open
	}
	if box.Role == platform.RoleCombobox {
		return sameName(box.Value, wanted)
	}
	options, _ := g.Workspace.Desktop.Options(ctx, box.Element)
	return slices.ContainsFunc(options, func(o platform.Element) bool { return sameName(o.Name, wanted) && o.State.Has(platform.Selected) })
}

// complete types into an autocomplete, and clicks the suggestion. A field that offers none keeps the text.
func (g *Gate) complete(ctx context.Context, t *attempt, wanted string) error {
	const (
		suggestionDelay = time.Second
		readingTime     = 500 * time.Millisecond // Chromium ignores a click on a suggestion that nobody could have read yet
	)
	if _, err := g.focus(ctx, t); err != nil {
		return err
	}
	if err := g.replaceText(ctx, t, g.fillIn(t, t.Action.Text)); err != nil {
		return err
	}
	if newOption(t, wanted) == nil {
		if err := g.await(ctx, t, suggestionDelay); err != nil {
			return err
		}
	}
	if option := newOption(t, wanted); option != nil {
		workspace.Await(ctx, nil, readingTime)
		return g.click(ctx, t, option.Centre())
	}
	t.Seen = append(t.Seen, "the text was typed, but no suggestion has exactly that name")
	return nil
}

// openAndPick opens a dropdown, and scrolls through it one way and then the other.
func (g *Gate) openAndPick(ctx context.Context, t *attempt, wanted string) error {
	const mostScrolls = 40
	isList := t.at.Element != nil && (t.at.Element.Role == platform.RoleList || t.at.Element.Role == platform.RoleTable)
	if _, isOpen := t.latest().Popup(); !isOpen && !isList {
		if err := g.click(ctx, t, t.at.Point); err != nil {
			return err
		}
	}
	list, isOpen := openedList(t)
	if !isOpen {
		list = t.at
	}
	over, notches := list.Point, notchesIn(t.latest(), list.Element)
	for _, direction := range []string{"down", "up"} {
		for range mostScrolls {
			if option := newOption(t, wanted); option != nil {
				return g.click(ctx, t, option.Centre())
			}
			was := t.latest()
			if !isOpen && !isList { // the wheel would turn the page, or the dropdown's own value
				break
			}
			if err := g.scroll(ctx, t, over, direction, notches); err != nil {
				return err
			}
			if slices.Equal(namesIn(was), namesIn(t.after)) {
				break
			}
		}
	}
	return noOption(wanted, nil)
}

// openedList returns an open list: a popup, or a part of a page that has come into sight and scrolls.
func openedList(t *attempt) (_ locate.Match, isOpen bool) {
	now := t.latest()
	if popup, isOpen := now.Popup(); isOpen {
		return locate.Match{Point: popup.Bounds.Min.Add(popup.Bounds.Max).Div(2)}, true
	}
	for _, list := range now.Where(func(e *som.Element) bool { return e.Visible() && e.IsArea() && e.State.Has(platform.Overflows) }) {
		if old := counterpart(list, t.before); list.URL == "" && (old == nil || !old.Visible()) {
			return locate.At(list), true
		}
	}
	return locate.Match{}, false
}

// newOption returns an option in sight that belongs to the target, or came into sight since it was opened.
func newOption(t *attempt, wanted string) *som.Element {
	now := t.latest()
	var box *som.Element
	if t.at.Element != nil {
		box = counterpart(t.at.Element, now)
	}
	for i := range now.Elements {
		e := &now.Elements[i]
		if !e.Visible() || e == box || !sameName(e.Name, wanted) || e.State.Has(platform.Editable) && e.Role == platform.RoleTextbox {
			continue
		}
		isBoxItself := box != nil && box.Role != platform.RoleList && box.Role != platform.RoleTable && e.Window == box.Window && e.Centre().In(box.Bounds)
		old := counterpart(e, t.before)
		if !isBoxItself && (now.WindowOf(e).Kind == platform.Popup || old == nil || !old.Visible() || box != nil && now.Inside(e, box)) {
			return e
		}
	}
	return nil
}

func namesIn(f *som.Frame) (names []string) {
	for i := range f.Elements {
		if f.Elements[i].Visible() {
			names = append(names, f.Elements[i].Name)
		}
	}
	return names
}

func sameName(a, b string) bool { return spelling.Key(a) == spelling.Key(b) }

func noOption(wanted string, options []platform.Element) error {
	const mostListed = 40
	failure := fault.New(fault.NotFound, "there is no option %s", excerpt.Quote(wanted, 80))
	var names []string
	for _, o := range options[:min(len(options), mostListed)] {
		names = append(names, excerpt.Quote(o.Name, 40))
	}
	if len(names) == 0 {
		return failure
	}
	return failure.WithEvidence("the options begin with " + strings.Join(names, ", "))
}
