package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/recipe"
)

// A memoryList is what the store has of one app, or of all.
type memoryList struct {
	Recipes []listedRecipe    `json:"recipes"`
	Words   []experience.Word `json:"words"`
	Runs    int               `json:"runs"`
	Pages   []listedPage      `json:"pages"`

	pages []album.Page
}

type listedRecipe struct {
	ID       int64     `json:"id"`
	App      string    `json:"app"`
	Task     string    `json:"task"`
	Steps    int       `json:"steps"`
	Learned  time.Time `json:"learned"`
	Replays  int       `json:"replays"`
	Failures int       `json:"failures"`
	Retired  bool      `json:"retired"`
	Corrupt  bool      `json:"corrupt"`

	parsed *recipe.Recipe
}

func newMemoryListCommand(out *console) *cobra.Command {
	var app string
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List recipes, newest first, words and pages of pictures, and count runs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch list, err := listMemory(cmd.Context(), out, app); {
			case err != nil:
				return err
			case asJSON:
				out.json(list)
			default:
				out.memory(list)
			}
			return nil
		},
	}
	command.Flags().StringVar(&app, "app", "", "list only this `app`")
	command.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return command
}

func listMemory(ctx context.Context, out *console, app string) (memoryList, error) {
	list := memoryList{Recipes: []listedRecipe{}, Words: []experience.Word{}, Pages: []listedPage{}}
	err := withMemory(ctx, out, experience.OpenToRead, func(store *experience.Store) error {
		recipes, err := store.Recipes(ctx, nil)
		if err != nil {
			return err
		}
		for _, r := range slices.DeleteFunc(recipes, func(r experience.Recipe) bool { return app != "" && !experience.SameApp(app, r.App) }) {
			listed := listedRecipe{ID: r.ID, App: r.App, Task: r.Task, Learned: r.Learned, Replays: r.Replays, Failures: r.Failures, Retired: r.Retired}
			listed.parsed = parseStored(out, r)
			if listed.Corrupt = listed.parsed == nil; !listed.Corrupt {
				listed.Steps = len(listed.parsed.Steps)
			}
			list.Recipes = append(list.Recipes, listed)
		}
		words, err := store.Words(ctx, app)
		if err != nil {
			return err
		}
		list.Words = append(list.Words, words...)
		if list.pages, err = store.Pages(ctx, app); err != nil {
			return err
		}
		for _, page := range list.pages {
			list.Pages = append(list.Pages, listPage(page))
		}
		list.Runs, err = store.CountRuns(ctx, app)
		return err
	})
	return list, err
}

func (c *console) memory(list memoryList) {
	var recipes, words [][]string
	for _, r := range list.Recipes {
		replays, state := strconv.Itoa(r.Replays), "ready"
		if r.Failures > 0 {
			replays += fmt.Sprintf(" (%d failed)", r.Failures)
		}
		if r.Corrupt {
			state = "corrupt"
		} else if r.Retired {
			state = "retired"
		}
		recipes = append(recipes, []string{fmt.Sprint(r.ID), r.App, strconv.Itoa(r.Steps), replays, state, excerpt.Cut(r.Task, 80)})
	}
	for _, w := range list.Words {
		words = append(words, []string{w.App, w.Phrase, w.Target.String()})
	}
	c.section("ID\tAPP\tSTEPS\tREPLAYS\tSTATE\tTASK", recipes)
	c.section("APP\tWORD\tMEANS", words)
	c.pages(list.Pages)
	c.say("%s, %s and %s%s", count(len(recipes), "recipe"), count(len(words), "word"), count(list.Runs, "run"), andPictures(countPictures(list.pages)))
}
