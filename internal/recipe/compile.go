package recipe

import (
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/som"
)

// A Lesson is a sentence that was carried out.
type Lesson struct {
	Sentence
	Moves []Move
	// First and Last are the frames at the start and at the end.
	First, Last *som.Frame
	Answer      string
	// IsChecked is set if checks of the user's follow the sentence.
	IsChecked bool
	// FollowsRefuted is set if the last recipe came to its end, and had not done the task. It may have left out too much.
	FollowsRefuted bool
}

// A draft is a step in the making, whose texts are still this run's own.
type draft struct {
	Step
	// move is nil for a step that was skipped, or is added. after is how the app was left by it.
	move  *Move
	after *som.Frame
	// reads come before it, for what was only looked at in its frame.
	reads    []Step
	isFolded bool
}

type compiler struct {
	Lesson
	drafts []draft
	// values are those of the sentence that could differ in another run, and pinned those that cannot after all.
	values map[string]string
	pinned map[string]bool
	// kept has what was read, readAt the draft that read it, or -1, and used says whether a step or the answer is made of it.
	kept   map[string]string
	readAt map[string]int
	used   map[string]bool
	// unsaid is text from the screen, which the recipe must not hold.
	unsaid []string
}

// Compile makes the recipe of a lesson.
func Compile(l Lesson) *Recipe {
	c := &compiler{Lesson: l, pinned: map[string]bool{}, kept: map[string]string{}, readAt: map[string]int{}, used: map[string]bool{}}
	for name, text := range l.Kept {
		if strings.Contains(l.Text, ref(name)) {
			c.kept[name], c.readAt[name] = text, -1
		}
	}
	c.draftSteps()
	c.findValues()
	c.expect()
	c.foldRows()
	c.traceSources()
	answer := c.traceAnswer()
	c.guardChoices()
	return c.finish(answer)
}

func (c *compiler) draftSteps() {
	moves := c.withoutDetours()
	for i := range moves {
		m := &moves[i]
		if m.Before == nil {
			c.drafts = append(c.drafts, draft{Step: m.Cue.Step})
			continue
		}
		d := draft{Step: c.stepOf(m), move: m, after: m.outcome}
		if last := len(c.drafts) - 1; d.Spell && last >= 0 && c.drafts[last].Spell {
			c.drafts[last].Target.Name += d.Target.Name
			c.drafts[last].after, c.drafts[last].move.After = d.after, m.After
			continue
		}
		if d.Verb == action.Read {
			c.kept[d.As], c.readAt[d.As] = m.Kept, len(c.drafts)
		}
		c.drafts = append(c.drafts, d)
	}
}

// stepOf anchors a move on the window and the elements that it went to.
func (c *compiler) stepOf(m *Move) Step {
	s, f := Step{Action: m.Action}, m.Before
	s.Origin, s.Guard, s.Target, s.To = "", nil, action.Target{}, action.Target{}
	if s.Verb == action.Select {
		s.Text = asSpelledIn(c.Text, s.Text)
	}
	s = s.rewritten(escape, escape)
	if s.needsWindow() {
		s.Place = placeOf(f)
	}
	e, isAnchored := m.At, m.Action.Target.IsZero()
	// Keys go to the field wherever the focus is another time. In a document or a sheet, a click would lose the place.
	if focused := m.aimedAt(); e == nil && isAnchored && s.Verb == action.Type && isLine(focused) && !isListed(f, focused) {
		e = focused
	}
	if e != nil {
		target, follows, ok := c.anchorFor(m, e)
		if ok {
			s.Target, s.Follows, isAnchored = target, follows, true
		}
	}
	if s.Verb == action.Drag {
		to, follows, ok := action.Target{}, "", m.To != nil
		if ok {
			to, follows, ok = anchor(f, m.To, c.Text)
		}
		s.To, isAnchored = to, isAnchored && ok && follows == "" && m.At != nil
	}
	s, isAnchored = c.withPicture(s, m, isAnchored)
	switch {
	case s.Via != nil:
		return s.forModel("it follows a path of points")
	case !isAnchored || e.IsDrawn() && e.Name == "" && !isField(e) && s.Picture == nil && s.Target.Near == "":
		return s.forModel("its target has no name of its own")
	case len(f.Marks) == 0 && s.needsWindow() && f.Gap != "" && s.Picture == nil:
		return s.forModel("the window tells nothing of what it shows")
	}
	if s.Verb == action.Click && !holdsKeys(s.Action) && f.IsKeypad() && !s.isByPicture() && e.IsButton() && len(e.Name) == 1 && strings.ContainsAny(e.Name, "0123456789.") {
		s.Spell, s.Picture = true, nil
	}
	return s
}

func (c *compiler) anchorFor(m *Move, e *som.Element) (action.Target, string, bool) {
	if m.Action.Verb == action.Read && isLabel(e) { // its name is what is read
		return anchorAs(m.Before, e, contentOf(e.Name), c.Text)
	}
	if pattern := cardPattern(m.Before, e, c.Text); pattern != "" {
		return anchorAs(m.Before, e, pattern, c.Text)
	}
	return anchor(m.Before, e, c.Text)
}

func (s Step) forModel(why string) Step {
	if isRowItself(s.Target.Role) || s.Spell || s.isByPicture() {
		s.Target = action.Target{}
	}
	return Step{Action: action.Action{Verb: s.Verb, Target: s.Target}, Place: s.Place, Follows: s.Follows, Model: why}
}
