package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river/rivermigrate"

	"github.com/runtask/runtask/internal/home"
)

// version covers the tables, the JSON in them, and River's own tables. It must rise when River adds a migration.
const version = 1

// Times are milliseconds of Unix time. A job's columns repeat what is searched for in its record.
const schema = `
CREATE TABLE board (version INTEGER NOT NULL, swept BIGINT NOT NULL, jobs BIGINT NOT NULL, recipes BIGINT NOT NULL);
CREATE TABLE jobs (
	id TEXT PRIMARY KEY, number BIGINT NOT NULL UNIQUE, revision BIGINT NOT NULL, place TEXT NOT NULL, worker TEXT NOT NULL,
	ticket BIGINT NOT NULL, ended BIGINT NOT NULL, kept_on TEXT NOT NULL, record TEXT NOT NULL
);
CREATE INDEX jobs_by_worker ON jobs (worker, ticket) WHERE ended = 0;
CREATE INDEX jobs_by_end ON jobs (ended);
CREATE INDEX jobs_kept ON jobs (kept_on) WHERE kept_on <> '';
CREATE TABLE specs (job TEXT PRIMARY KEY, spec TEXT NOT NULL);
CREATE TABLE accounts (job TEXT NOT NULL, turn INTEGER NOT NULL, account TEXT NOT NULL, PRIMARY KEY (job, turn));
CREATE TABLE observations (job TEXT NOT NULL, number INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (job, number));
CREATE TABLE files (job TEXT NOT NULL, name TEXT NOT NULL, gzipped %s NOT NULL, PRIMARY KEY (job, name));
CREATE TABLE workers (id TEXT PRIMARY KEY, lease BIGINT NOT NULL, offer TEXT NOT NULL);
CREATE TABLE recipes (id TEXT PRIMARY KEY, number BIGINT NOT NULL UNIQUE, machine TEXT NOT NULL, recipe TEXT NOT NULL);
CREATE TABLE machines (id TEXT PRIMARY KEY, recipes BIGINT NOT NULL);
INSERT INTO board VALUES (%d, 0, 0, 0)`

// migrate may be run by many processes at once, and again after one was killed in it.
func (db *database) migrate(ctx context.Context) error {
	if isMade, err := db.checkVersion(ctx); isMade {
		return err
	}
	release, err := db.alone(ctx)
	defer release()
	if err != nil {
		return err
	}
	if isMade, err := db.checkVersion(ctx); isMade {
		return err
	}
	migrator, err := rivermigrate.New(db.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	return db.transact(ctx, func(tx *sql.Tx) error { return execute(ctx, tx, fmt.Sprintf(schema, db.bytes, version)) })
}

// checkVersion takes any failure for tables that are not made yet. To make them then meets its true cause.
func (db *database) checkVersion(ctx context.Context) (isMade bool, err error) {
	var has int
	isMade = db.QueryRowContext(ctx, "SELECT version FROM board").Scan(&has) == nil
	if has > version {
		err = home.TooNew(db.name, has, version)
	}
	return isMade, err
}

// next counts on in a column of the board. Its row stays locked, so numbers are committed in their order.
func next(ctx context.Context, tx *sql.Tx, counter string) (number int64, err error) {
	err = tx.QueryRowContext(ctx, fmt.Sprintf("UPDATE board SET %[1]s = %[1]s + 1 RETURNING %[1]s", counter)).Scan(&number)
	return number, err
}
