package jobs

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/runtask/runtask/fault"
)

const (
	// maxConnections is for each process. A worker has one more, on which River listens.
	maxConnections = 3
	// The keys of advisory locks, which all schemas share. They spell "run-tas".
	tablesLock = 0x72756e2d74617300
	boardLock  = tablesLock + 1
)

func openPostgres(ctx context.Context, address string) (*database, error) {
	config, err := pgxpool.ParseConfig(address)
	if scheme, _, _ := strings.Cut(address, "://"); err != nil || scheme != "postgres" && scheme != "postgresql" { // the error may quote a password
		return nil, fault.New(fault.Usage, "the database is no URL of PostgreSQL").
			WithHint("write postgres://USER@HOST/NAME, or leave it out for the jobs of this machine")
	}
	server := config.ConnConfig
	server.ConnectTimeout = cmp.Or(server.ConnectTimeout, 10*time.Second)
	server.RuntimeParams["search_path"], server.RuntimeParams["application_name"] = "run_task", "run-task"
	server.RuntimeParams["idle_in_transaction_session_timeout"] = fmt.Sprint(leaseLife.Milliseconds()) // a frozen worker must not keep its rows locked
	listeners, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, fault.New(fault.Usage, "the database's URL: %w", err)
	}
	pool := stdlib.OpenDB(*server.Copy())
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	alone := func(ctx context.Context) (func(), error) {
		connection, err := pool.Conn(ctx)
		if err != nil {
			return func() {}, err
		}
		release := func() {
			_ = execute(context.WithoutCancel(ctx), connection, "SELECT pg_advisory_unlock_all()") // a broken connection has no locks
			_ = connection.Close()
		}
		var schema *string
		if err = execute(ctx, connection, fmt.Sprintf("SELECT pg_advisory_lock(%d)", int64(tablesLock))); err == nil {
			err = connection.QueryRowContext(ctx, "SELECT current_schema()").Scan(&schema)
		}
		if err == nil && schema == nil { // to make one needs a right that using one does not
			err = execute(ctx, connection, "CREATE SCHEMA run_task")
		}
		return release, err
	}
	return newDatabase(ctx, pool, riverdatabasesql.NewWithPgxListener(pool, listeners), dialect{
		name: fmt.Sprintf("the database %s at %s:%d", cmp.Or(server.Database, server.User), server.Host, server.Port), isShared: true,
		forUpdate: " FOR UPDATE", exclusively: fmt.Sprintf("SELECT pg_advisory_xact_lock(%d)", int64(boardLock)), clock: "SELECT clock_timestamp()",
		bytes: "BYTEA", poll: 250 * time.Millisecond, alone: alone, release: listeners.Close,
	})
}
