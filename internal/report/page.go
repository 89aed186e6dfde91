package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/providers"
)

// A page is all that run.html shows.
type page struct {
	*trace.Run
	ID string
	// Verdict is the outcome in a word, and Why its reason or its proof.
	Verdict, Why string
	Tone         tone
	Goal         *trace.Goal
	Model        providers.Traits
	Time         phases
	Items        []*item
	Origins      origins
	Rows         rowTables
	// Failure is where the run went wrong or broke off. If it is nil, the page opens at the summary.
	Failure *item
	// Last is the picture at the failure, or else the last one.
	Last     *figure
	Embedded *embedder
}

func newPage(run *trace.Run) *page {
	t := newTimeline(run)
	p := &page{Run: run, Goal: t.goal, Model: t.model, Rows: t.rows, Failure: t.failure}
	if dir, err := filepath.Abs(run.Dir); err == nil {
		p.ID = filepath.Base(dir)
	}
	if t.failure != nil && run.Result.Error != nil && strings.Contains(run.Result.Error.Message, t.failure.Title) {
		t.failure.Error = nil // the header has it
	}
	if !run.Ended {
		p.Failure = cmp.Or(p.Failure, t.breakOff(run.Result))
	}
	p.Items, p.Origins = t.items, originsOf(t.items)
	p.Verdict, p.Why, p.Tone = judgeRun(run.Result)
	for _, it := range p.Items {
		p.Time = p.Time.plus(it.Time)
	}
	p.Time.Total = run.Result.Time.Total

	focus := len(p.Items) - 1
	if p.Failure != nil {
		focus = slices.Index(p.Items, p.Failure)
	}
	p.Embedded = newEmbedder(run, t.screens)
	p.Embedded.fillAround(p.Items, focus)
	p.Last = lastPicture(p.Items[:focus+1])
	return p
}

// Checks is those for the summary: a few, with any that do not hold first.
func (p *page) Checks() []trace.Verdict {
	const most = 8
	var failed, held []trace.Verdict
	for _, v := range p.Result.Checks {
		if v.Holds {
			held = append(held, v)
		} else {
			failed = append(failed, v)
		}
	}
	return append(failed, held...)[:min(most, len(p.Result.Checks))]
}

func judgeRun(r trace.Result) (verdict, why string, _ tone) {
	switch {
	case r.Status == "completed" && r.Verified == "checks":
		return "Passed", count(len(r.Checks), "check") + " held", good
	case r.Status == "completed" && r.Verified == "model":
		return "Passed", "judged by the model", good
	case r.Status == "completed" && r.Verified == "replay":
		return "Passed", "the recipe's end state held, with no check of yours", good
	case r.Status == "completed" && r.Verified == "none":
		return "Completed", "nothing checked it", good
	case r.Status == "completed":
		return "Passed", "verified by " + r.Verified, good
	case r.Status == trace.Running:
		return "Running", "", doubt
	case r.Status == "partial":
		return "Ended early", reason(r.Reason), doubt
	}
	return "Failed", reason(r.Reason), bad
}

func lastPicture(items []*item) *figure {
	for _, it := range slices.Backward(items) {
		for _, f := range slices.Backward(it.Figures) {
			if f.Picture != nil {
				last := &figure{Caption: "Last seen", Picture: f.Picture, Width: f.Width, Height: f.Height}
				if f.Caption == atTheFailure {
					last.Caption = atTheFailure
				}
				return last
			}
		}
	}
	return nil
}
