package experience

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"strings"
)

// version is kept in PRAGMA user_version. It also covers how tasks are split into terms, and the layout of a posting.
const version = 2

// withPages is the first version that has the visual memory.
const withPages = 2

// schema is version 1. Ids are never used twice: people name recipes by them, and postings may outlast their runs.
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

// pagesSchema is what version 2 adds. A control's places count from its window's corner.
const pagesSchema = `
CREATE TABLE pages (
	id INTEGER PRIMARY KEY AUTOINCREMENT, app_key TEXT NOT NULL, app TEXT NOT NULL, site TEXT NOT NULL, title TEXT NOT NULL,
	mapped INTEGER NOT NULL, seen INTEGER NOT NULL, changing TEXT NOT NULL
) STRICT;
CREATE INDEX pages_by_app ON pages (app_key, site);
CREATE TABLE controls (
	id INTEGER PRIMARY KEY AUTOINCREMENT, page INTEGER NOT NULL, name TEXT NOT NULL, namer TEXT NOT NULL, words TEXT NOT NULL,
	role TEXT NOT NULL, gone INTEGER NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL,
	box_x INTEGER NOT NULL, box_y INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL, png BLOB NOT NULL
) STRICT;
CREATE INDEX controls_by_page ON controls (page, namer);
`

// checkVersion returns the store's version, or 0 for a database with nothing in it. It refuses a later one, and what is no store.
func (s *Store) checkVersion(ctx context.Context, tx *sql.Tx) (has int, err error) {
	if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&has); err != nil {
		return 0, err
	}
	if has > version {
		return 0, s.tooNew(has)
	}
	var all, ours int
	err = tx.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE name IN ('runs', 'postings', 'words', 'recipes', 'scores', 'pages', 'controls'))
		FROM sqlite_schema`).Scan(&all, &ours)
	tables := [version + 1]int{0, 5, 7}
	if err == nil && (has < 0 || ours != tables[has] || has == 0 && all > 0) {
		err = s.damaged("its tables are not run-task's")
	}
	return has, err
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
	return s.upgrade(ctx)
}

// upgrade brings the store to this version, all at once. It asks anew what that takes, since another process may have come first.
func (s *Store) upgrade(ctx context.Context) error {
	return s.transact(ctx, false, func(tx *sql.Tx) error {
		has, err := s.checkVersion(ctx, tx)
		if err == nil && has < version {
			steps := []string{schema, pagesSchema}[has:]
			_, err = tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d", strings.Join(steps, ""), version))
		}
		return err
	})
}
