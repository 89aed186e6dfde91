package recipe_test

import (
	"context"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// screen makes a frame with a line for each element: "button Save", "textbox Name=Ada", "checkbox Urgent=on", "text Saved".
// An "item" is a row of the one list. A title that ends in ! is a dialog's.
func screen(title string, lines ...string) *som.Frame {
	w := platform.Window{ID: 1, App: "app", Title: title, Active: true}
	if name, isDialog := strings.CutSuffix(title, "!"); isDialog {
		w.ID, w.Owner, w.Title = platform.WindowID(1+len(name)), 1, name
	}
	f := &som.Frame{Window: w, Shown: []platform.Window{w}, Marks: []int{0}}
	f.Elements = []som.Element{{Element: platform.Element{Ref: "list", Parent: -1, Window: w.ID, Role: platform.RoleList}}}
	for i, line := range lines {
		role, rest, _ := strings.Cut(line, " ")
		e := som.Element{Element: platform.Element{Parent: -1, Window: w.ID, Role: platform.Role(role), Bounds: image.Rect(0, 40*i, 200, 40*i+20)}, Control: role != "text"}
		e.Name, e.Value, _ = strings.Cut(rest, "=")
		switch e.Ref = role + e.Name; {
		case role == "item":
			e.Parent = 0
		case role == "textbox":
			e.State = platform.Editable
		case e.Value == "on":
			e.State, e.Value = platform.Checked, ""
		}
		f.Elements = append(f.Elements, e)
	}
	return f
}

// withMore gives a frame's list more rows out of sight.
func withMore(f *som.Frame) *som.Frame {
	f.Elements[0].State, f.Elements[0].Bounds = platform.Overflows, image.Rect(0, 0, 200, 400)
	return f
}

// A tour is a run through made-up frames.
type tour struct {
	recipe.Lesson
}

func begin(sentence string, first *som.Frame) *tour {
	return &tour{recipe.Lesson{Sentence: recipe.Sentence{Text: sentence}, First: first, Last: first}}
}

func moveOf(before *som.Frame, verb action.Verb, name, text string, after *som.Frame) recipe.Move {
	m := recipe.Move{Action: action.Action{Verb: verb, Target: action.Target{Name: name}, Text: text}, Effect: action.Changed, Before: before, After: after}
	if found := before.Where(func(e *som.Element) bool { return e.Name == name && name != "" }); len(found) > 0 {
		m.At = found[0]
	}
	if after == before {
		m.Effect = action.Unchanged
	}
	if verb == action.Read {
		m.Action.Text, m.Action.As, m.Kept, m.After = "", "kept", text, nil
	}
	return m
}

// do adds a move. With no frame after it, it has shown no effect.
func (t *tour) do(verb action.Verb, name, text string, after *som.Frame) *tour {
	if after == nil {
		after = t.Last
	}
	t.Moves, t.Last = append(t.Moves, moveOf(t.Last, verb, name, text, after)), after
	return t
}

func (t *tour) click(name string, after *som.Frame) *tour { return t.do(action.Click, name, "", after) }

// compile also takes the recipe through its file.
func (t *tour) compile(tb testing.TB) *recipe.Recipe {
	tb.Helper()
	text := recipe.Format(recipe.Compile(t.Lesson))
	recipes, skipped, err := recipe.Parse(text)
	if len(recipes) != 1 || recipe.Format(recipes...) != text {
		tb.Fatalf("%v %v in\n%s", err, skipped, text)
	}
	return recipes[0]
}

// play shows a player frames in turn, and tells what it does with each, after the longest wait.
func play(p *recipe.Player, frames ...*som.Frame) string {
	var told []string
	for _, f := range frames {
		cue, err := p.Next(f, 0)
		if err != nil {
			cue, err = p.Next(f, time.Hour)
		}
		switch {
		case err != nil:
			return strings.Join(append(told, "drift"), "; ")
		case cue == nil:
			return strings.Join(append(told, "end"), "; ")
		}
		order := cue.Order()
		move := recipe.Move{Before: f, Effect: action.Changed}
		if told = append(told, strings.TrimSpace(fmt.Sprint(order.Verb, " ", order.Target.Name, " ", order.Text))); order.Verb == action.Read {
			match, _ := cue.Find(context.Background(), f, order.Target)
			if move.Kept = match.Element.Value; move.Kept == "" {
				move.Kept = match.Element.Name
			}
		}
		if p.Sent(cue, move) != nil {
			return strings.Join(append(told, "drift"), "; ")
		}
	}
	return strings.Join(told, "; ")
}

func wantPlay(t *testing.T, r *recipe.Recipe, sentence, want string, frames ...*som.Frame) *recipe.Player {
	t.Helper()
	s, got := recipe.Sentence{Text: sentence}, "no fit"
	var p *recipe.Player
	if s.MayFit(r.Task) && s.Choose([]*recipe.Recipe{r}) != nil {
		p = r.Play(s)
		got = play(p, frames...)
	}
	if got != want {
		t.Errorf("%s\n got: %s\nwant: %s\n%s", sentence, got, want, recipe.Format(r))
	}
	return p
}
