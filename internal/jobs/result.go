package jobs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/providers"
)

// maxLines bounds the observations of one result.
const maxLines = 100

// A Brief is a job as a list has it.
type Brief struct {
	ID        string    `json:"task_id"`
	Task      string    `json:"task"`
	Submitted time.Time `json:"submitted"`
	// Status is "running" for every state before the end.
	Status State `json:"status"`
	State  State `json:"state"`
	Steps  int   `json:"steps"`
	// Doing is what it is busy with.
	Doing      string      `json:"doing,omitempty"`
	Reason     loop.Reason `json:"reason,omitempty"`
	WaitingFor *Question   `json:"waiting_for,omitempty"`
}

// A Result is all that is told of a job. It has either its Progress or its End.
type Result struct {
	Brief
	Summary           string `json:"summary"`
	ObservationsTotal int    `json:"observations_total"`
	*Progress
	*End
}

// Progress is how far a job has got.
type Progress struct {
	ElapsedSeconds  float64  `json:"elapsed_seconds"`
	NewObservations []string `json:"new_observations"`
}

// An End is what a job has come to.
type End struct {
	Verdict      Verdict         `json:"verdict"`
	Verified     string          `json:"verified"`
	Answer       string          `json:"answer"`
	Observations []string        `json:"observations"`
	Screenshots  []Screenshot    `json:"screenshots"`
	Report       string          `json:"report,omitempty"`
	Duration     float64         `json:"duration"`
	ModelCalls   int             `json:"model_calls"`
	Tokens       providers.Usage `json:"tokens"`
	Error        *string         `json:"error"`

	// Story is what the summary is made from.
	Story Story `json:"-"`
}

// A Screenshot is a picture on this machine.
type Screenshot struct {
	Path    string `json:"path"`
	Caption string `json:"caption"`
}

// Lines returns the observations that the result has, which are the last of ObservationsTotal.
func (r Result) Lines() []string {
	if r.End != nil {
		return r.Observations
	}
	return r.NewObservations
}

func (j *job) brief() Brief {
	brief := Brief{ID: j.ID, Task: j.Title, Submitted: j.Submitted, Status: Running, State: j.State, Steps: j.Steps}
	switch {
	case j.State.HasEnded():
		brief.Status, brief.Reason = j.State, j.Ending
	case j.State == Waiting:
		brief.WaitingFor = j.Question
	case j.State == Running || j.State == Queued:
		brief.Doing = j.Doing
	}
	return brief
}

// List returns the jobs that have not ended, and the last of those that have, newest first.
func (b *Board) List(ctx context.Context, mostEnded int) ([]Brief, error) {
	if err := b.bury(ctx); err != nil {
		return nil, err
	}
	all, err := jobsWhere(ctx, b.db, "ended = 0 OR id IN (SELECT id FROM jobs WHERE ended > 0 ORDER BY ended DESC LIMIT $1) ORDER BY number DESC", mostEnded)
	if err != nil {
		return nil, b.db.explain(err)
	}
	live, err := b.liveWorkers(ctx, b.db)
	briefs := []Brief{}
	for _, j := range all {
		briefs = append(briefs, j.asKnown(live).brief())
	}
	return briefs, b.db.explain(err)
}

// asKnown shows a job as interrupted as soon as its worker's lease has run out, before anyone has acted on that.
func (j job) asKnown(live []Offer) *job {
	hasWorker := slices.ContainsFunc(live, func(o Offer) bool { return o.ID == j.Worker })
	if !hasWorker && (j.State == Running || j.State == Waiting) {
		j.State = Interrupted
	}
	return &j
}

// look returns a job as it is known to be.
func (b *Board) look(ctx context.Context, id string) (*job, error) {
	j, err := loadJob(ctx, b.db, id, "")
	if err != nil || j.State.HasEnded() || j.Ticket != 0 {
		return j, b.db.explain(err)
	}
	live, err := b.workersWhere(ctx, b.db, "id = $1 AND lease >= $2", j.Worker, b.db.now().UnixMilli())
	if err != nil || len(live) > 0 && !b.isDeadHere(live[0]) {
		return j, b.db.explain(err)
	}
	if err := b.bury(ctx); err != nil {
		return nil, err
	}
	if j, err = loadJob(ctx, b.db, id, ""); err != nil {
		return nil, b.db.explain(err)
	}
	live, err = b.liveWorkers(ctx, b.db)
	return j.asKnown(live), b.db.explain(err)
}

// Result tells of a job, with the observations after so many. It is the same each time once the job has ended.
func (b *Board) Result(ctx context.Context, id string, since int) (Result, error) {
	j, err := b.look(ctx, id)
	if err != nil {
		return Result{}, err
	}
	return b.resultOf(ctx, j, since)
}

// Poll is [Board.Result] for a caller that does not count. It gets the observations that no earlier poll has had.
func (b *Board) Poll(ctx context.Context, id string) (Result, error) {
	j, err := b.look(ctx, id)
	if err != nil {
		return Result{}, err
	}
	since := j.Told
	if !j.State.HasEnded() && j.Told < j.Observations {
		_, err = b.change(ctx, id, func(c change) error {
			since, c.Told = c.Told, max(c.Told, j.Observations)
			return nil
		})
	}
	if err != nil {
		return Result{}, err
	}
	return b.resultOf(ctx, j, since)
}

func (b *Board) resultOf(ctx context.Context, j *job, since int) (Result, error) {
	if j.State.HasEnded() {
		since = 0
	}
	lines, err := column[string](ctx, b.db, "SELECT text FROM observations WHERE job = $1 AND number > $2 AND number <= $3 ORDER BY number",
		j.ID, max(since, j.Observations-maxLines), j.Observations)
	if err != nil {
		return Result{}, b.db.explain(err)
	}
	result := Result{Brief: j.brief(), ObservationsTotal: j.Observations}
	if lines = append([]string{}, lines...); !j.State.HasEnded() {
		result.Summary, result.Progress = j.standing(), &Progress{seconds(b.db.now().Sub(j.Order.Given)), lines}
		return result, nil
	}
	accounts, err := decoded[account](ctx, b.db, "SELECT account FROM accounts WHERE job = $1 AND turn <= $2 ORDER BY turn", j.ID, j.Turns)
	if err != nil {
		return Result{}, b.db.explain(err)
	}
	if len(accounts) == 0 { // it has just been removed
		return Result{}, errNoJob(j.ID)
	}
	result.End = endOf(accounts, b.folderOf(j.ID))
	result.Summary, result.Observations = result.summary(b.folderOf(j.ID)), lines
	return result, b.fetch(ctx, j.ID, citedBy(accounts)...)
}

// Instructions returns a job's whole task, and its context.
func (b *Board) Instructions(ctx context.Context, id string) (task, context string, err error) {
	spec, err := b.specOf(ctx, id)
	return spec.Task, spec.Context, err
}

// Await waits until a job has ended, has more than so many observations, or ctx ends. Below 0, it counts those of earlier polls.
// It starts a worker for a job whose own has died, if that too was hired.
func (b *Board) Await(ctx context.Context, id string, since int) error {
	var was State
	for {
		j, err := b.look(ctx, id)
		if err == nil {
			err = b.rehire(ctx, j)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			return err
		}
		if since < 0 {
			since = j.Told
		}
		if was = cmp.Or(was, j.State); j.State.HasEnded() || j.Observations > since || j.State != was {
			return nil
		}
		pause(ctx, b.db.poll)
	}
}

// AwaitReply waits until a job no longer waits with the question of that number.
func (b *Board) AwaitReply(ctx context.Context, id string, number int) error {
	for ; ; pause(ctx, b.db.poll) {
		if j, err := b.look(ctx, id); err != nil || j.State != Waiting || j.Question.Number != number {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func seconds(d time.Duration) float64 { return d.Round(100 * time.Millisecond).Seconds() }
