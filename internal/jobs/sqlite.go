package jobs

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the driver
)

const sqliteName = "jobs.db"

func openSQLite(ctx context.Context, path string) (*database, error) {
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_pragma=busy_timeout(10000)&_pragma=synchronous(NORMAL)&_pragma=secure_delete(ON)&_txlock=immediate",
	}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	alone := func(ctx context.Context) (func(), error) {
		lock := flock.New(path + ".lock")
		_ = lock.Lock() // where a file system has no locks, the loser of a race fails, and loses nothing
		err := execute(ctx, pool, "PRAGMA journal_mode = WAL")
		if err == nil {
			err = os.Chmod(path, 0o600)
		}
		return func() { _ = lock.Close() }, err
	}
	return newDatabase(ctx, pool, riversqlite.New(pool), dialect{name: path, bytes: "BLOB", poll: 50 * time.Millisecond, alone: alone})
}
