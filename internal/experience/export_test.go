package experience

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
)

func TestLongExportIsReadBackWhole(t *testing.T) {
	var recipes []*recipe.Recipe
	var words []Word
	for i := range 5000 {
		text := fmt.Sprint("null: \"${a}\" {{B}} #1 \\ 保存 🙂\x1b\u2028\n---\n", i)
		recipes = append(recipes, &recipe.Recipe{Task: text})
		words = append(words, Word{Phrase: text, Target: action.Target{Role: "button", Name: text}})
	}
	text := FormatExport(recipes, words, nil)
	file, err := ReadExport(text + "  - oops\n")
	must(t, err)
	isSame := func(a Recipe, b *recipe.Recipe) bool { return a.Task == b.Task }
	if !slices.Equal(file.Words, words) || !slices.EqualFunc(file.Recipes, recipes, isSame) {
		t.Errorf("read %d recipes and %d words", len(file.Recipes), len(file.Words))
	}
	if line := fmt.Sprintf("line %d:", strings.Count(text, "\n")+1); len(file.Skipped) != 1 || !strings.Contains(file.Skipped[0], line) {
		t.Errorf("want one warning, at %s got %.300q", line, file.Skipped)
	}
}
