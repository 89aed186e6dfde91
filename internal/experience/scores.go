package experience

import (
	"context"
	"database/sql"
	"math/bits"
)

// A recipe is retired when it has failed so often among its last so many runs.
const retiringFailures, recentRuns = 2, 3

// Score notes how a replay went. It goes by the recipe's text, so it also serves recipes that live in files.
// One that has failed twice among its last three runs is retired, until its score is cleared.
func (s *Store) Score(ctx context.Context, text string, passed bool) (retired bool, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		var replays, failures int
		var recent uint // a bit for each run, set for a failure
		var wasRetired bool
		_, err := found(tx.QueryRowContext(ctx, "SELECT replays, failures, recent, retired FROM scores WHERE digest = ?", digest(text)).
			Scan(&replays, &failures, &recent, &wasRetired))
		if err != nil {
			return err
		}
		if recent = recent << 1 % (1 << recentRuns); !passed {
			recent, failures = recent|1, failures+1
		}
		retired = wasRetired || bits.OnesCount(recent) >= retiringFailures
		_, err = tx.ExecContext(ctx, "REPLACE INTO scores VALUES (?, ?, ?, ?, ?)", digest(text), replays+1, failures, recent, retired)
		return err
	})
	return retired && err == nil, err
}

// IsRetired reports whether the recipe with this text is retired.
func (s *Store) IsRetired(ctx context.Context, text string) (retired bool, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		_, err := found(tx.QueryRowContext(ctx, "SELECT retired FROM scores WHERE digest = ?", digest(text)).Scan(&retired))
		return err
	})
	return retired, err
}

// ClearScore makes the recipe with this text as new.
func (s *Store) ClearScore(ctx context.Context, text string) error {
	return s.write(ctx, func(tx *sql.Tx) error { return clearScore(ctx, tx, text) })
}

func clearScore(ctx context.Context, tx *sql.Tx, text string) error {
	_, err := remove(ctx, tx, "scores WHERE digest = ?", digest(text))
	return err
}
