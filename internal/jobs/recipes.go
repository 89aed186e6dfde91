package jobs

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/runtask/runtask/internal/experience"
)

// A sharedRecipe is one machine's recipe on its way to the others.
type sharedRecipe struct {
	App  string `json:"app"`
	Task string `json:"task"`
	Text string `json:"text"`
}

// exportRecipes shares what this machine has learned since then.
func (b *Board) exportRecipes(ctx context.Context, since time.Time) error {
	if !b.db.isShared {
		return nil
	}
	store, err := experience.OpenToRead(ctx, b.options.Home)
	if err != nil {
		return err
	}
	defer store.Close()
	all, err := store.Recipes(ctx, nil)
	if err != nil {
		return err
	}
	return b.db.transact(ctx, func(tx *sql.Tx) error {
		for _, r := range all {
			if r.Learned.Before(since) {
				break
			}
			number, err := next(ctx, tx, "recipes")
			if err == nil { // one that has only been imported meanwhile is no news
				err = execute(ctx, tx, `INSERT INTO recipes VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE
					SET number = $2, machine = $3, recipe = $4 WHERE recipes.recipe <> $4`,
					digest(r.App, r.Task), number, b.machine, encode(sharedRecipe{r.App, r.Task, r.Text}))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// importRecipes takes each of the others' recipes once, so that one which a person has forgotten here stays so.
func (b *Board) importRecipes(ctx context.Context) error {
	if !b.db.isShared {
		return nil
	}
	type numbered struct {
		number int64
		sharedRecipe
	}
	fresh, err := collect(ctx, b.db, func(n *numbered) []any { return []any{&n.number, asJSON{&n.sharedRecipe}} },
		"SELECT number, recipe FROM recipes WHERE number > coalesce((SELECT recipes FROM machines WHERE id = $1), 0) AND machine <> $1 ORDER BY number DESC", b.machine)
	if err != nil || len(fresh) == 0 {
		return b.db.explain(err)
	}
	var recipes []experience.Recipe
	for _, n := range fresh {
		recipes = append(recipes, experience.Recipe{App: n.App, Task: n.Task, Text: n.Text})
	}
	store, err := experience.Open(ctx, b.options.Home)
	if err != nil {
		return err
	}
	if err := errors.Join(store.Import(ctx, recipes, nil), store.Close()); err != nil {
		return err
	}
	return b.db.explain(execute(ctx, b.db, "INSERT INTO machines VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET recipes = $2", b.machine, fresh[0].number))
}
