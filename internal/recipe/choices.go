package recipe

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// conditionalWords mark a task whose steps depend on what the window says.
var conditionalWords = strings.Fields("if unless whether whichever depending otherwise wenn falls sinon если 如果 否则 若")

// guardChoices finds the steps that the model chose for what it saw. Each then needs the window to show the same again.
func (c *compiler) guardChoices() {
	if slices.ContainsFunc(conditionalWords, func(w string) bool { return mentions(c.wording(), w) }) {
		c.pinAll()
		c.guardUpTo(len(c.drafts)-1, sameText)
	}
	for i := range c.drafts {
		switch d := &c.drafts[i]; {
		case c.frameOf(i) == nil || d.Model != "":
		case d.Verb == action.Read:
			c.guardRead(i)
		case d.Target.Role == string(platform.RoleRadio) && len(c.strangers(d.Target.Name)) == len(wordsOf(d.Target.Name)):
			c.pinAll()
			c.guardUpTo(i, sameText)
		case c.picksRow(d, i) || c.isRepeated(i):
			c.guardUpTo(i, sameRows)
		}
	}
}

func (c *compiler) guardRead(at int) {
	d := &c.drafts[at]
	if len(c.strangers(d.Text)) > 0 { // a range that ends where the rows did
		c.guardUpTo(at, sameRows)
	}
	next := slices.IndexFunc(c.drafts[at:], func(later draft) bool {
		return later.Verb.Acts() && (later.Verb != "" || later.Rows != "") || later.Model != ""
	})
	if !c.used[d.As] && next >= 0 && c.drafts[at+next].Model == "" {
		d.Same = digestOf(d.move.Kept)
	}
}

// picksRow reports whether a step goes to a row that neither the task nor a read has named.
func (c *compiler) picksRow(d *draft, at int) bool {
	f := d.move.Before
	for _, aim := range []struct {
		target *action.Target
		e      *som.Element
	}{{&d.Target, d.move.aimedAt()}, {&d.To, d.move.To}} {
		t, e := aim.target, aim.e
		if e == nil || f.WindowOf(e).Kind == platform.Popup || d.Verb == action.Scroll {
			continue
		}
		name := &t.Near
		switch {
		case isRowItself(string(e.Role)) && t.IsZero(): // keys go to it
			if isSheetCell(f, e) || c.isPicked(e, at) {
				continue
			}
			return true
		case isRowItself(t.Role):
			name = &t.Name
		case d.Follows != "":
			name = &d.Follows
		}
		if *name = c.withKept(*name, at); *name != "" && !c.isAskedFor(*name, f) && (isListed(f, e) || e.Near != "") {
			return true
		}
	}
	return false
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
	strangers, rows := c.strangers(name), rowTexts(f)
	return len(strangers) == 0 || slices.ContainsFunc(wordsOf(name), func(w string) bool {
		namesakes := slices.DeleteFunc(slices.Compact(slices.Clone(rows)), func(text string) bool { return !mentions(text, w) })
		return len(w) > 3 && !slices.Contains(strangers, w) && len(namesakes) == 1
	})
}

// isRepeated finds a control that is pressed again with nothing entered in between, as it would be once for each row.
func (c *compiler) isRepeated(at int) bool {
	d := c.drafts[at]
	for _, later := range c.drafts[at+1:] {
		if later.entered() != "" || d.entered() != "" || d.move.Before.IsKeypad() || d.Verb == action.Scroll {
			return false
		}
		if later.Action == d.Action {
			return true
		}
	}
	return false
}

// guardUpTo holds the steps so far to the content that showed before each. One digest serves until that changes.
func (c *compiler) guardUpTo(last int, kind Kind) {
	texts := map[Kind]func(*som.Frame) []string{sameText: allTexts, sameRows: rowTexts}[kind]
	var held Fact
	for i := range min(last+1, len(c.drafts)) {
		d, f := &c.drafts[i], c.frameOf(i)
		if f == nil || d.Model != "" || kind == sameRows && len(texts(f)) == 0 && i < last {
			continue
		}
		fact := Fact{Kind: kind, Text: digest(texts(f)...)}
		isTip := i == 0 && i < last && d.closesDialog() // it may say something else each time
		isOwnWork := i > 0 && c.drafts[i-1].entered() != "" && !strings.Contains(c.drafts[i-1].Text, "\n") && kind == sameText
		if fact != held && !isOwnWork && !isTip && !slices.Contains(d.Before, fact) {
			d.Before = append(d.Before, fact)
		}
		held = fact
	}
}
