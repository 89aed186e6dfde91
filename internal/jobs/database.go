package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// A database is SQLite or PostgreSQL. They get the same SQL, apart from what its fields say.
type database struct {
	*sql.DB
	dialect
	driver riverdriver.Driver[*sql.Tx]
	// tickets only inserts and reads.
	tickets *river.Client[*sql.Tx]
	// skew is how far the database's clock is ahead of ours.
	skew atomic.Int64
}

type dialect struct {
	// name is for errors, and has no password.
	name string
	// isShared is set if other machines use it.
	isShared bool
	// forUpdate locks the rows of a query. exclusively and clock are statements, which SQLite needs none of.
	forUpdate, exclusively, clock string
	bytes                         string
	// poll is how often to look for news, which neither database tells of in a way that both have.
	poll time.Duration
	// alone keeps other processes from making the tables meanwhile.
	alone   func(context.Context) (release func(), err error)
	release func()
}

func newDatabase(ctx context.Context, pool *sql.DB, driver riverdriver.Driver[*sql.Tx], d dialect) (_ *database, err error) {
	db := &database{DB: pool, dialect: d, driver: driver}
	if err = db.setClock(ctx); err == nil {
		err = db.migrate(ctx)
	}
	if err == nil {
		db.tickets, err = river.NewClient(driver, &river.Config{FetchCooldown: fetchCooldown, Logger: slog.New(slog.DiscardHandler)})
	}
	if err != nil {
		_ = db.close()
		return nil, db.explain(err)
	}
	return db, nil
}

func (db *database) close() error {
	if db.release != nil {
		db.release()
	}
	return db.Close()
}

// now is by the database's clock, on which all machines agree.
func (db *database) now() time.Time {
	return time.Now().Add(time.Duration(db.skew.Load())).Truncate(time.Millisecond).UTC()
}

func (db *database) setClock(ctx context.Context) error {
	if db.clock == "" {
		return nil
	}
	var theirs time.Time
	err := db.QueryRowContext(ctx, db.clock).Scan(&theirs)
	if err == nil {
		db.skew.Store(int64(time.Until(theirs)))
	}
	return err
}

// A querier is the pool or a transaction. SQLite has one connection, so within a transaction the pool would wait for ever.
type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

// transact makes all of a change or none.
func (db *database) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return db.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing, after a commit
	if err = work(tx); err == nil {
		err = tx.Commit()
	}
	return db.explain(err)
}

// transactAlone is for a change that depends on rows which it does not lock, or on their absence.
func (db *database) transactAlone(ctx context.Context, work func(*sql.Tx) error) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		if db.exclusively != "" {
			if err := execute(ctx, tx, db.exclusively); err != nil {
				return err
			}
		}
		return work(tx)
	})
}

// errDatabase is within every error that is the database's, and so may pass.
var errDatabase = errors.New("cannot use the jobs")

func (db *database) explain(err error) error {
	if err == nil || fault.CodeOf(err) != "" || errors.Is(err, context.Canceled) {
		return err
	}
	return fault.New(fault.Desktop, "%w in %s: %s", errDatabase, db.name, excerpt.Line(err.Error()))
}

// persist tries again for as long as the database is at fault.
func persist(ctx context.Context, try func() error) error {
	for ; ; pause(ctx, time.Second) {
		if err := try(); !errors.Is(err, errDatabase) || ctx.Err() != nil {
			return err
		}
	}
}

func execute(ctx context.Context, q querier, statement string, args ...any) error {
	_, err := q.ExecContext(ctx, statement, args...)
	return err
}

// changes reports whether a statement has met a row.
func changes(ctx context.Context, q querier, statement string, args ...any) (bool, error) {
	result, err := q.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

// column returns the values of a query with one column.
func column[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	return collect(ctx, q, func(value *T) []any { return []any{value} }, query, args...)
}

// collect scans each row into the places that fields names.
func collect[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var next T
		if err := rows.Scan(fields(&next)...); err != nil {
			return nil, err
		}
		all = append(all, next)
	}
	return all, rows.Err()
}
