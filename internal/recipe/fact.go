package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// A Fact is one thing that a frame is expected to show.
type Fact struct {
	Kind   Kind
	Target action.Target
	Text   string
}

// A Kind is a kind of fact.
type Kind string

const (
	window Kind = "window" // its title
	dialog Kind = "dialog"
	menu   Kind = "menu" // "open" or "closed"
	label  Kind = "text"
	row    Kind = "row" // a text in a list or table
	// changed says that the window's "text" is not as before the step, or only its "values": figures, fields and rows.
	changed Kind = "changed"
	// sameText and sameRows have digests of what a step may have been chosen for.
	sameText Kind = "same_text"
	sameRows Kind = "same_rows"

	value     Kind = "value"
	checked   Kind = "checked"
	unchecked Kind = "unchecked"
	selected  Kind = "selected"
	focused   Kind = "focused"
)

var kinds = []Kind{window, dialog, menu, label, row, changed, sameText, sameRows, value, checked, unchecked, selected, focused}

func (k Kind) isOfElement() bool { return slices.Index(kinds, k) >= slices.Index(kinds, value) }

// isFixed is true where a fact's text is no template.
func (k Kind) isFixed() bool { return k == menu || k == changed || k == sameText || k == sameRows }

// isOnTheWay is true of a fact that says where the run is, and not what it has done.
func (fact Fact) isOnTheWay() bool {
	return fact.Kind == window || fact.Kind == dialog || fact.Kind == menu
}

// isResult is true of a fact that says what a step has done.
func (fact Fact) isResult() bool { return !fact.isOnTheWay() && fact.Kind != changed }

// String is the fact as a recipe has it, without its braces.
func (fact Fact) String() string {
	switch {
	case fact.Kind == value:
		return fmt.Sprintf("%s: %s, is: %s", fact.Kind, fact.Target, quote(fact.Text))
	case fact.Kind.isOfElement():
		return fmt.Sprintf("%s: %s", fact.Kind, fact.Target)
	}
	return fmt.Sprintf("%s: %s", fact.Kind, quote(fact.Text))
}

// holds judges a fact. Was is the frame from before its step, or nil.
func (fact Fact) holds(f, was *som.Frame) bool {
	switch fact.Kind {
	case window, dialog:
		return (f.Window.Owner != 0) == (fact.Kind == dialog) && (f.Window.ID != 0 || fact.Text == "") && named(fact.Text)(strings.Trim(f.Window.Title, "*"))
	case menu:
		return hasPopup(f) == (fact.Text == "open")
	case label:
		return slices.ContainsFunc(labels(f), shownAs(f, fact.Text))
	case row:
		return slices.ContainsFunc(rowTexts(f), shownAs(f, fact.Text))
	case changed:
		return hasChanged(f, was) && f.Window.ID == was.Window.ID && (fact == changedText || !hasNewWording(f, was))
	case sameText, sameRows:
		return fact.Kind.digestOf(f) == fact.Text
	}
	found := candidates(f, fact.Target, "")
	return len(found) == 1 && fact.holdsOf(f, found[0])
}

// shownAs is [named] that allows for how a picture is misread.
func shownAs(f *som.Frame, pattern string) func(text string) bool {
	isNamed := named(pattern)
	if !f.HasDrawn() {
		return isNamed
	}
	looksSo := matcher(pattern, spelling.Skeleton)
	return func(text string) bool { return isNamed(text) || looksSo(text) }
}

var (
	changedText   = Fact{Kind: changed, Text: "text"}
	changedValues = Fact{Kind: changed, Text: "values"}
)

func hasChanged(f, was *som.Frame) bool {
	return was != nil && f.Gap != platform.Hung && (f.Window.Title != was.Window.Title || !slices.Equal(allTexts(f), allTexts(was)))
}

// hasNewWording reports whether a label says something new, apart from its figures.
func hasNewWording(f, was *som.Frame) bool {
	old := labels(was)
	return slices.ContainsFunc(labels(f), func(text string) bool { return isNewWording(text, old) })
}

func isNewWording(text string, old []string) bool {
	return hasLetters(text) && !slices.Contains(old, text) && !slices.ContainsFunc(old, named(withoutNumbers(escape(text))))
}

// isNews reports whether a fact that holds does so anew, and not by what was left from before its step.
func (fact Fact) isNews(f, was *som.Frame) bool {
	texts := map[Kind]func(*som.Frame) []string{label: labels, row: rowTexts}[fact.Kind]
	if texts == nil {
		return fact.Kind == changed || !fact.holds(was, nil)
	}
	fits := shownAs(f, fact.Text)
	fitting := func(f *som.Frame) []string {
		return slices.DeleteFunc(texts(f), func(text string) bool { return !fits(text) })
	}
	return !slices.Equal(fitting(f), fitting(was))
}

func (fact Fact) holdsOf(f *som.Frame, e *som.Element) bool {
	switch fact.Kind {
	case value:
		if e.Role == platform.RoleCombobox { // options are chosen in any case
			return named(fact.Text)(e.Value)
		}
		return matcher(fact.Text, spelling.Plain)(e.Value) || e.IsDrawn() && shownAs(f, fact.Text)(e.Value) || f.IsKeypad() && sameNumber(fact.Text, e.Value)
	case selected:
		return e.State.Has(platform.Selected)
	case focused:
		return e == f.Focused()
	}
	return e.State.Has(platform.Checked) == (fact.Kind == checked)
}

// sameNumber allows for how a display groups digits, and drops zeros in front.
func sameNumber(typed, displayed string) bool {
	bare := func(text string) string {
		return strings.TrimLeft(strings.NewReplacer(",", "", " ", "", "'", "").Replace(spelling.Plain(text)), "0")
	}
	return typed != "" && displayed != "" && bare(typed) == bare(displayed)
}

func allHold(facts []Fact, f, was *som.Frame) bool { return firstUnmet(facts, f, was) == nil }

// firstUnmet says which fact does not hold, if one does not.
func firstUnmet(facts []Fact, f, was *som.Frame) error {
	for _, fact := range facts {
		switch {
		case fact.holds(f, was):
		case fact.Kind == sameText || fact.Kind == sameRows:
			return fault.New(fault.StaleSnapshot, "%w", errOtherContent)
		default:
			return fault.New(fault.StaleSnapshot, "{%s} does not hold", plain(fact.String())).WithEvidence(fact.evidence(f)...)
		}
	}
	return nil
}

func (fact Fact) evidence(f *som.Frame) []string {
	if !fact.Kind.isOfElement() {
		return describeFront(f)
	}
	found := candidates(f, fact.Target, "")
	if len(found) != 1 {
		return append([]string{fmt.Sprintf("%d elements match its target", len(found))}, namesOfRole(f, fact.Target.Role)...)
	}
	return []string{"there is " + excerpt.Cut(found[0].String()+found[0].Status(), 300)}
}

func describeFront(f *som.Frame) []string {
	const mostQuoted = 6
	if f.Window.ID == 0 {
		return []string{"no window of the task is open"}
	}
	lines := []string{"the window in front is " + excerpt.Quote(f.Window.Title, 80)}
	if texts := labels(f); len(texts) > 0 && len(texts) <= mostQuoted {
		lines = append(lines, "it says "+excerpt.Cut(fmt.Sprintf("%q", texts), 300))
	}
	return lines
}

func only(facts []Fact, fits func(Fact) bool) []Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(fact Fact) bool { return !fits(fact) })
}
