package goal

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
)

const ledgerVersion = 1

// A standing is how far a row has got. One that has none may be entered.
type standing string

const (
	untouched standing = ""
	// sending is on disk before any step that could make the app take the row.
	sending standing = "sending"
	entered standing = "entered"
)

// A note is one line of a ledger: its head, the start of a loop, the new standing of a row, or its end.
type note struct {
	Version int    `json:"version,omitempty"`
	Goal    string `json:"goal,omitempty"`
	Workdir string `json:"workdir,omitempty"`

	// Loop counts a goal's for_each steps from 1. Columns are those by which its rows are known.
	Loop    int      `json:"loop,omitempty"`
	Columns []string `json:"columns,omitempty"`

	// Row is a hash of those cells, so that rows may be moved and added.
	Row      string   `json:"row,omitempty"`
	Standing standing `json:"standing,omitempty"`

	Completed bool `json:"completed,omitempty"`
}

// A ledger remembers, past any crash, which rows a goal's last run has entered.
type ledger struct {
	path string
	lock *flock.Flock
	head note
	// isBegun is set once the file is this run's to add to.
	isBegun, isCompleted bool
	columns              map[int][]string
	rows                 map[int]map[string]standing
}

// openLedger takes a goal's ledger for one run, with what the last run has noted in it.
func openLedger(home string, g *Goal) (*ledger, error) {
	path := filepath.Join(home, "rows", fmt.Sprintf("%.12x.jsonl", sha256.Sum256([]byte(realPath(g.path)))))
	l := &ledger{path: path, lock: flock.New(path + ".lock")}
	l.forget(g)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, cannotKeep(err)
	}
	if isFree, err := l.lock.TryLock(); err == nil && !isFree { // where a file system has no locks, we go without
		return nil, fault.New(fault.Busy, "another run of %s is entering its rows", g.File).WithHint("wait for it, or give this one another RUN_TASK_HOME")
	}
	if err := l.read(); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *ledger) close() { _ = l.lock.Close() }

// forget starts afresh. The file stays as it is until something is added.
func (l *ledger) forget(g *Goal) {
	*l = ledger{
		path: l.path, lock: l.lock, head: note{Version: ledgerVersion, Goal: g.path},
		columns: map[int][]string{}, rows: map[int]map[string]standing{},
	}
}

// hasSent reports whether the app may have taken any row.
func (l *ledger) hasSent() bool {
	for _, rows := range l.rows {
		for _, s := range rows {
			if s != untouched {
				return true
			}
		}
	}
	return false
}

func (l *ledger) read() error {
	text, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for written := range strings.Lines(string(text)) {
		var next note
		if json.Unmarshal([]byte(written), &next) != nil {
			continue // a line that a crash tore was not acted on
		}
		if next.Version > ledgerVersion {
			return home.TooNew(l.path, next.Version, ledgerVersion)
		}
		l.apply(next)
	}
	return cannotKeep(err)
}

// settle takes a person's word for the rows that may have gone in.
func (l *ledger) settle(as Unsure) (err error) {
	now, isSaid := map[Unsure]standing{EnterAgain: untouched, CountDone: entered}[as]
	for loop, rows := range l.rows {
		for key, was := range rows {
			if isSaid && was == sending {
				err = cmp.Or(err, l.add(note{Loop: loop, Row: key, Standing: now}))
			}
		}
	}
	return err
}

func (l *ledger) apply(next note) {
	switch l.isCompleted = next.Completed; {
	case next.Completed:
	case next.Version != 0:
		l.head, l.isBegun = next, true
	case l.rows[next.Loop] == nil:
		l.columns[next.Loop], l.rows[next.Loop] = next.Columns, map[string]standing{}
	default:
		l.rows[next.Loop][next.Row] = next.Standing
	}
}

// keysOf names each row of a loop's table, and opens the loop if it is new. Equal rows are told apart by their turn.
func (l *ledger) keysOf(loop int, t *table, columns []string) (keys []string, err error) {
	if l.rows[loop] == nil {
		err = l.add(note{Loop: loop, Columns: columns})
	}
	turns := map[string]int{}
	for _, cells := range t.rows {
		var known []string
		for _, column := range l.columns[loop] {
			known = append(known, t.cell(cells, column))
		}
		hash := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", known)))
		turns[hash]++
		keys = append(keys, fmt.Sprint(hash, "-", turns[hash]))
	}
	return keys, err
}

// missing counts the rows that were entered, and are not among keys.
func (l *ledger) missing(loop int, keys []string) (count int) {
	for _, s := range l.rows[loop] {
		if s == entered {
			count++
		}
	}
	for _, key := range keys {
		if l.rows[loop][key] == entered {
			count--
		}
	}
	return count
}

func (l *ledger) add(next note) error {
	notes, flags := []note{next}, os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if !l.isBegun {
		flags |= os.O_TRUNC
		if isHead := next.Version != 0; !isHead {
			notes = []note{l.head, next}
		}
	}
	file, err := os.OpenFile(l.path, flags, 0o600)
	if err != nil {
		return cannotKeep(err)
	}
	for _, next := range notes {
		encoded, _ := json.Marshal(next)
		_, writeErr := fmt.Fprintf(file, "\n%s", encoded) // the newline first ends a torn line
		err = cmp.Or(err, writeErr)
		l.apply(next)
	}
	return cannotKeep(cmp.Or(err, file.Sync(), file.Close()))
}

func cannotKeep(err error) error { return home.Cannot("keep the record of rows", err) }
