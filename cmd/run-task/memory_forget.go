package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/experience"
)

func newMemoryForgetCommand(out *console) *cobra.Command {
	var what experience.Selection
	command := &cobra.Command{
		Use:   "forget ID... | --word PHRASE --app APP | --app APP | --all",
		Short: "Erase recipes, a word, all of an app, or everything",
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, arg := range args {
				id, err := recipeID(arg)
				if err != nil {
					return err
				}
				what.Recipes = append(what.Recipes, id)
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
					out.say("forgot %s, %s and %s", counted(gone.Recipes, "recipe"), counted(gone.Words, "word"), counted(gone.Runs, "run"))
				}
				return err
			})
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&what.Phrase, "word", "", "forget what this `phrase` means in the app")
	flags.StringVar(&what.App, "app", "", "forget this `app`'s recipes, words and runs")
	flags.BoolVar(&what.All, "all", false, "forget everything")
	return command
}

// checkSelection keeps a slip, such as an empty variable after --word, from forgetting more than was meant.
func checkSelection(what experience.Selection, hasWord, hasApp bool) error {
	hasIDs := len(what.Recipes) > 0
	switch {
	case hasWord && (!hasApp || strings.TrimSpace(what.Phrase) == ""):
		return fault.New(fault.Usage, "--word needs a phrase and its app").WithHint("try run-task memory forget --word PHRASE --app APP")
	case hasApp && !hasWord && strings.TrimSpace(what.App) == "":
		return fault.New(fault.Usage, "--app needs a name").WithHint("--all forgets every app")
	case what.All && (hasIDs || hasApp), !what.All && hasIDs == hasApp:
		return fault.New(fault.Usage, "name one thing to forget").WithHint("give ids of recipes, --word with --app, --app, or --all")
	}
	return nil
}
