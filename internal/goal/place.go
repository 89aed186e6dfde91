package goal

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/trace"
)

// A place is what an attempt has on disk: its workdir, and if the goal has rows, its ledger.
type place struct {
	workdir string
	rows    *ledger
	// past is zero unless the attempt goes on with one that was killed.
	past trace.Progress
}

func (r *Runner) prepare(g *Goal, continues string) (p *place, err error) {
	p = &place{}
	if p.past, err = progressIn(continues); err != nil {
		return nil, err
	}
	if p.past.Workdir != "" {
		secrets, _ := secret.NewSet(r.secretsOf(g)) // one made of digits may have been taken out of the path
		p.workdir = secrets.Fill(p.past.Workdir)
		return p, p.reenter(r.Home, g)
	}
	if !g.hasRows {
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

// reenter takes over the workdir and the ledger of a killed attempt.
func (p *place) reenter(home string, g *Goal) (err error) {
	// It is removed in the end, so a trace may not name just any folder.
	if parent, _ := filepath.Abs(filepath.Join(home, "work")); filepath.Dir(p.workdir) != parent || os.Chtimes(p.workdir, time.Time{}, time.Now()) != nil {
		return cannotResume("its workdir is gone")
	}
	if !g.hasRows {
		return nil
	}
	if p.rows, err = openLedger(home, g); err != nil || p.rows.head.Workdir == p.workdir {
		return err
	}
	if p.past.Row > 0 || len(p.past.Rows) > 0 {
		p.rows.close()
		return cannotResume("another run of %s has replaced its record of rows", g.File)
	}
	p.rows.forget(g)
	p.rows.head.Workdir = p.workdir
	return nil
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
