package experience

import (
	"fmt"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
)

func TestWords(t *testing.T) {
	ctx, s := t.Context(), open(t, t.TempDir())
	want := action.Target{Role: "button", Name: "Save", In: "Editor"}
	must(t, s.LearnWord(ctx, "Éditeur", "the disk", action.Target{Name: "Old"}))
	must(t, s.LearnWord(ctx, "éditeur", "The  Disk…", want))
	if got, known, err := s.Meaning(ctx, "ÉDITEUR", "the disk"); !known || got != want {
		t.Errorf("got %v, %v", got, err)
	}
	if _, known, _ := s.Meaning(ctx, "other", "the disk"); known {
		t.Error("another app knows it")
	}
	must(t, s.ForgetWord(ctx, "Éditeur", "THE DISK"))
	for _, w := range []Word{{"a", " ", want}, {"a", strings.Repeat("x", maxPhrase+1), want}, {"a", "b", action.Target{Mark: 3}}, {App: "a", Phrase: "b"}} {
		if s.LearnWord(ctx, w.App, w.Phrase, w.Target) == nil {
			t.Errorf("learned %v", w)
		}
	}
	if words, err := s.Words(ctx, ""); err != nil || len(words) > 0 {
		t.Errorf("left: %v, %v", words, err)
	}
}

func TestRecipesReplaceEachOther(t *testing.T) {
	ctx, s := t.Context(), open(t, t.TempDir())
	expect := func(fits func(string) bool, want string) {
		t.Helper()
		recipes, err := s.Recipes(ctx, fits)
		got := ""
		for _, r := range recipes {
			got += fmt.Sprintf("%d%s:%d/%d ", r.ID, r.Text, r.Failures, r.Replays)
		}
		if err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	for _, r := range []Recipe{{App: "pad", Task: "save", Text: "a"}, {App: "calc", Task: "save", Text: "b"}, {App: "pad", Task: "wrap", Text: "c"}} {
		must(t, s.PutRecipe(ctx, r, 0))
	}
	for _, text := range []string{"b", "d"} {
		_, err := s.Score(ctx, text, false)
		must(t, err)
	}
	expect(func(task string) bool { return task == "save" }, "2b:1/1 1a:0/0 ")
	must(t, s.PutRecipe(ctx, Recipe{App: "PAD", Task: "save", Text: "d"}, 3))
	expect(nil, "4d:0/0 2b:1/1 ")

	imported := []Recipe{{Task: "new", Text: "e"}, {App: "calc", Task: "save", Text: "b"}}
	if s.Import(ctx, imported, []Word{{}}) == nil || s.PutRecipe(ctx, Recipe{Text: strings.Repeat("x", maxRecipeText+1)}, 2) == nil {
		t.Error("an empty word or a huge recipe was stored")
	}
	expect(nil, "4d:0/0 2b:1/1 ")
	must(t, s.Import(ctx, imported, nil))
	expect(nil, "5e:0/0 4d:0/0 2b:1/1 ")
}

func TestTwoFailuresInThreeRetire(t *testing.T) {
	ctx, s := t.Context(), open(t, t.TempDir())
	for history, want := range map[string]bool{"f": false, "ff": true, "fpf": true, "fppf": false, "fppfppf": false, "ffpppp": true} {
		var got bool
		var err error
		for _, outcome := range history {
			got, err = s.Score(ctx, history, outcome == 'p')
			must(t, err)
		}
		if stored, err := s.IsRetired(ctx, history); got != want || stored != want {
			t.Errorf("%s: %v and %v, %v", history, got, stored, err)
		}
		must(t, s.ClearScore(ctx, history))
		if got, err := s.Score(ctx, history, false); got || err != nil {
			t.Errorf("%s, cleared: %v, %v", history, got, err)
		}
	}
}
