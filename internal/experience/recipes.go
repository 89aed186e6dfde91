package experience

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/spelling"
)

// A Recipe is a stored way to do a task. The store does not read its Text.
type Recipe struct {
	ID              int64
	App, Task, Text string
	// Learned is kept to the microsecond. Zero stands for now.
	Learned time.Time
	// The rest is the text's score. Replays counts the failures too.
	Retired           bool
	Replays, Failures int
}

// validate reports whether r can be stored.
func (r Recipe) validate() error {
	return cmp.Or(within("an app's name", r.App, maxName), within("a recipe's task", r.Task, maxRecipeTask), within("a recipe", r.Text, maxRecipeText))
}

// taskKey keeps case, since a task may say what to type.
func taskKey(task string) []byte { return digest(spelling.Plain(task)) }

// Recipes returns the recipes whose tasks fit, retired ones too, newest first. A nil fits stands for all.
func (s *Store) Recipes(ctx context.Context, fits func(task string) bool) (recipes []Recipe, err error) {
	var heads []Recipe
	err = s.read(ctx, func(tx *sql.Tx) error {
		heads = nil
		var r Recipe
		return each(ctx, tx, "SELECT id, task FROM recipes ORDER BY learned DESC, id DESC", nil, []any{&r.ID, &r.Task}, func() error {
			heads = append(heads, r)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	// Fits is called between the transactions, so that it may use the store.
	heads = slices.DeleteFunc(heads, func(r Recipe) bool { return fits != nil && !fits(r.Task) })
	err = s.read(ctx, func(tx *sql.Tx) error {
		recipes = nil
		for _, head := range heads {
			if r, isStored, err := readRecipe(ctx, tx, head.ID); err != nil {
				return err
			} else if isStored {
				recipes = append(recipes, r)
			}
		}
		return nil
	})
	return recipes, err
}

// Recipe returns the recipe with an id.
func (s *Store) Recipe(ctx context.Context, id int64) (r Recipe, err error) {
	isStored := false
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		r, isStored, err = readRecipe(ctx, tx, id)
		return err
	})
	if err == nil && !isStored {
		err = noRecipe(id)
	}
	return r, err
}

func readRecipe(ctx context.Context, tx *sql.Tx, id int64) (r Recipe, isStored bool, err error) {
	var learned int64
	isStored, err = found(tx.QueryRowContext(ctx, `SELECT id, app, task, text, learned, ifnull(retired, 0), ifnull(replays, 0), ifnull(failures, 0)
		FROM recipes LEFT JOIN scores USING (digest) WHERE id = ?`, id).
		Scan(&r.ID, &r.App, &r.Task, &r.Text, &learned, &r.Retired, &r.Replays, &r.Failures))
	r.Learned = time.UnixMicro(learned)
	return r, isStored, err
}

// PutRecipe stores a recipe under a new id and with a clean score. It takes the place of
// the one with the same app and task, and of the one whose id is replaces, unless that is 0.
func (s *Store) PutRecipe(ctx context.Context, r Recipe, replaces int64) error {
	return s.write(ctx, func(tx *sql.Tx) error { return putRecipe(ctx, tx, r, replaces) })
}

func putRecipe(ctx context.Context, tx *sql.Tx, r Recipe, replaces int64) error {
	if err := r.validate(); err != nil {
		return err
	}
	app, task := appKey(r.App), taskKey(r.Task)
	if _, err := deleteRecipes(ctx, tx, "id = ? OR app_key = ? AND task_key = ?", replaces, app, task); err != nil {
		return err
	}
	if err := clearScore(ctx, tx, r.Text); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "INSERT INTO recipes (app_key, task_key, digest, learned, app, task, text) VALUES (?, ?, ?, ?, ?, ?, ?)",
		app, task, digest(r.Text), micros(r.Learned), r.App, r.Task, r.Text)
	return err
}

// deleteRecipes takes their scores with them.
func deleteRecipes(ctx context.Context, tx *sql.Tx, where string, args ...any) (int, error) {
	if _, err := remove(ctx, tx, "scores WHERE digest IN (SELECT digest FROM recipes WHERE "+where+")", args...); err != nil {
		return 0, err
	}
	return remove(ctx, tx, "recipes WHERE "+where, args...)
}

// Import stores all of the recipes, words and pages, or none. The recipes come newest first, as [Store.Recipes]
// gives them. One that is stored already, to the letter, keeps its id and its score.
func (s *Store) Import(ctx context.Context, recipes []Recipe, words []Word, pages ...album.Page) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, r := range slices.Backward(recipes) {
			var isStored bool
			err := tx.QueryRowContext(ctx, "SELECT count(*) FROM recipes WHERE app_key = ? AND task_key = ? AND text = ?",
				appKey(r.App), taskKey(r.Task), r.Text).Scan(&isStored)
			if err == nil && !isStored {
				err = putRecipe(ctx, tx, r, 0)
			}
			if err != nil {
				return err
			}
		}
		for _, w := range words {
			if err := putWord(ctx, tx, w); err != nil {
				return err
			}
		}
		for _, page := range pages {
			if _, err := revise(ctx, tx, album.Revision{Page: page}); err != nil {
				return err
			}
		}
		return nil
	})
}
