package experience

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/spelling"
)

// A Word is what a phrase means in an app. Both are compared by [spelling.Key].
type Word struct {
	App    string        `json:"app"`
	Phrase string        `json:"phrase"`
	Target action.Target `json:"target"`
}

// validate reports whether w can be stored.
func (w Word) validate() error {
	switch {
	case spelling.Key(w.Phrase) == "":
		return fault.New(fault.Usage, "a word needs a phrase")
	case w.Target.IsZero() || w.Target.Mark != 0 || w.Target.Point != nil:
		return fault.New(fault.Usage, "a word needs a target that describes an element, and not a mark or a point")
	}
	return cmp.Or(within("an app's name", w.App, maxName), within("a phrase", w.Phrase, maxPhrase), within("a word's target", w.targetJSON(), maxTarget))
}

func (w Word) targetJSON() string {
	data, _ := json.Marshal(w.Target) // it has only text and numbers
	return string(data)
}

func (s *Store) readTarget(text string) (t action.Target, err error) {
	if err := json.Unmarshal([]byte(text), &t); err != nil {
		return action.Target{}, s.damaged(err)
	}
	return t, nil
}

// Meaning returns the target that a phrase stands for in an app.
func (s *Store) Meaning(ctx context.Context, app, phrase string) (t action.Target, known bool, err error) {
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		var target string
		known, err = found(tx.QueryRowContext(ctx, "SELECT target FROM words WHERE app_key = ? AND phrase_key = ?",
			appKey(app), spelling.Key(phrase)).Scan(&target))
		if known {
			t, err = s.readTarget(target)
		}
		return err
	})
	return t, known && err == nil, err
}

// LearnWord sets what a phrase means in an app.
func (s *Store) LearnWord(ctx context.Context, app, phrase string, t action.Target) error {
	return s.write(ctx, func(tx *sql.Tx) error { return putWord(ctx, tx, Word{app, phrase, t}) })
}

func putWord(ctx context.Context, tx *sql.Tx, w Word) error {
	if err := w.validate(); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "REPLACE INTO words VALUES (?, ?, ?, ?, ?)", appKey(w.App), spelling.Key(w.Phrase), w.App, w.Phrase, w.targetJSON())
	return err
}

// ForgetWord drops a meaning, if there is one. To leave no trace of it in the file takes [Store.Forget].
func (s *Store) ForgetWord(ctx context.Context, app, phrase string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := deleteWord(ctx, tx, app, phrase)
		return err
	})
}

func deleteWord(ctx context.Context, tx *sql.Tx, app, phrase string) (int, error) {
	return remove(ctx, tx, "words WHERE app_key = ? AND phrase_key = ?", appKey(app), spelling.Key(phrase))
}

// Words returns the words of an app, or with "", all, by app and phrase.
func (s *Store) Words(ctx context.Context, app string) (words []Word, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		words = nil
		var w Word
		var target string
		return each(ctx, tx, "SELECT app, phrase, target FROM words WHERE ? IN ('', app_key) ORDER BY app_key, phrase_key",
			[]any{appKey(app)}, []any{&w.App, &w.Phrase, &target}, func() (err error) {
				w.Target, err = s.readTarget(target)
				words = append(words, w)
				return err
			})
	})
	return words, err
}
