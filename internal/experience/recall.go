package experience

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"
)

// Recall returns up to three runs whose tasks are similar to this one, the best first. It prefers the same app, and then
// the newer. It has the best that completed and the best that did not, and no two of one outcome with the same task or outline.
func (s *Store) Recall(ctx context.Context, task, app string) ([]Run, error) {
	terms := termsOf(cut(task, maxTask))
	if len(terms) == 0 {
		return nil, nil
	}
	var matches []match
	err := s.read(ctx, func(tx *sql.Tx) error {
		search, err := newSearch(ctx, tx, terms, app)
		if err == nil {
			matches, err = search.matches(ctx, tx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return choose(matches), nil
}

type match struct {
	Run
	rank float32
}

// matches returns similar runs, the best first.
func (s *search) matches(ctx context.Context, tx *sql.Tx) (matches []match, err error) {
	ids, err := s.candidates(ctx, tx)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	var r Run
	var when int64
	err = each(ctx, tx, "SELECT time, task, app, completed, reason, outline, name FROM runs WHERE id IN "+places(len(ids))+" ORDER BY id DESC",
		ids, []any{&when, &r.Task, &r.App, &r.Completed, &r.Reason, &r.Outline, &r.Name}, func() error {
			r.Time = time.UnixMicro(when)
			if rank := s.rank(r); rank > 0 {
				matches = append(matches, match{r, rank})
			}
			return nil
		})
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(b.rank, a.rank), b.Time.Compare(a.Time)) })
	return matches, err
}

func choose(matches []match) (chosen []Run) {
	// The last place is kept for the best of the other outcome.
	other := slices.IndexFunc(matches, func(m match) bool { return m.Completed != matches[0].Completed })
	for i, m := range matches {
		room := maxRecalled - len(chosen)
		if i < other {
			room--
		}
		if room > 0 && !slices.ContainsFunc(chosen, m.isLike) {
			chosen = append(chosen, m.Run)
		}
	}
	return chosen
}

func (r Run) isLike(other Run) bool {
	return r.Completed == other.Completed && (wording(r.Task) == wording(other.Task) || wording(r.Outline) == wording(other.Outline))
}
