package recipe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

const (
	// mostFacts keeps a step readable, and from depending on much that is beside the point.
	mostFacts = 3
	// longestFact is in bytes. A longer text is content.
	longestFact = 200
)

// expect gives each step what must hold before it, and what it must bring about.
func (c *compiler) expect() {
	lastSeen := map[platform.WindowID]*som.Frame{}
	for i := range c.drafts {
		d := &c.drafts[i]
		if d.move == nil || d.Verb == action.Read {
			continue
		}
		before := d.move.Before
		_, isKnown := lastSeen[before.Window.ID]
		if lastSeen[before.Window.ID] = before; d.Model != "" {
			continue
		}
		d.Before, d.After = c.conditions(d, !isKnown), c.effects(d, lastSeen[d.after.Window.ID])
		if !isKnown && before.Window.ID == c.First.Window.ID {
			d.Before = append(d.Before, c.inDocuments()...)
		}
		d.Guarded = d.move.isGuarded()
		d.Slow = d.move.WasAwaited && d.move.After != nil && !allHold(d.After, d.move.After, before)
		if cue := d.move.Cue; cue != nil {
			d.After, d.Slow = blended(d.After, cue.After), cue.Slow || d.Slow && allHold(cue.After, d.after, before)
		}
	}
}

// effects compares the frame after a step with the last one of the same window, which is nil for a new window.
func (c *compiler) effects(d *draft, was *som.Frame) (facts []Fact) {
	before, now := d.move.Before, d.after
	switch {
	case now.Window.ID != before.Window.ID || placeOf(now) != placeOf(before) && now.Lags:
		facts = append(facts, placeOf(now).fact())
	case hasPopup(now) && !hasPopup(before):
		return []Fact{{Kind: menu, Text: "open"}}
	case hasPopup(before) && !hasPopup(now):
		facts = append(facts, Fact{Kind: menu, Text: "closed"})
	}
	if was == nil || now.Window.ID == 0 || d.Verb == action.Scroll || d.Verb == action.Hover || d.Verb == action.Focus {
		return facts
	}
	states := c.statesSet(d, was, now)
	isOwn := func(fact Fact) bool { return fact.Target == d.Target || fact.Text != "" }
	results := slices.Concat(only(states, isOwn), c.textsShown(d, was, now), only(states, func(fact Fact) bool { return !isOwn(fact) }))
	if len(results) == 0 && d.Verb != action.SaveAs {
		results = countersMoved(was, now)
	}
	for _, vague := range []Fact{changedValues, changedText} {
		if len(results)+len(facts) == 0 && d.Verb != action.SaveAs && vague.holds(now, was) {
			return []Fact{vague}
		}
	}
	return append(facts, results[:min(len(results), mostFacts)]...)
}

// countersMoved finds the labels that say the same with other figures.
func countersMoved(was, now *som.Frame) (facts []Fact) {
	old := labels(was)
	for _, text := range labels(now) {
		if hasLetters(text) && !slices.Contains(old, text) && !isNewWording(text, old) && !timeOfDay.MatchString(text) {
			facts = append(facts, Fact{Kind: label, Text: escape(text)})
		}
	}
	return facts
}

// statesSet finds the fields that have taken the step's text or been emptied, and the boxes that it has ticked.
func (c *compiler) statesSet(d *draft, was, now *som.Frame) (facts []Fact) {
	entered, aimedAt := plain(d.Text), d.move.aimedAt()
	if d.Spell {
		entered = plain(d.Target.Name)
	}
	cells := cellsIn(entered)
	for _, e := range now.Where(func(e *som.Element) bool { return e.Visible() && (e.Control || isSheetCell(now, e)) }) {
		old := sameElement(e, was)
		isTarget := old != nil && aimedAt != nil && old.Ref == aimedAt.Ref
		fact := Fact{}
		switch holds := func(text string) bool { return spelling.Plain(text) == spelling.Plain(e.Value) }; {
		case old == nil:
		case len(cells) > 0 && holds(entered) && (isTarget || old.Value != e.Value):
			fact = Fact{Kind: value, Text: escape(entered)}
		case old.Value != e.Value && slices.ContainsFunc(cells, holds):
			fact = Fact{Kind: value, Text: escape(cells[slices.IndexFunc(cells, holds)])}
		case old.Value != e.Value && isTarget && len(cells) > 0 && !now.IsKeypad() && strings.Contains(spelling.Plain(e.Value), spelling.Plain(entered)):
			fact = Fact{Kind: value, Text: anyText + escape(strings.TrimSpace(entered)) + anyText}
		case old.Value != "" && e.Value == "" && isField(e):
			fact = Fact{Kind: value}
		case !isTarget || now.IsKeypad():
		case (old.State ^ e.State).Has(platform.Checked) || hasRole(e, platform.RoleRadio):
			fact = stateOf(e)
		case e.State.Has(platform.Selected) && hasRole(e, platform.RoleTab, platform.RoleItem):
			fact = Fact{Kind: selected}
		}
		if fact.Kind != "" && len(facts) < mostFacts {
			facts = c.appendOf(facts, fact, now, e)
		}
	}
	return facts
}

func stateOf(e *som.Element) Fact {
	if e.State.Has(platform.Checked) {
		return Fact{Kind: checked}
	}
	return Fact{Kind: unchecked}
}

// appendOf adds a fact about an element, if that can be told from all others.
func (c *compiler) appendOf(facts []Fact, fact Fact, f *som.Frame, e *som.Element) []Fact {
	target, follows, ok := anchor(f, e, c.Text)
	if fact.Target = target; !ok || follows != "" {
		return facts
	}
	return append(facts, fact)
}

func sameElement(e *som.Element, in *som.Frame) *som.Element {
	if i := slices.IndexFunc(in.Elements, func(other som.Element) bool { return e != nil && other.Ref == e.Ref && other.Role == e.Role }); i >= 0 {
		return &in.Elements[i]
	}
	return nil
}

// textsShown prefers the new texts that name a value. Of others it takes one, and only where they are few: many are content.
func (c *compiler) textsShown(d *draft, was, now *som.Frame) (facts []Fact) {
	var others []Fact
	for _, kind := range []struct {
		Kind
		texts func(*som.Frame) []string
	}{{label, labels}, {row, rowTexts}} {
		old := kind.texts(was)
		for _, text := range kind.texts(now) {
			switch fact := (Fact{Kind: kind.Kind, Text: escape(text)}); {
			case slices.Contains(old, text) || len(text) > longestFact || slices.ContainsFunc(facts, func(f Fact) bool { return f.Text == fact.Text }):
			case c.namesValue(text) && (kind.Kind == label || len(facts) == 0 && !slices.ContainsFunc(now.Elements, isSheet)):
				facts = append(facts, fact)
			case kind.Kind == label && isNewWording(text, old):
				others = append(others, fact)
			}
		}
	}
	onlyEdits := d.Text != "" && !strings.Contains(d.Text, "\n") // a label then follows what is typed
	if len(facts) == 0 && len(others) > 0 && len(others) <= mostFacts && !onlyEdits {
		return others[:1]
	}
	return facts
}

func isSheet(e som.Element) bool { return e.Role == platform.RoleSheet }

// namesValue reports whether a text has a value of the sentence in it, or something that was read.
func (c *compiler) namesValue(text string) bool {
	var all []string
	for name, value := range c.values {
		all = append(all, value, c.Variables[name])
	}
	for _, table := range c.kept {
		all = append(all, slices.Concat(rowsOf(table)...)...)
	}
	return slices.ContainsFunc(all, func(value string) bool {
		return !smallNumber.MatchString(value) && spelling.IndexWords(text, value) >= 0
	})
}

// A small number shows in a window by chance as often as not.
var smallNumber = regexp.MustCompile(`^\d\d?$`)

func withoutSmallNumbers(template string) string {
	return inLiterals(template, func(text string) string {
		if !hasLetters(text) {
			return text
		}
		return number.ReplaceAllStringFunc(text, func(found string) string { return smallNumber.ReplaceAllLiteralString(found, anyNumber) })
	})
}

// blended opens the end of a text that has differed between two runs, and begins alike in both.
func blended(facts, earlier []Fact) []Fact {
	for i, fact := range facts {
		for _, old := range earlier {
			words, oldWords, shared := strings.Fields(fact.Text), strings.Fields(old.Text), 0
			for shared < min(len(words), len(oldWords)) && words[shared] == oldWords[shared] {
				shared++
			}
			isLabelled := shared > 0 && strings.HasSuffix(words[shared-1], ":")
			if fact.Kind == label && old.Kind == label && isLabelled && (!named(old.Text)(plain(fact.Text)) || strings.HasSuffix(old.Text, anyText)) {
				facts[i].Text = strings.Join(words[:shared], " ") + " " + anyText
			}
		}
	}
	return facts
}

// endFacts has the boxes that the task names, which a run need not touch if they happen to be right.
func (c *compiler) endFacts() (facts []Fact) {
	f := c.Last
	if len(c.Moves) == 0 && c.Answer == "" && !c.IsChecked { // there was nothing to do, on this screen
		return []Fact{{Kind: sameText, Text: sameText.digestOf(f)}}
	}
	for _, e := range f.Where(func(e *som.Element) bool { return e.Visible() && hasRole(e, platform.RoleCheckbox, platform.RoleRadio) }) {
		if mentions(c.Text, e.Name) && len(facts) < mostFacts {
			facts = c.appendOf(facts, stateOf(e), f, e)
		}
	}
	return facts
}
