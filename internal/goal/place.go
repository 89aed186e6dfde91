package goal

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
)

// A place is what an attempt has on disk: its workdir, and if the goal has rows, its ledger.
type place struct {
	workdir string
	rows    *ledger
}

func (r *Runner) prepare(g *Goal) (p *place, err error) {
	if p = (&place{}); !g.hasRows {
		return p, p.makeWorkdir(r.Home)
	}
	if p.rows, err = openLedger(r.Home, g); err != nil {
		return nil, err
	}
	if r.Resume {
		err = p.resume(r.Home, g, r.Unsure)
	} else {
		err = p.begin(r.Home, g)
	}
	if err != nil {
		p.rows.close()
	}
	return p, err
}

// begin keeps the ledger of an unfinished run until the first row, for whoever sees in time that they forgot --resume.
func (p *place) begin(home string, g *Goal) error {
	isUnfinished := p.rows.hasSent() && !p.rows.isCompleted
	p.rows.forget(g)
	if err := p.makeWorkdir(home); err != nil {
		return err
	}
	if p.rows.head.Workdir = p.workdir; isUnfinished {
		return nil
	}
	return p.rows.add(p.rows.head)
}

func (p *place) resume(home string, g *Goal, unsure Unsure) error {
	if !p.rows.isBegun {
		return fault.New(fault.Usage, "%s has no run to resume, under this path and in this RUN_TASK_HOME", g.File).WithHint("leave out --resume to enter every row")
	}
	switch p.workdir = p.rows.head.Workdir; {
	case os.Chtimes(p.workdir, time.Time{}, time.Now()) == nil: // which also keeps it from being pruned
	case p.rows.hasSent() && g.Uses("workdir"):
		return fault.New(fault.Usage, "%s cannot be resumed: its last run completed, or its workdir has been pruned", g.File).WithHint("leave out --resume to enter every row afresh")
	default:
		if err := p.makeWorkdir(home); err != nil {
			return err
		}
		p.rows.head.Workdir = p.workdir
	}
	return cmp.Or(p.rows.add(p.rows.head), p.rows.settle(unsure))
}

func (p *place) makeWorkdir(homeDir string) error {
	parent, err := filepath.Abs(filepath.Join(homeDir, "work"))
	if err = cmp.Or(err, os.MkdirAll(parent, 0o700)); err == nil {
		p.workdir, err = os.MkdirTemp(parent, "")
	}
	return home.Cannot("make the goal's workdir", err)
}

func (p *place) leave(isCompleted, keepWorkdir bool) {
	if !keepWorkdir {
		_ = os.RemoveAll(p.workdir) // pruning tries again
	}
	if p.rows == nil {
		return
	}
	if isCompleted {
		_ = p.rows.add(note{Completed: true}) // without it, the rows still stand as entered
	}
	p.rows.close()
}
