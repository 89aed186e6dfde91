package experience

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/runtask/runtask/fault"
)

// A Selection says what to forget. Only the first of these that is set counts: All, the ids, a Phrase in App, all of App.
type Selection struct {
	All                      bool
	Recipes, Pages, Pictures []int64
	Phrase, App              string
}

// Counts say how much was forgotten.
type Counts struct{ Recipes, Words, Runs, Pictures int }

// Forget removes what is selected, and leaves none of its text or pictures in the file or its log. For that it
// writes the whole file anew. If one of the ids is not there, nothing is forgotten.
func (s *Store) Forget(ctx context.Context, what Selection) (gone Counts, err error) {
	err = s.write(ctx, func(tx *sql.Tx) (err error) {
		gone = Counts{}
		switch {
		case what.All:
			if _, err = tx.ExecContext(ctx, "DELETE FROM scores; DELETE FROM postings"); err == nil {
				gone, err = forgetWhere(ctx, tx, "true")
			}
		case len(what.Recipes)+len(what.Pages)+len(what.Pictures) > 0:
			if gone.Recipes, err = forgetRecipes(ctx, tx, what.Recipes); err == nil {
				gone.Pictures, err = forgetPictures(ctx, tx, what.Pages, what.Pictures)
			}
		case what.Phrase != "":
			gone.Words, err = deleteWord(ctx, tx, what.App, what.Phrase)
		case what.App != "":
			gone, err = forgetWhere(ctx, tx, "app_key = ?", appKey(what.App))
		}
		return err
	})
	if err != nil {
		return Counts{}, err
	}
	if err := s.explain(s.scrub(ctx)); err != nil {
		return gone, fmt.Errorf("it is forgotten, but its text may still be in the file: %w", err)
	}
	return gone, nil
}

func forgetWhere(ctx context.Context, tx *sql.Tx, where string, args ...any) (gone Counts, err error) {
	if gone.Recipes, err = deleteRecipes(ctx, tx, where, args...); err != nil {
		return gone, err
	}
	if gone.Words, err = remove(ctx, tx, "words WHERE "+where, args...); err != nil {
		return gone, err
	}
	if gone.Runs, err = remove(ctx, tx, "runs WHERE "+where, args...); err != nil {
		return gone, err
	}
	if gone.Pictures, err = remove(ctx, tx, "controls WHERE page IN (SELECT id FROM pages WHERE "+where+")", args...); err != nil {
		return gone, err
	}
	return gone, cmp.Or(sweepPages(ctx, tx), sweepIndex(ctx, tx))
}

func forgetRecipes(ctx context.Context, tx *sql.Tx, ids []int64) (int, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	for _, id := range ids {
		if count, err := deleteRecipes(ctx, tx, "id = ?", id); err != nil {
			return 0, err
		} else if count == 0 {
			return 0, noRecipe(id)
		}
	}
	return len(ids), nil
}

func forgetPictures(ctx context.Context, tx *sql.Tx, pages, pictures []int64) (gone int, err error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(pictures))) {
		if count, err := remove(ctx, tx, "controls WHERE id = ?", id); err != nil || count == 0 {
			return 0, cmp.Or(err, notThere("picture c", id))
		}
		gone++
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(pages))) {
		if count, err := remove(ctx, tx, "pages WHERE id = ?", id); err != nil || count == 0 {
			return 0, cmp.Or(err, notThere("page p", id))
		}
		count, err := remove(ctx, tx, "controls WHERE page = ?", id)
		if gone += count; err != nil {
			return 0, err
		}
	}
	return gone, sweepPages(ctx, tx)
}

func noRecipe(id int64) error { return notThere("recipe ", id) }

func notThere(kind string, id int64) error {
	return fault.New(fault.Usage, "there is no %s%d", kind, id).WithHint("run-task memory lists them")
}

func remove(ctx context.Context, tx *sql.Tx, from string, args ...any) (int, error) {
	result, err := tx.ExecContext(ctx, "DELETE FROM "+from, args...)
	if err != nil {
		return 0, err
	}
	count, err := result.RowsAffected()
	return int(count), err
}

// scrub does what secure_delete does not: a row that has moved between pages leaves copies, and the log has old pages.
func (s *Store) scrub(ctx context.Context) error {
	err := patiently(ctx, func() error {
		_, err := s.db.ExecContext(ctx, "VACUUM")
		return err
	})
	if err != nil {
		return err
	}
	return patiently(ctx, func() error {
		var isBlocked bool
		err := s.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBlocked, new(int), new(int))
		if err == nil && isBlocked {
			return errInUse
		}
		return err
	})
}
