package experience

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/runtask/runtask/internal/spelling"
)

// A Run is what is remembered of one run.
type Run struct {
	// Time is kept to the microsecond. Zero stands for now.
	Time      time.Time
	Task, App string
	Completed bool
	Reason    string
	// Outline is one short line: what worked, or where it got stuck. A run without one is counted, and never recalled.
	Outline string
	// Name is that of the run's folder.
	Name string
}

// Record remembers a run.
func (s *Store) Record(ctx context.Context, r Run) error { return s.record(ctx, []Run{r}, maxRuns) }

func (s *Store) record(ctx context.Context, runs []Run, keep int64) error {
	return s.write(ctx, func(tx *sql.Tx) (err error) {
		index, newest := edits{}, int64(0)
		for _, r := range runs {
			if newest, err = insertRun(ctx, tx, index, r); err != nil {
				return err
			}
		}
		if err := index.store(ctx, tx); err != nil {
			return err
		}
		return dropRunsBefore(ctx, tx, newest-keep+1)
	})
}

// insertRun keeps only the newest run of a kind in the index, so that a task that is run daily cannot crowd out the others.
func insertRun(ctx context.Context, tx *sql.Tx, index edits, r Run) (id int64, err error) {
	r.Task, r.App, r.Outline = cut(r.Task, maxTask), cut(r.App, maxName), cut(strings.TrimSpace(r.Outline), maxOutline)
	when, terms := micros(r.Time), termsOf(r.Task)
	var kind any // null for a run that is not in the index
	var former, formerTime int64
	if r.Outline != "" && len(terms) > 0 {
		kind = digest(fmt.Sprint(r.Completed, appTerm(r.App), "\x00", wording(r.Task)))
		if _, err := found(tx.QueryRowContext(ctx, "SELECT id, time FROM runs WHERE kind = ?", kind).Scan(&former, &formerTime)); err != nil {
			return 0, err
		}
	}
	if former != 0 && formerTime > when {
		kind = nil
	} else if former != 0 {
		if _, err := tx.ExecContext(ctx, "UPDATE runs SET kind = NULL WHERE id = ?", former); err != nil {
			return 0, err
		}
	}
	err = tx.QueryRowContext(ctx, `INSERT INTO runs (time, task, app, app_key, completed, reason, outline, name, kind)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		when, r.Task, r.App, appKey(r.App), r.Completed, cut(r.Reason, maxName), r.Outline, cut(r.Name, maxName), kind).Scan(&id)
	if err == nil && kind != nil {
		p := posting{id, weightOf(terms), r.Completed}
		index.replace(appTerm(r.App), former, p)
		for _, t := range terms {
			index.replace(t.text, former, p)
		}
	}
	return id, err
}

func dropRunsBefore(ctx context.Context, tx *sql.Tx, first int64) error {
	if first <= 1 {
		return nil
	}
	_, err := tx.ExecContext(ctx, "DELETE FROM runs WHERE id < ?", first)
	if err == nil && first%blockSize == 0 { // it reads the whole index, so it waits for a whole block
		_, err = tx.ExecContext(ctx, "DELETE FROM postings WHERE block < ?", first/blockSize)
	}
	return err
}

// CountRuns counts the runs in an app, or with "", all.
func (s *Store) CountRuns(ctx context.Context, app string) (count int, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, "SELECT count(*) FROM runs WHERE ? IN ('', app_key)", appKey(app)).Scan(&count)
	})
	return count, err
}

// SameApp reports whether the store takes two names for one app.
func SameApp(a, b string) bool { return appKey(a) == appKey(b) }

func appKey(app string) string { return spelling.Key(cut(app, maxName)) }

func digest(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:16]
}

func micros(t time.Time) int64 {
	if t.IsZero() {
		t = time.Now()
	}
	return t.UnixMicro()
}
