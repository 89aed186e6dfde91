// Package recipe turns a verified run into steps that a person can read, and finds its way through them again.
//
// [Compile] makes a [Recipe] from a run's moves, and [Recipe.Play] a [Player] for a sentence that it fits.
// [Format] and [Parse] write and read the file that docs/replay.md describes. Nothing here sends input.
package recipe

import (
	"cmp"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/album"
)

// A Recipe is how a sentence was carried out. All its texts are templates.
type Recipe struct {
	// Task is the sentence, with a ${name} for each value. App is the one that was in front at the start.
	Task, App string
	// LearnedBy names the model.
	LearnedBy string
	// Secrets has the placeholders that it types.
	Secrets []string
	// Values may differ from run to run. Only has a goal's variables that may not.
	Values map[string]Shape
	Only   map[string]string
	Steps  []Step
	// End is what the task names, as the window showed it at last.
	End    []Fact
	Answer string
}

// A Step is an action and what stands around it, or with Rows set, steps to repeat.
type Step struct {
	action.Action
	Place Place
	// Follows is the name that comes before a target which nothing else tells from its namesakes.
	Follows string
	// Picture, which may be nil, finds a target that was drawn, if its words do not.
	Picture *album.Snap
	// Spell clicks the key for each character of the target's name.
	Spell bool
	// Part has a read keep only what the wildcard in its target's name stands for.
	Part bool
	// Slow is set if its result came late, and Guarded if the model gave it a guard, for which Before stands.
	Slow, Guarded bool
	// Toggles is set for a switch whose state does not show.
	Toggles bool
	// Same is the digest of what a read must find, where later steps were chosen for it.
	Same string
	// Model says why this step is the model's. It then has only a verb, and perhaps a target.
	Model         string
	Before, After []Fact

	// Rows names a table that was read, and Header is its first line, if that is no row.
	Rows   string
	Header []string
	Steps  []Step
}

// A Place is the window that must be in front.
type Place struct {
	App, Title string
	IsDialog   bool
}

// ModelStep returns why a step of the recipe needs a model, or "".
func (r *Recipe) ModelStep() (why string) {
	for _, s := range r.Steps {
		why = cmp.Or(why, s.Model)
	}
	return why
}

// NeedsLook reports whether, with no check of the user's, a model must still look at the window.
func (r *Recipe) NeedsLook() bool {
	hasResult, showsEnd := len(r.End) > 0 || r.Answer != "", true
	for _, outer := range r.Steps {
		for _, s := range append([]Step{outer}, outer.Steps...) {
			if s.Verb != action.Read && s.Rows == "" {
				hasResult, showsEnd = hasResult || s.showsResult(), s.showsEnd()
			}
		}
	}
	return !hasResult || !showsEnd || slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Toggles })
}

// showsResult is true of a step that tells what it has done. Any text at all could be an error. save_as finds its file.
func (s Step) showsResult() bool {
	return s.Verb == action.SaveAs || slices.ContainsFunc(s.After, func(fact Fact) bool { return fact.isResult() || fact == changedValues })
}

// showsEnd is also true of one that leads to another window, as OK does.
func (s Step) showsEnd() bool { return s.showsResult() || s.leavesWindow() }

func (s Step) leavesWindow() bool {
	return slices.ContainsFunc(s.After, func(fact Fact) bool { return fact.Kind == window || fact.Kind == dialog })
}

// rewritten returns a copy of the step with each of its texts put through a function.
func (s Step) rewritten(input, pattern func(string) string) Step {
	s.Text, s.Path, s.App, s.Window = input(s.Text), input(s.Path), input(s.App), input(s.Window)
	s.Target, s.To = rewrittenTarget(s.Target, pattern), rewrittenTarget(s.To, pattern)
	s.Place.Title, s.Follows = pattern(s.Place.Title), pattern(s.Follows)
	s.Before, s.After = rewrittenFacts(s.Before, pattern), rewrittenFacts(s.After, pattern)
	return s
}

func rewrittenTarget(t action.Target, rewrite func(string) string) action.Target {
	t.Name, t.Near, t.In = rewrite(t.Name), rewrite(t.Near), rewrite(t.In)
	return t
}

func rewrittenFacts(facts []Fact, rewrite func(string) string) []Fact {
	facts = slices.Clone(facts)
	for i, fact := range facts {
		if facts[i].Target = rewrittenTarget(fact.Target, rewrite); !fact.Kind.isFixed() {
			facts[i].Text = rewrite(fact.Text)
		}
	}
	return facts
}

func (s Step) bound(values map[string]string) Step {
	fill := func(template string) string { return bind(template, values) }
	return s.rewritten(fill, fill)
}

// Order is the action of a step that a [Player] has given, as it is to be sent.
func (s Step) Order() action.Action {
	a := s.rewritten(plain, plain).Action
	a.Origin = action.Replay
	return a
}

func (s Step) String() string {
	if s.Rows != "" {
		return "for each row of " + s.Rows
	}
	return s.Order().String()
}

func (s Step) needsWindow() bool {
	return s.Verb != action.Launch && s.Verb != action.Focus && s.Verb != action.Wait
}
