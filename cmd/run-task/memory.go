package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/recipe"
)

func newMemoryCommand(out *console) *cobra.Command {
	command := newMemoryListCommand(out)
	command.Use, command.Short = "memory", "List, show, rename, draw, clean, forget, export and import what was learned"
	command.AddCommand(
		newMemoryListCommand(out),
		newMemoryShowCommand(out),
		newMemoryRenameCommand(out),
		newMemorySheetCommand(out),
		newMemoryCleanCommand(out),
		newMemoryForgetCommand(out),
		newMemoryExportCommand(out),
		newMemoryImportCommand(out),
	)
	return command
}

// withMemory opens the store with [experience.Open] or [experience.OpenToRead] for the time of a call.
func withMemory(ctx context.Context, out *console, open func(context.Context, string) (*experience.Store, error), use func(*experience.Store) error) error {
	dir, err := home.Dir(os.Getenv)
	if err != nil {
		return err
	}
	store, err := open(ctx, dir)
	if err != nil {
		return err
	}
	defer out.close(store)
	return use(store)
}

// parseStored warns of a corrupt recipe, and returns nil for it.
func parseStored(out *console, stored experience.Recipe) *recipe.Recipe {
	recipes, skipped, err := recipe.Parse(stored.Text)
	switch {
	case err != nil:
	case len(skipped) > 0:
		err = skipped[0]
	case len(recipes) != 1:
		err = fmt.Errorf("it has %d recipes in it", len(recipes))
	default:
		return recipes[0]
	}
	out.notice(fmt.Sprintf("recipe %d is corrupt, and is neither replayed nor exported: %v", stored.ID, err))
	return nil
}

func recipeID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fault.New(fault.Usage, "%s is not a recipe's id", excerpt.Quote(text, 40)).WithHint("run-task memory lists them")
	}
	return id, nil
}

// andPictures ends a count of what is remembered. Most apps have no pictures, and then it says nothing.
func andPictures(pictures int) string {
	if pictures == 0 {
		return ""
	}
	return ", with " + count(pictures, "picture")
}

func countPictures(pages []album.Page) (pictures int) {
	for _, page := range pages {
		pictures += len(page.Controls)
	}
	return pictures
}

func newMemoryShowCommand(out *console) *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Print a recipe",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fault.New(fault.Usage, "name one recipe").WithHint("run-task memory lists them")
			}
			id, err := recipeID(args[0])
			if err != nil {
				return err
			}
			return withMemory(cmd.Context(), out, experience.OpenToRead, func(store *experience.Store) error {
				stored, err := store.Recipe(cmd.Context(), id)
				if err == nil {
					parseStored(out, stored)
					out.say("%s", strings.Map(printable, strings.TrimSuffix(stored.Text, "\n")))
				}
				return err
			})
		},
	}
}
