package jobs

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/runs"
)

// jobLife is how long a job is kept after its end.
const jobLife = 30 * 24 * time.Hour

// Remove deletes a job that has ended, with its evidence and its desktop. What other machines have fetched goes in its time.
func (b *Board) Remove(ctx context.Context, id string) error {
	err := b.db.transact(ctx, func(tx *sql.Tx) error {
		j, err := loadJob(ctx, tx, id, b.db.forUpdate)
		if err != nil {
			return err
		}
		if !j.State.HasEnded() {
			return fault.New(fault.Usage, "the job is %s", j.State).WithHint("cancel it first: run-task jobs cancel %s", id)
		}
		change{j, b, tx}.dropDesktop()
		for _, rows := range []string{"jobs WHERE id", "specs WHERE job", "accounts WHERE job", "observations WHERE job", "files WHERE job"} {
			if err := execute(ctx, tx, "DELETE FROM "+rows+" = $1", id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return home.Cannot("remove the job's evidence", os.RemoveAll(b.folderOf(id)))
}

func (b *Board) expire(ctx context.Context) error {
	ids, err := column[string](ctx, b.db, "SELECT id FROM jobs WHERE ended > 0 AND ended < $1 LIMIT 200", b.db.now().Add(-jobLife).UnixMilli())
	for _, id := range ids {
		err = errors.Join(err, b.Remove(ctx, id))
	}
	return err
}

// pruneEvidence holds this machine's folders to their age and their cap, now and then. It spares the jobs that have not ended.
func (s *shift) pruneEvidence() error {
	const every = 10 * time.Minute
	was := s.pruned.Load()
	if time.Since(time.Unix(was, 0)) < every || !s.pruned.CompareAndSwap(was, time.Now().Unix()) {
		return nil
	}
	unended, err := column[string](s.duty, s.db, "SELECT id FROM jobs WHERE ended = 0")
	if err != nil {
		return s.db.explain(err)
	}
	return runs.PruneFolders(s.working, s.dir, runs.Limits{Age: jobLife, Bytes: s.MaxStored}, func(name string) bool {
		return len(name) == idLength && isID(name) && !slices.Contains(unended, name)
	})
}

// dropKept removes some of the desktops that this machine keeps for ended jobs, and returns their addresses.
func (s *shift) dropKept(isDoomed func(newer int, j job) bool) (dropped []string, err error) {
	kept, err := jobsWhere(s.duty, s.db, "kept_on = $1 AND kept_on <> '' ORDER BY ended DESC", s.machine)
	for newer, j := range kept {
		if err != nil || !isDoomed(newer, j) {
			continue
		}
		_, err = s.change(s.duty, j.ID, func(c change) error {
			if c.State.HasEnded() && c.Desktop == j.Desktop {
				dropped = append(dropped, c.Desktop)
				c.dropDesktop()
			}
			return nil
		})
	}
	return dropped, s.db.explain(err)
}
