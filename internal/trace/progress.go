package trace

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/runtask/runtask/action"
)

// Progress is how far a goal has got, over all the runs of one attempt.
type Progress struct {
	Workdir string `json:"workdir"`
	// Outer leads through the steps outside rows. If the last is a for_each that had begun a Row, Inner leads through that.
	Outer Path `json:"outer"`
	Row   int  `json:"row,omitempty"`
	Inner Path `json:"inner,omitzero"`
	// Last is how far the last of those steps had got.
	Last Underway `json:"last,omitzero"`
	// Rows are those of the loops that are over, and Vars is what exact steps have read.
	Rows      []Row             `json:"rows,omitempty"`
	Vars      map[string]string `json:"vars,omitempty"`
	HasFailed bool              `json:"failed,omitempty"`
}

// A Path stands for a sequence of steps that were begun, in a size that does not grow.
type Path struct {
	Steps int `json:"steps"`
	// Digest is a number, so that no secret is ever taken out of it.
	Digest uint64 `json:"digest"`
}

// PathInto is where a goal with that text begins.
func PathInto(text string) Path { return Path{Digest: digestOf(text)} }

// Then returns the path with one more step.
func (p Path) Then(s Source) Path {
	return Path{p.Steps + 1, digestOf(fmt.Sprintf("%d %q %q %d %q", p.Digest, s.At, s.Part, s.Row, s.RowKey))}
}

func digestOf(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:]) >> 11 // all that JSON holds exactly
}

// Underway is how far a step has got. If it is zero, the step may be taken as if it had never been.
type Underway struct {
	// Action is the fate of an exact step or a command, and Launch that of the last app that was started.
	Action Fate `json:"action,omitempty"`
	Launch Fate `json:"launch,omitempty"`
	// Error is set if the action has failed.
	Error string `json:"error,omitempty"`
}

// A Fate is what is known of something that was begun.
type Fate string

// The fates. What was not begun has none.
const (
	InDoubt Fate = "unknown"
	Over    Fate = "over"
)

// Progress adds the run's records to what it inherited. It is zero unless a goal has begun.
func (r *Run) Progress() Progress {
	t := tracker{Progress: r.Start.Inherited.Goal}
	t.Rows, t.Vars = slices.Clone(t.Rows), map[string]string{}
	maps.Copy(t.Vars, r.Start.Inherited.Goal.Vars)
	for _, record := range r.Records {
		t.add(record.Data)
	}
	if t.Workdir == "" {
		return Progress{}
	}
	return t.Progress
}

// A tracker follows a goal through its records.
type tracker struct {
	Progress
	// rows are those of the loop under way, of which a resumed run tells again.
	rows                    []Row
	lastRead                string
	inSentence, isLaunching bool
}

func (t *tracker) add(data any) {
	switch data := data.(type) {
	case Goal:
		if t.Workdir == "" {
			t.Workdir, t.Outer = data.Workdir, PathInto(data.Text)
		}
	case Source:
		if !data.Resumed {
			t.begin(data)
		}
	case Row:
		t.rows = append(t.rows, data)
	case Sentence:
		t.inSentence = true
	case Kept:
		t.lastRead = data.Text
	case Launch:
		t.Last.Launch, t.isLaunching = InDoubt, true
	case Roster:
		if t.isLaunching {
			t.Last.Launch = Over
		}
	case Program:
		t.Last.Action = InDoubt
	case Exit:
		t.Last.Action, t.Last.Error = Over, data.Error
	case Outcome: // an intent always has one by now
		if !t.inSentence && data.Action.Origin != action.Host {
			t.conclude(data)
		}
	case Failure:
		t.HasFailed = true
	}
}

func (t *tracker) begin(s Source) {
	t.Last, t.inSentence, t.isLaunching = Underway{}, false, false
	switch {
	case s.Row == 0:
		t.Outer, t.Row, t.Inner, t.Rows, t.rows = t.Outer.Then(s), 0, Path{}, append(t.Rows, t.rows...), nil
	case s.Row != t.Row:
		t.Row, t.Inner = s.Row, Path{}.Then(s)
	default:
		t.Inner = t.Inner.Then(s)
	}
}

func (t *tracker) conclude(o Outcome) {
	switch isUnclear := o.Effect == action.Unknown || o.Error != nil; {
	case o.Effect == action.NotSent && !o.Skipped, isUnclear && o.IsRepeatable(): // it stands as it did before
		return
	case isUnclear:
		t.Last.Action = InDoubt
		return
	}
	t.Last.Action = Over
	if name := o.Action.As; name != "" && o.Skipped {
		t.Vars[name] = ""
	} else if name != "" {
		t.Vars[name] = t.lastRead
	}
}
