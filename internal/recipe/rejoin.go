package recipe

import (
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
)

// Witness follows a step that the model has taken, so that the recipe can go on after it and repeats nothing.
func (p *Player) Witness(m Move) {
	if p.isLost || m.Effect == action.NotSent {
		return
	}
	p.scroll = nil
	for i := 0; i < len(p.queue); i++ {
		cue, _ := p.peek(i)
		if cue.Rows == "" && !p.queue[i].Spell && (cue.resembles(m) || i == 0 && cue.isBroughtAbout(m)) {
			p.queue, cue.After = p.queue[i:], only(cue.After, func(fact Fact) bool { return fact.Target != cue.Target || fact.Target.IsZero() }) // it may have another name
			_ = p.Sent(&cue, m)                                                                                                                  // with an error, it is lost
			return
		}
		if !cue.onlyLeads() && (!cue.closesDialog() || cue.Place.isInFront(m.Before)) {
			break
		}
	}
	p.isLost = m.Action.Verb.Acts() && !m.isHarmless() && (m.Before.Window.Owner == 0 || p.knows(m.Before))
}

// MayResume reports whether the place in the recipe is still known.
func (p *Player) MayResume() bool { return !p.isLost }

// Ahead returns the next few steps, for the model to know where the recipe would go on.
func (p *Player) Ahead() (steps []string) {
	const most = 4
	for i := range min(len(p.queue), most) {
		if cue, isPlain := p.peek(i); isPlain && !p.queue[i].Spell {
			steps = append(steps, cue.Step.String())
			continue
		}
		break
	}
	return steps
}

// resembles reports whether a move is this step, perhaps by another verb or on a field of another name.
func (c Cue) resembles(m Move) bool {
	enters := func(v action.Verb) bool { return v == action.Type || v == action.SetValue || v == action.Select }
	order, e := c.Order(), m.aimedAt()
	isSameTarget := c.Target.IsZero() && m.At == nil || e != nil && slices.Contains(candidates(m.Before, c.Target, c.Follows), e)
	if c.isByPicture() {
		isSameTarget = samePicture(c.Picture, m.Picture)
	}
	switch {
	case c.needsWindow() && c.Place != (Place{}) && !c.Place.isInFront(m.Before):
		return false
	case enters(c.Verb) && enters(m.Action.Verb) && c.Model != "":
		return isSameTarget
	case enters(c.Verb) && enters(m.Action.Verb):
		return order.Text == m.Action.Text && (isSameTarget || len(candidates(m.Before, c.Target, c.Follows)) == 0)
	case c.Verb == action.Click && c.Model != "": // such a step has not kept its keys
		return m.Action.Verb == action.Click && isSameTarget
	}
	return c.Verb == m.Action.Verb && isSameTarget && order.Keys == m.Action.Keys && order.Path == m.Action.Path && c.As == m.Action.As
}

// isBroughtAbout reports whether a move has had the effect that this step was to have.
func (c Cue) isBroughtAbout(m Move) bool {
	if !slices.Equal(c.Modifiers(), m.Action.Modifiers()) {
		return false // each selects its row, and only one keeps the others
	}
	facts := only(c.After, func(fact Fact) bool { return fact.Kind != changed && fact.Kind != menu })
	leavesDialog := m.Before.Window.Owner != 0 && !c.Place.isInFront(m.Before)
	if leavesDialog && !slices.ContainsFunc(facts, Fact.isResult) {
		return false // to close a stranger is not to close ours
	}
	return len(facts) > 0 && m.After != nil && allHold(facts, m.After, nil) && !allHold(facts, m.Before, nil) && (!leavesDialog || c.Place.IsDialog)
}

// knows reports whether the front window is one that the recipe works in.
func (p *Player) knows(f *som.Frame) bool {
	var isKnown func(s Step) bool
	isKnown = func(s Step) bool {
		return s.Place != (Place{}) && s.bound(p.given).bound(p.read).Place.isInFront(f) || slices.ContainsFunc(s.Steps, isKnown)
	}
	return p.expects(f) || slices.ContainsFunc(p.recipe.Steps, isKnown)
}

// expects reports whether the front window is the one that the last step was to bring.
func (p *Player) expects(f *som.Frame) bool {
	return p.last != nil && slices.ContainsFunc(p.last.After, func(fact Fact) bool { return fact.Kind == dialog && fact.holds(f, nil) })
}
