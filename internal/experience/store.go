// Package experience is what run-task remembers between runs: how past runs went, what words mean in an app, recipes, and pictures of controls.
//
// [Open] the store, [Store.Recall] before a run, and [Store.Record] after it. It is one SQLite file, which any number of
// processes and goroutines may share. [FormatExport] and [ReadExport] carry its contents as text.
package experience

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver
)

// FileName is the store's name in the home folder.
const FileName = "experience.db"

// patience is how long a call waits for other processes to finish writing.
const patience = 10 * time.Second

// A Store is an open store.
type Store struct {
	path string
	db   *sql.DB // nil if there is nothing to read
	// opened is the version that it had then.
	opened int
}

// Open opens the store in a home folder, and creates both if need be. It upgrades one of an earlier version.
func Open(ctx context.Context, home string) (*Store, error) {
	// It is read first, since a connection that writes may change a file that is then refused.
	s, err := OpenToRead(ctx, home)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.Close(), os.MkdirAll(home, 0o700)); err != nil {
		return nil, s.explain(err)
	}
	s.db, err = connect(s.path, "mode=rwc&_txlock=immediate&_pragma=synchronous(NORMAL)&_pragma=secure_delete(ON)&_pragma=temp_store(MEMORY)")
	switch {
	case err == nil && s.opened == 0:
		err = s.create(ctx)
	case err == nil && s.opened < version:
		err = s.upgrade(ctx)
	}
	if err != nil {
		_ = s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// OpenToRead never creates or changes the store. A missing one reads as empty.
func OpenToRead(ctx context.Context, home string) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(home, FileName))
	s := &Store{path: path}
	if err != nil {
		return nil, s.explain(err)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, s.explain(err)
	}
	// Only a connection that could write removes the log that it has made. But it would also fold in a log that it finds.
	mode := "mode=rw"
	if _, err := os.Stat(path + "-wal"); err == nil {
		mode = "mode=ro"
	}
	if s.db, err = connect(path, mode+"&_pragma=query_only(ON)"); err != nil {
		return nil, s.explain(err)
	}
	err = s.transact(ctx, true, func(tx *sql.Tx) (err error) {
		s.opened, err = s.checkVersion(ctx, tx)
		return err
	})
	if err != nil || s.opened == 0 {
		_ = s.Close()
		s.db = nil
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// connect lets SQLite wait only briefly for a lock, since its waiting cannot be cancelled. The rest is left to [patiently].
func connect(path, options string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options + "&_pragma=busy_timeout(20)"}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Close closes the store.
func (s *Store) Close() error {
	if s.db == nil {
		return nil
	}
	return s.explain(s.db.Close())
}

// read does not call look if the store is missing. Look may be called again, so it must start afresh.
func (s *Store) read(ctx context.Context, look func(*sql.Tx) error) error {
	if s.db == nil {
		return nil
	}
	return s.transact(ctx, true, look)
}

// write makes all of a change or none. It checks the version anew, since a later run-task may have upgraded the open store.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	if s.db == nil {
		return s.explain(errors.New("it was opened only to be read"))
	}
	return s.transact(ctx, false, func(tx *sql.Tx) error {
		if _, err := s.checkVersion(ctx, tx); err != nil {
			return err
		}
		return change(tx)
	})
}

func (s *Store) transact(ctx context.Context, readOnly bool, work func(*sql.Tx) error) error {
	return s.explain(patiently(ctx, func() error {
		tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: readOnly})
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // nothing, after a commit
		if err := work(tx); err != nil {
			return err
		}
		return tx.Commit()
	}))
}

// patiently tries again while another process holds the store. SQLite has no event for the end of that.
func patiently(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(patience); ; {
		err := try()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if !isBusy(err) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// each scans every row of a query into the same places, and calls visit after each.
func each(ctx context.Context, tx *sql.Tx, query string, args, into []any, visit func() error) error {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// found tells a row that is not there from an error.
func found(err error) (bool, error) {
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}
