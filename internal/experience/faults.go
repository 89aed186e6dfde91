package experience

import (
	"context"
	"errors"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
)

// ErrTooNew matches the error for a store that a later run-task has written. Such a store is left untouched.
var ErrTooNew = errors.New("the store is of a newer version")

var errInUse = errors.New("another process is reading it")

type tooNewError struct{ error }

func (e tooNewError) Unwrap() []error { return []error{e.error, ErrTooNew} }

func (s *Store) tooNew(has int) error { return tooNewError{home.TooNew(s.path, has, version)} }

func (s *Store) damaged(why any) error {
	return fault.New(fault.Usage, "%s is damaged, or is not a store of experience: %v", s.path, why).
		WithHint("restore it from a copy, or move it away to start with an empty memory")
}

// explain puts an error in the user's terms.
func (s *Store) explain(err error) error {
	switch code := codeOf(err); {
	case err == nil, fault.CodeOf(err) != "", errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case code == sqlite3.SQLITE_NOTADB, code == sqlite3.SQLITE_CORRUPT:
		return s.damaged(err)
	case isBusy(err):
		return fault.New(fault.Usage, "%s is still in use after %s: %w", s.path, patience, err).WithHint("close the program that holds it open")
	}
	return home.Cannot("use "+s.path, err)
}

// isBusy reports whether another process stood in the way, so that to try again may do.
func isBusy(err error) bool {
	return codeOf(err) == sqlite3.SQLITE_BUSY || errors.Is(err, errInUse)
}

// codeOf returns SQLite's primary result code, or 0.
func codeOf(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}
