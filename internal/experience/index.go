package experience

import (
	"context"
	"database/sql"
	"encoding/binary"
	"iter"
	"slices"
)

// The index has a row for each term and block of runs, with the postings packed in it. So a word that
// 100,000 runs have is read in 13 rows, and a search can weigh every run that has it, the oldest too.
const (
	blockSize   = 8192
	postingSize = 4
)

// A posting says that a run has a term. It carries what is needed to rank the run without reading it.
type posting struct {
	run       int64
	weight    int // of all the run's terms
	completed bool
}

func (p posting) appendTo(list []byte) []byte {
	facts := uint16(p.weight) << 1
	if p.completed {
		facts |= 1
	}
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(list, uint16(p.run%blockSize)), facts)
}

func postings(block int64, list []byte) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		for ; len(list) >= postingSize; list = list[postingSize:] {
			offset, facts := binary.LittleEndian.Uint16(list), binary.LittleEndian.Uint16(list[2:])
			if !yield(posting{block*blockSize + int64(offset), int(facts >> 1), facts&1 == 1}) {
				return
			}
		}
	}
}

type row struct {
	term  string
	block int64
}

type edit struct {
	added   []byte
	removed []int64
}

// edits are changes to the index, gathered so that each row is written once.
type edits map[row]*edit

func (e edits) of(term string, run int64) *edit {
	r := row{term, run / blockSize}
	if e[r] == nil {
		e[r] = &edit{}
	}
	return e[r]
}

func (e edits) remove(term string, run int64) {
	change := e.of(term, run)
	change.removed = append(change.removed, run)
}

// replace adds a posting, in place of that of a former run if there is one.
func (e edits) replace(term string, former int64, p posting) {
	if former != 0 {
		e.remove(term, former)
	}
	change := e.of(term, p.run)
	change.added = p.appendTo(change.added)
}

func (e edits) store(ctx context.Context, tx *sql.Tx) error {
	for r, change := range e {
		var old, list []byte
		_, err := found(tx.QueryRowContext(ctx, "SELECT list FROM postings WHERE term = ? AND block = ?", r.term, r.block).Scan(&old))
		if err != nil {
			return err
		}
		slices.Sort(change.removed)
		for p := range postings(r.block, append(old, change.added...)) {
			if _, isRemoved := slices.BinarySearch(change.removed, p.run); !isRemoved {
				list = p.appendTo(list)
			}
		}
		if len(list) == 0 {
			_, err = tx.ExecContext(ctx, "DELETE FROM postings WHERE term = ? AND block = ?", r.term, r.block)
		} else {
			_, err = tx.ExecContext(ctx, "INSERT INTO postings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET list = excluded.list", r.term, r.block, list)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sweepIndex removes the postings of runs that are gone, and with them the terms that only they had.
func sweepIndex(ctx context.Context, tx *sql.Tx) error {
	var id int64
	stored := map[int64]bool{}
	err := each(ctx, tx, "SELECT id FROM runs WHERE kind IS NOT NULL", nil, []any{&id}, func() error {
		stored[id] = true
		return nil
	})
	if err != nil {
		return err
	}
	var r row
	var list []byte
	index := edits{}
	err = each(ctx, tx, "SELECT term, block, list FROM postings", nil, []any{&r.term, &r.block, &list}, func() error {
		for p := range postings(r.block, list) {
			if !stored[p.run] {
				index.remove(r.term, p.run)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return index.store(ctx, tx)
}
