package recipe

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/platform"
)

var (
	errOtherContent = errors.New("the window shows other content than the step was chosen for")
	// ErrModelStep is wrapped by the error for a step that was never the recipe's to take.
	ErrModelStep = errors.New("it is the model's")
)

// A Cue is a step with its values put in.
type Cue struct {
	Step
	// Number counts the recipe's steps from 1, and Row the rows of a for_each.
	Number, Row int
	// HasLineBreak is set if one has come in with a value, and is not meant as Enter.
	HasLineBreak bool

	cells map[string]string
}

func (c Cue) String() string {
	if c.Row > 0 {
		return fmt.Sprintf("step %d, row %d (%s)", c.Number, c.Row, c.Step)
	}
	return fmt.Sprintf("step %d (%s)", c.Number, c.Step)
}

// Ready returns nil if the step may be sent to a frame.
func (c Cue) Ready(f *som.Frame) error {
	if c.Place != (Place{}) && !c.Place.isInFront(f) {
		return fault.New(fault.StaleSnapshot, "it is meant for {%s}", plain(c.Place.fact().String())).WithEvidence(describeFront(f)...)
	}
	if err := firstUnmet(c.Before, f, nil); err != nil || c.Target.IsZero() {
		return err
	}
	_, e, err := c.find(f, c.Target)
	if err != nil || e == nil {
		return err
	}
	if e.State.Has(platform.Disabled) && c.Verb.Acts() && c.Verb != action.Hover && c.Verb != action.Scroll {
		return fault.New(fault.StaleSnapshot, "%s is disabled", e)
	}
	// A click would turn it off. On a keypad it is still lit from the last one.
	if c.Verb == action.Click && e.State.Has(platform.Checked) && e.Role != platform.RoleRadio && !slices.Contains(c.Before, Fact{Kind: checked, Target: c.Target}) {
		return fault.New(fault.StaleSnapshot, "%s is checked already", e)
	}
	return nil
}

// Find is the [locate.Finder] for the targets of [Step.Order].
func (c Cue) Find(_ context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
	wanted := c.To
	if t == c.Order().Target {
		wanted = c.Target
	}
	match, _, err := c.find(f, wanted)
	return match, err
}

// find goes by words first, and by a picture only if nothing has them. It also returns what is there, if that is known.
func (c Cue) find(f *som.Frame, t action.Target) (locate.Match, *som.Element, error) {
	if c.isByPicture() {
		return c.findByPicture(f, nil)
	}
	e, err := c.findByWords(f, t)
	switch {
	case err == nil:
		return locate.At(e), e, nil
	case c.Picture != nil && fault.CodeOf(err) == fault.NotFound:
		return c.findByPicture(f, err)
	}
	return locate.Match{}, nil, err
}

func (c Cue) findByWords(f *som.Frame, t action.Target) (*som.Element, error) {
	follows := ""
	if t == c.Target {
		follows = c.Follows
	}
	described := rewrittenTarget(t, plain).String()
	if follows != "" {
		described += " after " + excerpt.Quote(plain(follows), 40)
	}
	switch found := candidates(f, t, follows); len(found) {
	case 0:
		return nil, fault.New(fault.NotFound, "nothing in the window matches %s", described).WithEvidence(namesOfRole(f, t.Role)...)
	case 1:
		return found[0], nil
	default:
		return nil, fault.New(fault.Ambiguous, "%d elements match %s", len(found), described)
	}
}

func namesOfRole(f *som.Frame, role string) []string {
	var names []string
	for _, e := range f.Where(func(e *som.Element) bool { return string(e.Role) == role && e.Visible() && e.Name != "" }) {
		name := excerpt.Quote(e.Name, 40)
		if group := groupOf(f, e); group != "" {
			name += " in " + excerpt.Quote(group, 40)
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return nil
	}
	return []string{"of that role it has " + excerpt.Cut(strings.Join(slices.Compact(names), ", "), 300)}
}

// isDone is true only of a step that sets its own target. That a window says Sent does not mean that this message was.
func (c Cue) isDone(f *som.Frame) bool {
	setsTarget := slices.ContainsFunc(c.After, func(fact Fact) bool {
		return fact.Target == c.Target && fact.Kind.isOfElement() && (fact.Kind == value) == (c.Verb != action.Click) && !hasWildcard(fact.Text)
	})
	if setsTarget && c.Verb != action.Click && slices.ContainsFunc(candidates(f, c.Target, c.Follows), (*som.Element).IsDrawn) {
		return false // a picture shows only a part of a text, and that may be misread
	}
	return setsTarget && !strings.ContainsAny(c.Text, "\n\t") && c.Place.isInFront(f) && allHold(c.After, f, nil)
}

// closesDialog is true of a step that does nothing in a dialog but answer it.
func (s Step) closesDialog() bool {
	return s.Place.IsDialog && s.leavesWindow() && (s.Verb == action.Click || s.Verb == action.Press)
}

// onlyLeads is true of a step that shows nothing but the way to the next, and takes no value along.
func (s Step) onlyLeads() bool {
	opens := slices.ContainsFunc(s.After, func(fact Fact) bool { return fact.Kind == dialog || fact == Fact{Kind: menu, Text: "open"} })
	isPlain := s.Text == "" && !holdsKeys(s.Action) && s.Target.Near == "" && !isRowItself(s.Target.Role) && len(only(s.Before, func(fact Fact) bool { return fact.Kind != focused })) == 0
	return s.Verb == action.Scroll || s.Verb == action.Hover || opens && isPlain && !s.Place.IsDialog && !slices.ContainsFunc(s.After, Fact.isResult)
}

var placeholder = regexp.MustCompile(`\{\{\w+\}\}`)

// filled puts the values in. Text from a screen must not ask for a secret.
func (c Cue) filled(given, read map[string]string) (Cue, error) {
	inputs := c.Text + c.Path + c.App + c.Window
	for _, data := range []map[string]string{c.cells, read} {
		for _, name := range namesIn(inputs) {
			if placeholder.MatchString(data[name]) {
				return c, fault.New(fault.Unsupported, "%s holds the name of a secret, and was read from a screen", excerpt.Quote(name, 40))
			}
		}
	}
	lines := strings.Count(c.Text, "\n")
	c.Step = c.bound(c.cells).bound(given).bound(read)
	c.HasLineBreak = c.HasLineBreak || strings.Count(c.Text, "\n") > lines
	if missing := namesIn(c.Text + c.Path + c.App + c.Window + c.Target.Name + c.Target.Near); len(missing) > 0 {
		return c, fault.New(fault.Unsupported, "there is no value %s", excerpt.Quote(missing[0], 40))
	}
	return c, nil
}

// keys returns a click for each character of a spelled step. What it expects comes with the last.
func (c Cue) keys() (keys []Cue) {
	for _, character := range plain(c.Target.Name) {
		key := c
		key.Spell, key.Target.Name, key.Before, key.After = false, escape(string(character)), nil, []Fact{changedValues}
		keys = append(keys, key)
	}
	if len(keys) > 0 {
		keys[0].Before, keys[len(keys)-1].After = c.Before, c.After
	}
	return keys
}
