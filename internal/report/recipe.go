package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/trace"
)

// recipe adds news of a recipe. Like a notice, it leaves alone the item that is gathering.
func (t *timeline) recipe(r trace.Recipe) {
	it := &item{Kind: "Recipe " + words(r.Event), Title: r.Text, Tone: neutral, Began: t.now, Recipe: &news{Event: r.Event}}
	switch r.Event {
	case trace.RecipeDrifted, trace.RecipeRepaired, trace.RecipeRetired:
		it.Tone = doubt
	case trace.RecipeSkipped:
		it.Kind = "Recipe skipped a step"
	}
	if r.Diff != "" {
		it.Recipe.Diff = &diff{text: text{Text: r.Diff}}
	}
	was := t.source
	if it.Recipe.isLasting() { // it belongs to no line of the goal, least of all the last one that ran
		t.source = trace.Source{Part: "recipes"}
	}
	t.append(it)
	t.source = was
}

// news is what an item tells of a recipe.
type news struct {
	Event trace.RecipeEvent
	Diff  *diff
}

// IsRepair says whether a person should read the diff.
func (n *news) IsRepair() bool { return n.Event == trace.RecipeRepaired }

// isLasting says whether the stored recipe has changed.
func (n *news) isLasting() bool {
	return n.IsRepair() || n.Event == trace.RecipeLearned || n.Event == trace.RecipeRetired
}

// Weight is a class of the style sheet, for the line in the timeline.
func (n *news) Weight() string {
	switch n.Event {
	case trace.RecipeDrifted, trace.RecipeRetired:
		return "loud"
	case trace.RecipeLearned, trace.RecipeRepaired:
		return ""
	}
	return "quiet"
}

// A diff is a unified diff of one recipe.
type diff struct{ text }

type diffLine struct {
	// Class is "file", "hunk", "added", "removed" or "same".
	Class, Text string
}

// Lines keeps each line's sign, so that it can be read without colour.
func (d *diff) Lines() (lines []diffLine) {
	var isInHunk bool // from there on, "---" is a removed line that began with dashes
	for line := range strings.Lines(d.Text) {
		class := "same"
		switch {
		case strings.HasPrefix(line, "@@"):
			class, isInHunk = "hunk", true
		case !isInHunk:
			class = "file"
		case line[0] == '+':
			class = "added"
		case line[0] == '-':
			class = "removed"
		}
		lines = append(lines, diffLine{class, strings.TrimRight(line, "\r\n")})
	}
	return lines
}

// Tally counts the lines that differ, as in "3 lines added, 1 removed".
func (d *diff) Tally() string {
	counts := map[string]int{}
	for _, line := range d.Lines() {
		counts[line.Class]++
	}
	if counts["removed"] == 0 {
		return count(counts["added"], "line") + " added"
	}
	return count(counts["added"], "line") + " added, " + humanize.Comma(int64(counts["removed"])) + " removed"
}

// Recipes is the items that tell of a change to a stored recipe.
func (p *page) Recipes() []*item {
	return slices.DeleteFunc(slices.Clone(p.Items), func(it *item) bool { return it.Recipe == nil || !it.Recipe.isLasting() })
}

// Repairs is those of them that the top of the page points to.
func (p *page) Repairs() []*item {
	return slices.DeleteFunc(p.Recipes(), func(it *item) bool { return !it.Recipe.IsRepair() })
}

// origins counts a run's steps by who chose them. One that sent nothing counts for nobody.
type origins struct {
	Replayed, Model, Exact, Host, NotSent int
	// HasReplay is set even if no step of the recipe could be sent.
	HasReplay bool
}

func originsOf(items []*item) (o origins) {
	for _, it := range items {
		if it.Step == nil {
			continue
		}
		origin := it.Step.Action.Origin
		switch o.HasReplay = o.HasReplay || origin == action.Replay; {
		case it.Step.Effect == action.NotSent:
			o.NotSent++
		case origin == action.Replay:
			o.Replayed++
		case origin == action.Model:
			o.Model++
		case origin == action.User:
			o.Exact++
		case origin == action.Host:
			o.Host++
		}
	}
	return o
}

// Tally is such as "5 replayed, 2 chosen by the model".
func (o origins) Tally() string {
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", what))
		}
	}
	add(o.Replayed, "replayed")
	add(o.Model, "chosen by the model")
	add(o.Exact, "exact")
	add(o.Host, "chosen by another agent")
	add(o.NotSent, "not sent")
	return strings.Join(parts, ", ")
}
