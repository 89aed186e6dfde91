package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// conditions is what made a step the right one, as far as its frame shows that.
func (c *compiler) conditions(d *draft, isNewWindow bool) (facts []Fact) {
	f, e := d.move.Before, d.move.aimedAt()
	if !d.needsWindow() {
		return nil
	}
	switch isKeys := d.Verb == action.Type || d.Verb == action.Press; {
	case e == nil || f.IsKeypad():
	case isKeys && d.Target.IsZero() && c.dependsOnFocus(d, e):
		facts = c.appendOf(facts, Fact{Kind: focused}, f, e)
	case d.Verb == action.Click && e.State.Has(platform.Checked) && d.Follows == "":
		facts = append(facts, Fact{Kind: checked, Target: d.Target})
	}
	if d.Verb == action.Type && isField(e) && e.Value == "" && !f.IsKeypad() { // text is added to what is there
		facts = c.appendOf(facts, Fact{Kind: value}, f, e)
	}
	if !f.IsKeypad() && (e != nil && e.IsButton() || strings.EqualFold(d.Keys, "enter") || strings.HasSuffix(d.Text, "\n")) {
		facts = append(facts, c.rightAlready(f)...)
	}
	var texts []Fact
	for _, text := range labels(f) {
		fact := Fact{Kind: label, Text: escape(text)}
		if len(text) <= longestFact && !slices.Contains(texts, fact) && c.isReason(d, text, isNewWindow) {
			texts = append(texts, fact)
		}
	}
	facts = append(facts, texts[:min(len(texts), mostFacts)]...)
	return append(facts, c.inPlaceOfGuard(d, len(texts) > 0)...)
}

// rightAlready has the fields and boxes that the task speaks of and no step has touched, since they happened to be right.
func (c *compiler) rightAlready(f *som.Frame) (facts []Fact) {
	for _, e := range f.Where(func(e *som.Element) bool { return e.Control && !isListed(f, e) }) {
		isTouched := slices.ContainsFunc(c.drafts, func(d draft) bool {
			return d.Target.Name == escape(e.Name) && d.Target.Role == string(e.Role) || mentions(d.entered(), e.Value)
		})
		switch {
		case isTouched || len(facts) == mostFacts:
		case hasRole(e, platform.RoleCheckbox, platform.RoleRadio) && mentions(c.Text, e.Name):
			facts = c.appendOf(facts, stateOf(e), f, e)
		case isField(e) && mentions(c.Text, e.Value):
			facts = c.appendOf(facts, Fact{Kind: value, Text: escape(e.Value)}, f, e)
		}
	}
	return facts
}

// pcKeys writes a Mac's chord as the one that does the same elsewhere.
func pcKeys(keys string) string {
	return strings.NewReplacer("cmd+", "ctrl+", "command+", "ctrl+", "super+", "ctrl+", "meta+", "ctrl+").Replace(strings.ToLower(keys))
}

// dependsOnFocus is false for a chord of the whole window, such as ctrl+s.
func (c *compiler) dependsOnFocus(d *draft, e *som.Element) bool {
	keys := pcKeys(d.Keys)
	isEditing := slices.Contains([]string{"ctrl+a", "ctrl+c", "ctrl+v", "ctrl+x"}, keys)
	isOfWindow := strings.Contains(keys, "ctrl+") || strings.Contains(keys, "alt+") || strings.HasPrefix(keys, "esc")
	return (isEditing || !isOfWindow) && e.Control && !hasPopup(d.move.Before) || isSheetCell(d.move.Before, e) && !isOfWindow
}

// isReason reports whether a label says whose window this is, what a dialog asks, or which button to press.
func (c *compiler) isReason(d *draft, text string, isNewWindow bool) bool {
	f, at := d.move.Before, d.move.At
	answersDialog := d.Place.IsDialog && d.after.Window.ID != f.Window.ID
	isOwnChoice := at != nil && at.IsButton() && !f.IsKeypad() && !d.Place.IsDialog && len(at.Name) > 1 && !mentions(c.Text, at.Name)
	switch {
	case answersDialog && (strings.ContainsAny(text, "?？") || f.Window.Title == "" && text == labels(f)[0]):
		return true
	case isOwnChoice && text != at.Name && spelling.HasWords(text, at.Name):
		return true
	case d.move.isGuarded() && c.namesValue(text):
		return true
	}
	return (isNewWindow || d.move.isGuarded()) && slices.ContainsFunc(c.subjects(), func(subject string) bool { return text != subject && mentions(text, subject) })
}

// isGuarded is true of a move that the model did not want sent unseen, in this run or the one that a recipe came from.
func (m *Move) isGuarded() bool { return m.Action.Guard != nil || m.Cue != nil && m.Cue.Guarded }

// subjects are the names in the task that no step enters or picks, so that the window must have had them already.
func (c *compiler) subjects() (subjects []string) {
	for _, phrase := range slices.Concat(quotedIn(c.Text), namesInSentence(c.Text), mapValues(c.Variables)) {
		isUsed := slices.ContainsFunc(c.drafts, func(d draft) bool { return mentions(d.Text+"\n"+d.Target.Name+"\n"+d.Target.Near, phrase) })
		if !isUsed && len(phrase) > 2 {
			subjects = append(subjects, phrase)
		}
	}
	return subjects
}

// inPlaceOfGuard holds a guarded step to the fields that were filled for it, or with nothing to go by, to all of the window's text.
func (c *compiler) inPlaceOfGuard(d *draft, hasTexts bool) (facts []Fact) {
	if !d.move.isGuarded() {
		return nil
	}
	f := d.move.Before
	for _, earlier := range c.drafts {
		if earlier.move == d.move {
			break
		}
		for _, fact := range earlier.After {
			if fact.Kind.isOfElement() && fact.holds(f, nil) && !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
	}
	if !hasTexts && len(facts) == 0 {
		return []Fact{{Kind: sameText, Text: sameText.digestOf(f)}}
	}
	return facts[max(0, len(facts)-mostFacts):]
}
