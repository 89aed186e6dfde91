package experience

import (
	"context"
	"database/sql"
	"fmt"
	"os"
)

// version is kept in PRAGMA user_version. It also covers how tasks are split into terms, and the layout of a posting.
const version = 1

// Ids are never used twice: people name recipes by them, and postings may outlast their runs.
const schema = `
CREATE TABLE runs (
	id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, task TEXT NOT NULL, app TEXT NOT NULL, app_key TEXT NOT NULL,
	completed INTEGER NOT NULL, reason TEXT NOT NULL, outline TEXT NOT NULL, name TEXT NOT NULL, kind BLOB
) STRICT;
CREATE UNIQUE INDEX runs_by_kind ON runs (kind) WHERE kind IS NOT NULL;
CREATE TABLE postings (term TEXT NOT NULL, block INTEGER NOT NULL, list BLOB NOT NULL, UNIQUE (term, block)) STRICT;
CREATE INDEX postings_by_size ON postings (term, length(list));
CREATE TABLE words (
	app_key TEXT NOT NULL, phrase_key TEXT NOT NULL, app TEXT NOT NULL, phrase TEXT NOT NULL, target TEXT NOT NULL,
	UNIQUE (app_key, phrase_key)
) STRICT;
CREATE TABLE recipes (
	id INTEGER PRIMARY KEY AUTOINCREMENT, app_key TEXT NOT NULL, task_key BLOB NOT NULL, digest BLOB NOT NULL, learned INTEGER NOT NULL,
	app TEXT NOT NULL, task TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (app_key, task_key)
) STRICT;
CREATE TABLE scores (
	digest BLOB PRIMARY KEY, replays INTEGER NOT NULL, failures INTEGER NOT NULL, recent INTEGER NOT NULL, retired INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
`

// checkVersion refuses all but a store of this version, and a database with nothing in it.
func (s *Store) checkVersion(ctx context.Context, tx *sql.Tx) (isEmpty bool, err error) {
	var has int
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&has); err != nil {
		return false, err
	}
	if has > version {
		return false, s.tooNew(has)
	}
	var all, ours int
	err = tx.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE name IN ('runs', 'postings', 'words', 'recipes', 'scores'))
		FROM sqlite_schema`).Scan(&all, &ours)
	isEmpty = has == 0 && all == 0
	if err == nil && !isEmpty && (has != version || ours != 5) {
		err = s.damaged("its tables are not run-task's")
	}
	return isEmpty, err
}

// create may be run by many processes at once, and again after one was killed in it.
func (s *Store) create(ctx context.Context) error {
	err := patiently(ctx, func() error {
		// SQLite makes the file, since to close a descriptor of ours would drop the locks of the process's other connections.
		if err := s.db.PingContext(ctx); err != nil {
			return err
		}
		if err := os.Chmod(s.path, 0o600); err != nil { // the log takes the same mode
			return err
		}
		_, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		return err
	})
	if err != nil {
		return err
	}
	return s.transact(ctx, false, func(tx *sql.Tx) error {
		isEmpty, err := s.checkVersion(ctx, tx)
		if err == nil && isEmpty {
			_, err = tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", schema, version))
		}
		return err
	})
}
