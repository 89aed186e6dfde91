package goal

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/loop"
)

// A sentence is what a do step says, with the name that its recipe goes by.
type sentence struct {
	node *notation.Node
	name string
	// known has the variables whose values are known before a run.
	known map[string]string
}

// addSentence gives one that stands twice a name of its own, since it meets another screen.
func (r *reader) addSentence(n *notation.Node) {
	g, name := r.goal, strings.TrimSpace(n.Text)
	for slices.ContainsFunc(g.sentences, func(s sentence) bool { return s.name == name && s.node != n }) {
		name += " (again)"
	}
	g.sentences = append(g.sentences, sentence{n, name, r.valuesIn(n)})
}

func (s sentence) fits(r *recipe.Recipe, g *Goal) bool {
	return recipe.Sentence{Name: s.name, Variables: s.known, Folders: map[string]string{"goaldir": filepath.Dir(g.path)}}.Choose([]*recipe.Recipe{r}) != nil
}

// RecipeFile is where the goal's recipes are, or will be.
func (g *Goal) RecipeFile() string { return strings.TrimSuffix(g.File, ".yaml") + recipe.FileSuffix }

// WithoutModel returns a mistake for each part of the goal that no recipe can stand in for.
func (g *Goal) WithoutModel() []Mistake {
	var r notation.Reader
	recipes, skipped, err := recipe.Load(g.RecipeFile())
	record := "record it with a model: run-task goal --update " + notation.JoinCommand([]string{g.File})
	for _, s := range g.sentences {
		switch i := slices.IndexFunc(recipes, func(r *recipe.Recipe) bool { return r.Task == s.name }); {
		case err != nil:
			r.Fail(s.node, err)
		case i < 0 && len(skipped) > 0:
			r.Fail(s.node, fault.New(fault.Usage, "this sentence has no recipe that can be read: %w", skipped[0]).WithHint("%s", record))
		case i < 0:
			r.Fail(s.node, fault.New(fault.Usage, "this sentence has no recipe, and a frozen run asks no model").WithHint("%s", record))
		case !s.fits(recipes[i], g):
			r.Fail(s.node, fault.New(fault.Usage, "its recipe does not hold for these values").WithHint("see only: and values: in %s, or %s", g.RecipeFile(), record))
		case recipes[i].ModelStep() != "":
			r.Fail(s.node, fault.New(fault.Usage, "a step of its recipe needs a model, since %s", recipes[i].ModelStep()).
				WithHint("say more in the sentence or write exact steps, and %s", record))
		}
	}
	for _, n := range g.judged {
		r.Fail(n, fault.New(fault.Usage, "a model must judge this, and a frozen run asks none").
			WithHint("use a text, element or file check, or run it with a model: run-task goal --update %s", notation.JoinCommand([]string{g.File})))
	}
	return g.locate(r.Mistakes...)
}

// ReplayOf says how a goal is run. In CI, healing would hide a regression.
func (r *Runner) ReplayOf(g *Goal) loop.Replay {
	if _, err := os.Stat(g.RecipeFile()); err == nil && r.InCI && !r.Update && !r.RecipesInStore {
		return cmp.Or(r.Task.Replay, loop.Frozen)
	}
	return r.Task.Replay
}

// recipeFileOf keeps a run without replay from replacing what was committed, unless that is asked for.
func (r *Runner) recipeFileOf(g *Goal) string {
	if r.RecipesInStore || r.Task.Replay == loop.NoReplay && !r.Update {
		return ""
	}
	return g.RecipeFile()
}

// dropStaleRecipes removes those of sentences that the goal no longer has.
func (g *Goal) dropStaleRecipes() error {
	recipes, skipped, err := recipe.Load(g.RecipeFile())
	current := slices.DeleteFunc(slices.Clone(recipes), func(r *recipe.Recipe) bool {
		return !slices.ContainsFunc(g.sentences, func(s sentence) bool { return s.name == r.Task })
	})
	if err != nil || len(skipped) > 0 || len(current) == len(recipes) {
		return err
	}
	return recipe.Save(g.RecipeFile(), current)
}

// templateOf tells the loop which parts of a do step's sentence are values.
func (p *play) templateOf(n *notation.Node) loop.Template {
	t := loop.Template{Values: p.valuesIn(n), Folders: map[string]string{"workdir": p.vars["workdir"].Text, "goaldir": p.vars["goaldir"].Text}}
	if i := slices.IndexFunc(p.goal.sentences, func(s sentence) bool { return s.node == n }); i >= 0 {
		t.Name = p.goal.sentences[i].name
	}
	return t
}

func (r *reader) valuesIn(n *notation.Node) map[string]string {
	values := map[string]string{}
	for _, name := range notation.References(n) {
		if value, err := r.lookUp(name); err == nil && !value.Later && !IsReserved(name) && !r.isKept(name) {
			values[name] = value.Text
		}
	}
	return values
}
