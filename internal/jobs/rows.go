package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// asJSON is a column that holds a value as JSON.
type asJSON struct{ into any }

func (c asJSON) Scan(text any) error {
	if data, isBytes := text.([]byte); isBytes {
		return json.Unmarshal(data, c.into)
	}
	written, _ := text.(string)
	return json.Unmarshal([]byte(written), c.into)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // all that is stored is plain data
	return string(data)
}

// decoded returns the values of a query with one column of JSON.
func decoded[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	return collect(ctx, q, func(value *T) []any { return []any{asJSON{value}} }, query, args...)
}

func jobsWhere(ctx context.Context, q querier, condition string, args ...any) ([]job, error) {
	return decoded[job](ctx, q, "SELECT record FROM jobs WHERE "+condition, args...)
}

func errNoJob(id string) error {
	return fault.New(fault.NotFound, "there is no job %s", excerpt.Quote(id, 40)).WithHint("run-task jobs list shows them")
}

// Resolve returns the id of the one job whose id begins so.
func (b *Board) Resolve(ctx context.Context, start string) (string, error) {
	if !isID(start) {
		return "", errNoJob(start)
	}
	ids, err := column[string](ctx, b.db, "SELECT id FROM jobs WHERE id LIKE $1 LIMIT 2", start+"%")
	switch {
	case err != nil:
		return "", b.db.explain(err)
	case len(ids) == 0:
		return "", errNoJob(start)
	case len(ids) > 1:
		return "", fault.New(fault.Ambiguous, "several jobs begin with %s", start).WithHint("give more of the id")
	}
	return ids[0], nil
}

// isID also keeps an id from being a pattern or a path.
func isID(text string) bool {
	return text != "" && len(text) <= idLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

func loadJob(ctx context.Context, q querier, id, locking string) (*job, error) {
	if !isID(id) {
		return nil, errNoJob(id)
	}
	j := &job{}
	err := q.QueryRowContext(ctx, "SELECT record FROM jobs WHERE id = $1"+locking, id).Scan(asJSON{j})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errNoJob(id)
	}
	return j, err
}

// A change is a job, locked until its transaction ends.
type change struct {
	*job
	board *Board
	tx    *sql.Tx
}

// change edits a job, and returns it as it then is. Nothing is written where nothing has changed.
func (b *Board) change(ctx context.Context, id string, edit func(change) error) (j *job, err error) {
	err = b.db.transact(ctx, func(tx *sql.Tx) error {
		j, err = b.changeIn(ctx, tx, id, edit)
		return err
	})
	return j, err
}

func (b *Board) changeIn(ctx context.Context, tx *sql.Tx, id string, edit func(change) error) (*job, error) {
	j, err := loadJob(ctx, tx, id, b.db.forUpdate)
	if err != nil {
		return nil, err
	}
	before := encode(j)
	if err := edit(change{j, b, tx}); err != nil || len(j.news) == 0 && encode(j) == before {
		return j, err
	}
	return j, saveJob(ctx, tx, j)
}

func saveJob(ctx context.Context, tx *sql.Tx, j *job) error {
	for _, text := range j.news {
		j.Observations++
		if err := execute(ctx, tx, "INSERT INTO observations VALUES ($1, $2, $3)", j.ID, j.Observations, strings.ToValidUTF8(text, "\ufffd")); err != nil {
			return err
		}
	}
	j.news = nil
	j.Revision++
	ended, keptOn := int64(0), ""
	if j.State.HasEnded() {
		if ended = j.Since.UnixMilli(); j.Desktop != "" {
			keptOn = j.Machine
		}
	}
	return execute(ctx, tx, `INSERT INTO jobs VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO UPDATE
		SET revision = $3, worker = $5, ticket = $6, ended = $7, kept_on = $8, record = $9`,
		j.ID, j.Number, j.Revision, string(j.Place), j.Worker, j.Ticket, ended, keptOn, encode(j))
}
