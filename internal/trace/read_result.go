package trace

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

// What only a reader can say of a run.
const (
	// Running is the status of a run that is still being written.
	Running = "running"
	// Interrupted is the reason of one that was killed. Its status is "partial".
	Interrupted = "interrupted"
)

// A Result is the loop's own, as far as readers need it.
type Result struct {
	Status     string          `json:"status"`
	Reason     string          `json:"reason"`
	Verified   string          `json:"verified"`
	Summary    string          `json:"summary"`
	Answer     string          `json:"answer"`
	Steps      []Step          `json:"steps"`
	Checks     []Verdict       `json:"checks,omitempty"`
	ModelCalls int             `json:"model_calls"`
	Tokens     providers.Usage `json:"tokens"`
	Time       Timing          `json:"time"`
	RunDir     string          `json:"run_dir"`
	Error      *fault.Error    `json:"error,omitempty"`

	asWritten json.RawMessage
}

// A Step is one action of a [Result].
type Step struct {
	Action      action.Verb         `json:"action"`
	Description string              `json:"description"`
	Note        string              `json:"note,omitempty"`
	Source      string              `json:"source"`
	Effect      action.Effect       `json:"effect"`
	Skipped     bool                `json:"skipped,omitempty"`
	Seen        []string            `json:"seen,omitempty"`
	Divergence  []action.Divergence `json:"divergence,omitempty"`
	Time        Timing              `json:"time"`
}

// Timing says where time went.
type Timing struct {
	Total    time.Duration `json:"total_ns"`
	Model    time.Duration `json:"model_ns"`
	Settling time.Duration `json:"settling_ns"`
}

// JSON is the result as the run wrote it, with the fields that this type lacks.
func (r Result) JSON() json.RawMessage {
	if r.asWritten != nil {
		return r.asWritten
	}
	data, _ := json.Marshal(r) // it has nothing that JSON cannot hold
	return data
}

// Time is how long after the start the record was written.
func (r Record) Time() time.Duration { return time.Duration(r.At) * time.Millisecond }

// Source is "exact" for an action that the user wrote, and otherwise its origin: "model", "replay" or "host".
func (a Aim) Source() string {
	if a.Action.Origin == action.User {
		return "exact"
	}
	return string(a.Action.Origin)
}

// closeIntent gives an intent that has no effect an unknown one: its input may have gone out.
func (r *Run) closeIntent() {
	for _, record := range slices.Backward(r.Records) {
		switch data := record.Data.(type) {
		case Outcome:
			return
		case Intent:
			r.Records = append(r.Records, Record{Type: "effect", At: r.Records[len(r.Records)-1].At, Data: Outcome{Aim: data.Aim, Effect: action.Unknown}})
			return
		}
	}
}

// resultSoFar adds up the records of a run that has not ended.
func (r *Run) resultSoFar(isLive bool) Result {
	result := Result{Status: Running, Verified: "none", Summary: "the run is still going", Steps: []Step{}, RunDir: r.Dir}
	killed := fault.New(Interrupted, "the run was interrupted: its process ended before it did")
	var note string
	var lap Timing // result.Time, as it stood when the next step began
	for _, record := range r.Records {
		result.Time.Total = max(result.Time.Total, record.Time())
		switch data := record.Data.(type) {
		case Sentence, Source:
			note, lap = "", result.Time
		case Request:
			result.ModelCalls++
		case Reply:
			result.Tokens = result.Tokens.Plus(data.Tokens)
			result.Time.Model += data.Took
		case Plan:
			note = data.Note
		case Outcome:
			result.Time.Settling += data.Settling
			result.Steps = append(result.Steps, stepOf(data, note, Timing{result.Time.Total - lap.Total, result.Time.Model - lap.Model, data.Settling}))
			note, lap = "", result.Time
		case Verdict:
			result.Checks = append(slices.DeleteFunc(result.Checks, func(v Verdict) bool { return v.Check == data.Check }), data)
		case Failure:
			if data.Error != nil {
				killed = killed.WithEvidence("it had already failed: " + data.Error.Message)
			}
		}
	}
	if isLive {
		return result
	}
	if last := len(result.Steps) - 1; last >= 0 && result.Steps[last].Effect == action.Unknown {
		killed = killed.WithEvidence("the effect of its last step is unknown: " + result.Steps[last].Description).WithHint("look at the app before you run it again")
	}
	result.Status, result.Reason, result.Summary, result.Error = "partial", Interrupted, killed.Message, killed
	return result
}

func stepOf(o Outcome, note string, took Timing) Step {
	step := Step{
		Action: o.Action.Verb, Description: o.Action.String(), Note: note, Source: o.Source(),
		Effect: o.Effect, Skipped: o.Skipped, Seen: o.Seen, Divergence: o.Divergence, Time: took,
	}
	if o.Error != nil {
		step.Seen = slices.Concat(o.Seen, []string{o.Error.Message}, o.Error.Evidence)
	}
	return step
}
