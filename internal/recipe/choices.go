package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// guardChoices finds the steps that the model chose for what it saw. Each then needs the window to show the same again.
func (c *compiler) guardChoices() {
	if mentionsAny(c.wording(), conditionalWords) || c.goesThroughAll() {
		c.holdToScreen(len(c.drafts) - 1)
	}
	for i := range c.drafts {
		d := &c.drafts[i]
		if c.frameOf(i) == nil || d.Model != "" {
			continue
		}
		c.takeRowsFromKept(d, i)
		d.Toggles = c.switchesBlindly(d)
		switch {
		case d.Verb == action.Read:
			c.guardRead(i)
		case d.isByPicture():
			c.guardPicture(d)
		case c.isSeenOnly(d):
			d.Target, c.unsaid = action.Target{}, append(c.unsaid, cellsIn(plain(d.entered()))...)
			d.Step = d.forModel("it was chosen by what only the picture shows")
		case c.picksControl(d):
			c.holdToScreen(i)
		case c.picksRow(d, i) || c.isRepeated(i):
			c.guardUpTo(i, sameRows)
		}
	}
}

// holdToScreen makes the steps so far right only for the same values, and the same text in the window.
func (c *compiler) holdToScreen(last int) {
	c.pinAll()
	c.guardUpTo(last, sameText)
}

// goesThroughAll reports whether a task is about all of something, and no step takes that in at once.
func (c *compiler) goesThroughAll() bool {
	takesAll := func(d draft) bool {
		return d.Rows != "" || d.Verb == action.Read && c.used[d.As] || pcKeys(d.Keys) == "ctrl+a" || mentionsAny(d.Target.Name, everyWords)
	}
	return mentionsAny(c.wording(), everyWords) && !slices.ContainsFunc(c.drafts, takesAll)
}

// switchesBlindly finds a menu item that the task wants on or off, and that does not tell which it is.
func (c *compiler) switchesBlindly(d *draft) bool {
	isChecked := func(fact Fact) bool { return fact.Kind == checked }
	return d.Verb == action.Click && hasRole(d.move.At, platform.RoleMenuItem) && mentions(c.Text, d.move.At.Name) && mentionsAny(c.wording(), switchWords) &&
		d.after.Window.ID == d.move.Before.Window.ID && !slices.ContainsFunc(d.Before, isChecked)
}

func (c *compiler) guardRead(at int) {
	d := &c.drafts[at]
	if len(c.strangers(d.Text)) > 0 { // a range that ends where the rows did
		c.guardUpTo(at, sameRows)
	}
	next := slices.IndexFunc(c.drafts[at:], func(later draft) bool { return later.Verb != "" && later.Verb.Acts() || later.Rows+later.Model != "" })
	if !c.used[d.As] && next >= 0 && c.drafts[at+next].Model == "" {
		d.Same = digestOf(d.move.Kept)
	}
}

// isSeenOnly reports whether a step's text or target is one that the model has read off the picture, which no digest of words can guard.
func (c *compiler) isSeenOnly(d *draft) bool {
	if text := d.entered(); text != "" {
		isCount := number.FindString(text) == text && mentionsAny(c.wording(), countingWords)
		return (d.move.IsByEye || isCount) && len(c.strangers(text)) > 0
	}
	return d.move.IsByEye && d.move.At != nil && d.Verb != action.Scroll && (d.Target.Name == "" || len(c.strangers(d.Target.Name)) > 0)
}

// picksControl reports whether a step goes to one of several alike, which the task has only described.
func (c *compiler) picksControl(d *draft) bool {
	const shortestHeadline = 3
	words := wordsOf(d.Target.Name)
	if len(words) == 0 || len(c.strangers(d.Target.Name)) == 0 || len(namesIn(abstract(d.Target.Name, c.values))) > 0 {
		return false
	}
	switch platform.Role(d.Target.Role) {
	case platform.RoleRadio:
		return len(c.strangers(d.Target.Name)) == len(words)
	case platform.RoleLink, platform.RoleGroup:
		return ranks(c.wording()) || len(words) >= shortestHeadline
	case platform.RoleText: // in a picture, a row looks like any other words
		return d.move.At.IsDrawn() && (ranks(c.wording()) || len(words) >= shortestHeadline || number.MatchString(d.Target.Name))
	case platform.RoleCheckbox, platform.RoleTab:
		return ranks(c.wording())
	}
	return false
}

func (c *compiler) takeRowsFromKept(d *draft, at int) {
	for _, t := range []*action.Target{&d.Target, &d.To} {
		t.Near = c.takeFromKept(t.Near, at)
		if isRowItself(t.Role) {
			t.Name = c.takeFromKept(t.Name, at)
		}
	}
}

// picksRow reports whether a step goes to a row that neither the task nor a read has named.
func (c *compiler) picksRow(d *draft, at int) bool {
	f, e := d.move.Before, d.move.aimedAt()
	isUnasked := func(t action.Target, follows string, e *som.Element) bool {
		name := t.Near + follows
		if isRowItself(t.Role) {
			name = t.Name
		}
		return e != nil && name != "" && (isListed(f, e) || e.Near != "") && f.WindowOf(e).Kind != platform.Popup && !c.isAskedFor(name, f)
	}
	switch {
	case d.Verb == action.Scroll:
		return false
	case d.Target.IsZero() && e != nil && isRowItself(string(e.Role)): // keys go to it
		return !isSheetCell(f, e) && !c.isPicked(e, at)
	}
	return isUnasked(d.Target, d.Follows, e) || isUnasked(d.To, "", d.move.To)
}

// isPicked reports whether the step before went to an element, or one of its row.
func (c *compiler) isPicked(e *som.Element, at int) bool {
	if at == 0 || c.drafts[at-1].move == nil || c.drafts[at-1].move.At == nil {
		return false
	}
	return som.SameRow(e, c.drafts[at-1].move.At)
}

// isAskedFor reports whether a row has a value in its name, or a word of the task that no other row has.
func (c *compiler) isAskedFor(name string, f *som.Frame) bool {
	if len(namesIn(abstract(name, c.values))) > 0 {
		return true
	}
	c.pinPartsOf(name)
	strangers, rows := c.strangers(name), slices.Compact(rowTexts(f))
	return len(strangers) == 0 || slices.ContainsFunc(wordsOf(name), func(w string) bool {
		namesakes := slices.DeleteFunc(slices.Clone(rows), func(text string) bool { return !mentions(text, w) })
		return len(w) > 3 && !slices.Contains(strangers, w) && len(namesakes) == 1
	})
}

// isRepeated finds a control that is pressed again with nothing entered in between, as it would be once for each row.
func (c *compiler) isRepeated(at int) bool {
	d := c.drafts[at]
	if d.entered() != "" || d.move.Before.IsKeypad() || d.Verb == action.Scroll {
		return false
	}
	next := slices.IndexFunc(c.drafts[at+1:], func(later draft) bool { return later.entered() != "" || later.doesSame(d.Step) })
	return next >= 0 && c.drafts[at+1+next].entered() == ""
}

// guardUpTo holds the steps so far to the content that showed before each. One digest serves until that changes.
func (c *compiler) guardUpTo(last int, kind Kind) {
	var held Fact
	for i := range min(last+1, len(c.drafts)) {
		d, f := &c.drafts[i], c.frameOf(i)
		if f == nil || d.Model != "" || kind == sameRows && len(rowTexts(f)) == 0 && i < last {
			continue
		}
		fact := Fact{Kind: kind, Text: kind.digestOf(f)}
		isTip := i == 0 && i < last && d.closesDialog() // it may say something else each time
		if fact != held && !isTip && !c.showsOwnWork(i, kind) && !slices.Contains(d.Before, fact) {
			d.Before = append(d.Before, fact)
		}
		held = fact
	}
}

// showsOwnWork reports whether what is new before a draft is only what the run has entered.
func (c *compiler) showsOwnWork(at int, kind Kind) bool {
	if at == 0 || c.drafts[at-1].entered() == "" || c.drafts[at-1].move == nil {
		return false
	}
	last := c.drafts[at-1]
	return isSheetCell(last.move.Before, last.move.aimedAt()) || kind == sameText && !strings.Contains(last.Text, "\n")
}
