package trace

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/platform"
)

// An Inheritance is all that a run takes over from an earlier one. It is part of the first
// record, so that a third run needs only the second's trace, however early that was killed.
type Inheritance struct {
	// From is the earlier run's folder. IsResume is set if it was killed, and not if it ended.
	From     string  `json:"from"`
	IsResume bool    `json:"resume,omitempty"`
	HasSent  bool    `json:"sent,omitempty"`
	Windows  Windows `json:"windows,omitempty"`
	Kept     []Kept  `json:"kept,omitempty"`
	Work     Work    `json:"work,omitzero"`
	// Goal is set where a goal is resumed.
	Goal Progress `json:"goal,omitzero"`
}

// Work is what the model knows of one sentence, beside its words.
type Work struct {
	History History `json:"history,omitzero"`
	// Earlier tells of the tasks that this one follows up, and Pins has the messages and answers.
	Earlier []string `json:"earlier,omitempty"`
	Pins    []string `json:"pins,omitempty"`
	// Doubts is the input whose fate is unknown.
	Doubts []Aim `json:"doubts,omitempty"`
	// HasSent is set if the sentence had begun any input in an earlier run.
	HasSent bool `json:"sent,omitempty"`
}

// A History is what has happened, as the model is told it.
type History struct {
	// Steps counts all steps, and Folded those that have left Recent. Notes is what remains of that time.
	Steps  int    `json:"steps"`
	Folded int    `json:"folded,omitempty"`
	Notes  []Line `json:"notes,omitempty"`
	Recent []Line `json:"recent,omitempty"`
}

// A Line is one of a [History].
type Line struct {
	// After counts the steps up to and including it.
	After  int    `json:"after"`
	Text   string `json:"text"`
	IsNote bool   `json:"note,omitempty"`
}

// A Roster is written whenever the run's windows have changed.
type Roster struct {
	Windows Windows `json:"windows"`
}

// Windows is the run's windows, and the others of their processes.
type Windows []Window

// A Window is known by its id and its process together.
type Window struct {
	ID  platform.WindowID `json:"id"`
	PID int               `json:"pid"`
	// Standing is "given", "guest", or "outsider" for one that is not the run's.
	Standing string `json:"standing"`
}

// A Message is what the task's owner has said while it ran.
type Message struct {
	Text string `json:"text"`
}

// IsRepeatable reports whether doing the action twice comes to the same as doing it once.
func (a Aim) IsRepeatable() bool {
	switch verb := a.Action.Verb; verb {
	case action.SetValue:
		return !strings.ContainsAny(a.Action.Text, "\r\n") // which may be typed as Enter
	case action.Scroll, action.Hover, action.Focus, action.Select:
		return true
	default:
		return !verb.Acts()
	}
}

// CanContinue reports whether the run was killed when it knew its windows, and had not failed.
func (r *Run) CanContinue() bool { return !r.Ended && len(r.Windows()) > 0 && !r.has("failure") }

// HasSent reports whether the run, or one that it continues, has begun any input or command.
func (r *Run) HasSent() bool { return r.Start.Inherited.HasSent || r.has("intent") || r.has("command") }

func (r *Run) has(kind string) bool {
	return slices.ContainsFunc(r.Records, func(record Record) bool { return record.Type == kind })
}

// Windows returns those that the run last had.
func (r *Run) Windows() Windows {
	for _, record := range slices.Backward(r.Records) {
		if roster, ok := record.Data.(Roster); ok {
			return roster.Windows
		}
	}
	return r.Start.Inherited.Windows
}

// Kept returns the text that stands kept, in the order of reading.
func (r *Run) Kept() []Kept {
	all := slices.Clone(r.Start.Inherited.Kept)
	for _, record := range r.Records {
		if kept, ok := record.Data.(Kept); ok {
			all = append(slices.DeleteFunc(all, func(k Kept) bool { return k.As == kept.As }), kept)
		}
	}
	return all
}
