package loop

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/trace"
)

// inherit reads what a run takes over from the one in a folder. With no folder, that is nothing.
func inherit(dir, sentence string) (trace.Inheritance, error) {
	if dir == "" {
		return trace.Inheritance{}, nil
	}
	earlier, err := trace.Read(dir)
	if err != nil {
		return trace.Inheritance{}, err
	}
	isResume := !earlier.Ended && earlier.Start.Task == sentence
	heritage := trace.Inheritance{
		From: dir, IsResume: isResume, HasSent: earlier.HasSent(), Windows: earlier.Windows(), Kept: earlier.Kept(), Work: workOf(earlier, isResume),
	}
	if isResume {
		heritage.Goal = earlier.Progress()
	}
	return heritage, nil
}

// A recollection goes through a trace, to know what its model knew.
type recollection struct {
	briefing
	history             history
	hasSent, inSentence bool
	// lastSent is the last action that went out, unless a person has answered since.
	lastSent trace.Outcome
}

// workOf is about the sentence that was under way, or for a follow-up, about the whole run.
func workOf(earlier *trace.Run, isResume bool) trace.Work {
	const mostEarlier = 3
	was := earlier.Start.Inherited.Work
	c := recollection{briefing: briefingOf(was), history: history(was.History), hasSent: was.HasSent}
	for _, record := range earlier.Records {
		if isResume && beginsAfresh(record.Data) {
			c = recollection{}
		}
		if c.inSentence = c.inSentence || record.Type == "task"; c.inSentence || !isResume {
			c.add(record.Data)
		}
	}
	if earlier.Result.Status == string(Completed) {
		c.doubts = nil
	} else if c.lastSent.Effect == action.Unknown && !c.lastSent.IsRepeatable() {
		c.doubts = append(c.doubts, c.lastSent.Aim)
	}
	if !isResume {
		c.earlier, c.pins = append(c.earlier[max(0, len(c.earlier)-mostEarlier+1):], endingOf(earlier)), nil
		c.history.add("That task ended here. What follows is for the present one.")
	}
	c.history.within(new(planner.Planner).HistoryRoom()) // the most that any model gets
	return trace.Work{History: trace.History(c.history), Earlier: c.earlier, Pins: c.pins, Doubts: c.doubts, HasSent: c.hasSent}
}

func beginsAfresh(data any) bool {
	switch data := data.(type) {
	case trace.Source:
		return !data.Resumed
	case trace.Sentence:
		return !data.Continued
	}
	return false
}

func (c *recollection) add(data any) {
	switch data := data.(type) {
	case trace.Plan:
		c.history.note(data.Note)
	case trace.Intent:
		c.hasSent = true
	case trace.Outcome:
		if c.history.step(Step{}.with(data)); data.Effect != action.NotSent && data.Action.Verb.Acts() {
			c.lastSent = data
		}
	case trace.Message:
		c.pinMessage(data)
	case trace.Question:
		c.pinAnswer(data)
		c.lastSent = trace.Outcome{}
	}
}

func endingOf(earlier *trace.Run) string {
	result := earlier.Result
	return fmt.Sprintf("For context only, this follows an earlier task, %s, which is over (%s): %s",
		excerpt.Quote(earlier.Start.Task, 600), cmp.Or(result.Reason, result.Status), excerpt.Quote(cmp.Or(result.Answer, result.Summary), 300))
}

func briefingOf(w trace.Work) briefing {
	return briefing{slices.Clone(w.Earlier), slices.Clone(w.Pins), slices.Clone(w.Doubts)}
}

// isUntouched reports whether a sentence can begin as if no run had worked on it.
func isUntouched(w trace.Work) bool { return !w.HasSent && len(w.Earlier)+len(w.Pins) == 0 }

func (r *run) restoreKept() {
	for _, kept := range r.heritage.Kept {
		r.gate.Kept = append(r.gate.Kept, gate.Keepsake{Name: kept.As, Text: kept.Text})
	}
}

// takeOver gives the inherited work to the run's first sentence.
func (r *run) takeOver() {
	work := r.heritage.Work
	r.heritage.Work = trace.Work{}
	if r.isContinued = !isUntouched(work); !r.isContinued {
		if r.needsProof { // it reads for itself, or its recipe would lack the read
			r.gate.Kept = nil
		}
		return
	}
	r.history, r.briefing = history(work.History), briefingOf(work)
	switch {
	case r.heritage.IsResume:
		r.history.add("The run was interrupted here, and is now resumed. Go on from what the window shows, and do nothing twice.")
	case !r.hasRejoined:
		r.history.add("The earlier task's windows are gone, with anything that was not saved in them.")
	}
}
