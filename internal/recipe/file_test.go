package recipe_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
)

func awkward(random *rand.Rand) (text string) {
	pieces := []string{"$", "{", "}", "${x}", "${*}", "$$", `"`, "'", `\`, ": ", "#", " ", "保存", "é", "7", "a", "(", ".*", "\u2028", "\ue000"}
	for range 1 + random.IntN(5) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func TestAnyTextSurvivesTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := 0; i < 500 && !t.Failed(); i++ {
		title, button, typed := "t"+awkward(random), "b"+awkward(random)+"b", "w"+awkward(random)+"w"
		empty, filled := screen(title, "textbox F", "button "+button), screen(title, "textbox F="+typed, "button "+button)
		sentence := "Enter " + typed + " now"
		r := begin(sentence, empty).do(action.Type, "F", typed, filled).click(button, screen(title, "text Done")).compile(t)
		wantPlay(t, r, sentence, "type F "+typed+"; click "+button, empty, filled)
	}
}

func TestDamagedFilesAreReadOrRefused(t *testing.T) {
	whole, random := recipe.Format(sender(t)), rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		from := random.IntN(len(whole))
		damaged := whole[:from] + []string{"", awkward(random)}[random.IntN(2)] + whole[min(len(whole), from+random.IntN(60)):]
		recipes, _, _ := recipe.Parse(damaged)
		for _, r := range recipes {
			if again, skipped, err := recipe.Parse(recipe.Format(r)); len(again) != 1 {
				t.Fatalf("%v %v, after it was read from\n%s", skipped, err, damaged)
			}
			play(r.Play(recipe.Sentence{Text: sending}), form("", ""), form("hi", ""), form("hi", "on"))
		}
	}
}

func TestLoad(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a"+recipe.FileSuffix)
	if err := recipe.Save(file, []*recipe.Recipe{typing("Type hi", "hi").compile(t), sender(t)}); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(file)
	load := func(old, damaged string) ([]*recipe.Recipe, []error, error) {
		if err := os.WriteFile(file, []byte(strings.Replace(string(saved), old, damaged, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		return recipe.Load(file)
	}
	if recipes, skipped, err := load("- click:", "- run:"); len(recipes) != 1 || len(skipped) != 1 || !strings.Contains(skipped[0].Error(), "line 9") || err != nil {
		t.Errorf("with one corrupt: %d recipes, %v, %v", len(recipes), skipped, err)
	}
	if recipes, skipped, err := load("recipes:", "<<<<<<< ours\nrecipes:"); len(recipes) != 0 || len(skipped) != 1 || err != nil {
		t.Errorf("with a conflict: %d recipes, %v, %v", len(recipes), skipped, err)
	}
	if _, _, err := load("version: 1", "version: 2"); !errors.Is(err, recipe.ErrTooNew) {
		t.Errorf("with a later version: %v", err)
	}
}

func TestSavingIntoAMissingFolderFails(t *testing.T) {
	file := filepath.Join(t.TempDir(), "missing", "a"+recipe.FileSuffix)
	if err := recipe.Save(file, []*recipe.Recipe{sender(t)}); err == nil {
		t.Error("it is said to be saved")
	}
	if err := recipe.Save(file, nil); err != nil {
		t.Errorf("with nothing to save: %v", err)
	}
}
