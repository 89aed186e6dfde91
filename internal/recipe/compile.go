package recipe

import (
	"maps"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/som"
)

// A Lesson is a sentence that was carried out.
type Lesson struct {
	Sentence
	Moves []Move
	// First and Last are the frames at the start and at the end.
	First, Last *som.Frame
	Answer      string
	// KeepsIdle keeps the moves that showed no effect, where a recipe without them has failed.
	KeepsIdle bool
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
	moves := withoutDetours(c.Moves, c.Text, c.KeepsIdle)
	for i := range moves {
		m := &moves[i]
		if m.Before == nil {
			c.drafts = append(c.drafts, draft{Step: m.Cue.Step})
			continue
		}
		d := draft{Step: c.stepOf(m), move: m, after: c.Last}
		if next := slices.IndexFunc(moves[i+1:], func(m Move) bool { return m.Before != nil }); next >= 0 {
			d.after = moves[i+1+next].Before
		}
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
	if s = s.rewritten(escape, escape); s.needsWindow() {
		s.Place = placeOf(f)
	}
	e, isAnchored := m.At, m.Action.Target.IsZero()
	// Keys go to the field wherever the focus is another time. In a document or a sheet, a click would lose the place.
	if focused := m.aimedAt(); e == nil && isAnchored && s.Verb == action.Type && isLine(focused) && !isListed(f, focused) {
		e = focused
	}
	if e != nil {
		target, follows, ok := c.anchorFor(m, e)
		if isAnchored = isAnchored || ok; ok {
			s.Target, s.Follows = target, follows
		}
	}
	if s.Verb == action.Drag {
		to, follows, ok := action.Target{}, "", m.To != nil
		if ok {
			to, follows, ok = anchor(f, m.To, c.Text)
		}
		s.To, isAnchored = to, isAnchored && ok && follows == "" && m.At != nil
	}
	switch {
	case !isAnchored:
		return s.forModel("its target has no name of its own")
	case len(f.Marks) == 0 && s.needsWindow() && f.Gap != "":
		return s.forModel("the window tells nothing of what it shows")
	}
	s.Spell = s.Verb == action.Click && f.IsKeypad() && e.IsButton() && len(e.Name) == 1 && strings.ContainsAny(e.Name, "0123456789.")
	return s
}

func (c *compiler) anchorFor(m *Move, e *som.Element) (action.Target, string, bool) {
	if m.Action.Verb == action.Read && isLabel(e) { // its name is what is read
		return anchorAs(m.Before, e, contentOf(e.Name), c.Text)
	}
	return anchor(m.Before, e, c.Text)
}

func (s Step) forModel(why string) Step {
	if isRowItself(s.Target.Role) || s.Spell {
		s.Target = action.Target{}
	}
	return Step{Action: action.Action{Verb: s.Verb, Target: s.Target}, Place: s.Place, Follows: s.Follows, Model: why}
}

// finish puts references in place of all that another run will have otherwise.
func (c *compiler) finish(answer string) *Recipe {
	r := &Recipe{App: c.First.Window.App, Answer: answer}
	known := c.settleValues(r)
	read := map[string]string{}
	pattern := func(template string) string {
		return withoutPaths(c.withoutUnsaid(abstract(abstract(template, known), read)))
	}
	for i, d := range c.drafts {
		for _, s := range d.reads {
			r.Steps = append(r.Steps, c.general(s, known, pattern))
		}
		for name, text := range c.kept {
			if c.readAt[name] < i && c.used[name] {
				read[name] = text
			}
		}
		if !d.isFolded {
			r.Steps = append(r.Steps, c.general(d.Step, known, pattern))
		}
	}
	r.End, r.Answer = generalFacts(c.endFacts(), pattern), abstract(r.Answer, known)
	return r
}

func (c *compiler) general(s Step, known map[string]string, pattern func(string) string) Step {
	input := func(template string) string { return abstract(template, known) }
	general := s.rewritten(input, func(template string) string { return withoutPaths(input(template)) })
	general.Place.Title = withoutNumbers(pattern(s.Place.Title))
	general.Before, general.After = generalFacts(s.Before, pattern), generalFacts(s.After, pattern)
	general.Target, general.To = c.generalTarget(s.Target, s.Spell, known), c.generalTarget(s.To, false, known)
	for _, facts := range [][]Fact{general.Before, general.After} {
		for i := range facts {
			facts[i].Target = c.generalTarget(facts[i].Target, false, known)
		}
	}
	general.Steps = nil
	for _, inner := range s.Steps {
		general.Steps = append(general.Steps, c.general(inner, known, pattern))
	}
	return general
}

// generalFacts leaves figures open, since they count, total or tell the time. It leaves targets as they are.
func generalFacts(facts []Fact, pattern func(string) string) []Fact {
	facts = slices.Clone(facts)
	for i, fact := range facts {
		switch {
		case fact.Kind.isFixed():
		case fact.Kind == value:
			facts[i].Text = pattern(fact.Text)
		default:
			facts[i].Text = withoutNumbers(pattern(withoutSmallNumbers(fact.Text)))
		}
	}
	return facts
}

func (c *compiler) withoutUnsaid(template string) string {
	for _, text := range slices.SortedFunc(slices.Values(c.unsaid), func(a, b string) int { return len(b) - len(a) }) {
		template = replaceWords(template, text, anyText)
	}
	return template
}

// known returns all that has a name, whether or not it stays a value.
func (c *compiler) known() map[string]string {
	all := maps.Clone(c.values)
	maps.Copy(all, c.Folders)
	return all
}
