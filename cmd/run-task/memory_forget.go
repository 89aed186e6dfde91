package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
)

func newMemoryForgetCommand(out *console) *cobra.Command {
	var what experience.Selection
	command := &cobra.Command{
		Use:   "forget ID... | --word PHRASE --app APP | --app APP | --all",
		Short: "Erase recipes, pages, pictures, a word, all of an app, or everything",
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, arg := range args {
				if err := selectID(&what, arg); err != nil {
					return err
				}
			}
			if err := checkSelection(what, cmd.Flag("word").Changed, cmd.Flag("app").Changed); err != nil {
				return err
			}
			return withMemory(cmd.Context(), out, experience.Open, func(store *experience.Store) error {
				gone, err := store.Forget(cmd.Context(), what)
				if err == nil && !what.All && gone == (experience.Counts{}) {
					return fault.New(fault.Usage, "nothing of that name is remembered").WithHint("run-task memory lists the apps and words")
				}
				if err == nil {
					out.say("forgot %s, %s and %s%s", count(gone.Recipes, "recipe"), count(gone.Words, "word"), count(gone.Runs, "run"), andPictures(gone.Pictures))
				}
				return err
			})
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&what.Phrase, "word", "", "forget what this `phrase` means in the app")
	flags.StringVar(&what.App, "app", "", "forget this `app`'s recipes, words, pictures and runs")
	flags.BoolVar(&what.All, "all", false, "forget everything")
	return command
}

func selectID(what *experience.Selection, text string) error {
	for letter, ids := range map[string]*[]int64{"": &what.Recipes, "p": &what.Pages, "c": &what.Pictures} {
		if id, isID := idAfter(letter, text); isID {
			*ids = append(*ids, id)
			return nil
		}
	}
	return fault.New(fault.Usage, "%s is not an id, such as 7 for a recipe, p3 for a page or c12 for a picture", excerpt.Quote(text, 40)).
		WithHint("run-task memory lists them")
}

// checkSelection keeps a slip, such as an empty variable after --word, from forgetting more than was meant.
func checkSelection(what experience.Selection, hasWord, hasApp bool) error {
	hasIDs := len(what.Recipes)+len(what.Pages)+len(what.Pictures) > 0
	switch {
	case hasWord && (!hasApp || strings.TrimSpace(what.Phrase) == ""):
		return fault.New(fault.Usage, "--word needs a phrase and its app").WithHint("try run-task memory forget --word PHRASE --app APP")
	case hasApp && !hasWord && strings.TrimSpace(what.App) == "":
		return fault.New(fault.Usage, "--app needs a name").WithHint("--all forgets every app")
	case what.All && (hasIDs || hasApp), !what.All && hasIDs == hasApp:
		return fault.New(fault.Usage, "name one thing to forget").WithHint("give ids, --word with --app, --app, or --all")
	}
	return nil
}
