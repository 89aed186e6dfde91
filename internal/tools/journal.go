package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

const (
	// stepsInRun is how many actions make one stored run, so that a server that lives for weeks has reports that open.
	stepsInRun  = 500
	mostEntries = 200
)

// A journal is the record of a desk's actions, which is stored as a run. The zero value has none yet.
type journal struct {
	trace *trace.Writer
	gate  *gate.Gate
	began time.Time
	steps []loop.Step
	// failure is that of the last action.
	failure error
}

func (c *call) runsDir() string { return filepath.Join(c.config.Home, "runs") }

func (c *call) openJournal() error {
	if len(c.journal.steps) >= stepsInRun && (c.batch == nil || c.batch.planned == nil) { // the gate knows a batch's course
		if err := c.journal.close(); err != nil {
			return err
		}
	}
	if c.journal.trace != nil {
		return nil
	}
	task, began := c.config.Task, time.Now()
	written, err := trace.Create(c.runsDir(), map[string]any{
		"time": began, "task": c.config.Name, "allow": task.Allow, "confirm": task.Confirm, "dry_run": task.DryRun, "secrets": c.secrets.Placeholders(),
	}, c.secrets)
	if err != nil {
		return err
	}
	c.journal = journal{trace: written, began: began, gate: gate.New(gate.Config{Veil: c.desktop, Policy: c.policy, Trace: written, DryRun: task.DryRun})}
	return c.noteRun(written.Dir)
}

// noteRun adds a run to those of this desktop.
func (c *call) noteRun(dir string) error {
	names := append(readNote[[]string](c.desktop, journalNote), filepath.Base(dir))
	return writeNote(c.desktop, journalNote, names[max(0, len(names)-mostEntries):])
}

func (j *journal) add(outcome gate.Outcome) {
	step := loop.Step{
		Action: outcome.Action.Verb, Description: outcome.Action.String(), Source: string(action.Host),
		Effect: outcome.Effect, Seen: outcome.Seen, Divergence: outcome.Divergence, Time: loop.Timing{Total: outcome.Settling, Settling: outcome.Settling},
	}
	j.failure = nil
	if outcome.Error != nil {
		j.failure, step.Seen = outcome.Error, append(slices.Clip(step.Seen), outcome.Error.Message)
	}
	j.steps = append(j.steps, step)
}

// close completes the run. Nobody vouches for it: it has failed only if its last action has.
func (j *journal) close() error {
	if j.trace == nil {
		return nil
	}
	result := loop.Result{Status: loop.Completed, Verified: loop.Unverified, Summary: "another agent chose each step"}
	if j.failure != nil {
		result = loop.Unstarted(j.failure)
		if result.Reason != loop.Denied && result.Reason != loop.Cancelled {
			result.Reason = loop.StepFailed
		}
	}
	result.Steps, result.RunDir, result.Time.Total = append([]loop.Step{}, j.steps...), j.trace.Dir, time.Since(j.began)
	ended := j.trace.End(result)
	_, err := report.Write(j.trace.Dir)
	*j = journal{}
	return cmp.Or(ended, err)
}

type entry struct {
	Time       time.Time           `json:"time"`
	Action     string              `json:"action"`
	Source     string              `json:"source"`
	Effect     action.Effect       `json:"effect"`
	Seen       []string            `json:"seen"`
	Divergence []action.Divergence `json:"divergence"`
	Error      *failure            `json:"error,omitempty"`
	RunDir     string              `json:"run_dir"`
}

// journalRecent reads the traces, in which an action that a killed process had begun has an unknown effect.
func (c *call) journalRecent(_ context.Context, in struct {
	Limit int `json:"limit,omitempty" range:"0,200" help:"0 is 20"`
}) (result, error) {
	limit, entries := cmp.Or(in.Limit, 20), []entry{}
	for _, name := range slices.Backward(readNote[[]string](c.desktop, journalNote)) {
		dir := filepath.Join(c.runsDir(), filepath.Base(name))
		// A server's run is still going while later ones come and go.
		if len(entries) >= limit && !trace.IsLive(dir) {
			continue
		}
		if run, err := trace.Read(dir); err == nil { // it may have been pruned, or be in another home folder
			entries = slices.Insert(entries, 0, entriesOf(run)...)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.Time.Compare(b.Time) })
	return &struct {
		status
		Entries []entry `json:"entries"`
	}{Entries: entries[max(0, len(entries)-limit):]}, nil
}

func entriesOf(run *trace.Run) (entries []entry) {
	for _, record := range run.Records {
		if o, isOutcome := record.Data.(trace.Outcome); isOutcome {
			entries = append(entries, entry{
				Time: run.Start.Time.Add(record.Time()).Truncate(time.Millisecond), Action: o.Action.String(), Source: o.Source(), Effect: o.Effect,
				Seen: append([]string{}, o.Seen...), Divergence: append([]action.Divergence{}, o.Divergence...), Error: failureOf(o.Error), RunDir: run.Dir,
			})
		}
	}
	return entries
}
