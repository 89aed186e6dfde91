package tools

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/loop"
)

// interrupted is the code of a call that its caller took back.
const interrupted = fault.Code(loop.Interrupted)

func errWithdrawn() error {
	return fault.New(interrupted, "the call was withdrawn before it had ended")
}

// An Answer is what a call has come to. It holds no secret.
type Answer struct {
	// JSON is an object, also for a failure.
	JSON json.RawMessage
	// Text, if set, is what to show a model in its place.
	Text string
	// Picture is a JPEG, or nil.
	Picture []byte
	// Err is set for a failure. Its hint is for the person, and is not in JSON.
	Err *fault.Error
	// Unmet is set where nothing went wrong, but what was asked for was not found, done or reached.
	Unmet bool
}

// A result is a struct that embeds a status.
type result interface{ head() *status }

// A status is what every result has.
type status struct {
	OK bool `json:"ok"`
	// Step counts the items of do_actions.
	Step   *int     `json:"step,omitempty"`
	Action string   `json:"action,omitempty"`
	Detail string   `json:"detail,omitempty"`
	Error  *failure `json:"error,omitempty"`

	text  string
	jpeg  []byte
	unmet bool
}

func (s *status) head() *status { return s }

type failure struct {
	Code     fault.Code `json:"code"`
	Message  string     `json:"message"`
	Evidence []string   `json:"evidence"`
	Advice   string     `json:"advice,omitempty"`
}

func failureOf(e *fault.Error) *failure {
	if e == nil {
		return nil
	}
	return &failure{e.Code, e.Message, append([]string{}, e.Evidence...), advice[e.Code]}
}

// conclude completes a tool's result, which may be nil if there is an error.
func conclude(tool Tool, r result, err error) result {
	sends := tool.Acts && !tool.IsOfJobs
	switch {
	case r == nil && sends:
		r = effectOf(action.NotSent)
	case r == nil:
		r = &status{}
	}
	s := r.head()
	if s.OK = err == nil; sends {
		s.Action = tool.Name
	}
	if e := described(err); e != nil {
		if s.Detail, s.Error = e.Message, failureOf(e); tool.IsOfJobs && e.Code != fault.Cancelled { // the rest is about the screen
			s.Error.Advice = ""
		}
	}
	return r
}

func described(err error) *fault.Error {
	e := fault.From(err)
	if e != nil {
		e.Code = cmp.Or(e.Code, fault.Desktop)
	}
	return e
}

func encode(r result) json.RawMessage {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r) // results are plain data
	return bytes.TrimSpace(data.Bytes())
}

func (d *Desk) answer(tool Tool, r result, err error) Answer {
	r = conclude(tool, r, err)
	s := r.head()
	answer := Answer{JSON: d.secrets.RedactJSON(encode(r)), Text: d.secrets.Redact(s.text), Picture: s.jpeg, Unmet: s.unmet}
	if err != nil {
		answer.Err = d.secrets.RedactError(described(err))
	}
	return answer
}

// advice tells an agent what to do next. It never says how a denial is lifted.
var advice = map[fault.Code]string{
	fault.NotFound:               "look at what is there, with list_ui_elements, list_windows or list_apps; an element must be in sight, so scroll or open its menu",
	fault.Ambiguous:              "choose one by its id",
	fault.StaleSnapshot:          "look again with list_ui_elements, and use what it gives",
	fault.StaleScreenshot:        "take a new screenshot, and choose the point in that",
	fault.WindowGone:             "see with list_windows what is open",
	fault.WindowMinimized:        "bring it back with activate_window",
	fault.FocusFailed:            "call activate_window, and look before you send anything again",
	fault.AppHung:                "call wait_stable, and look before you send anything again",
	fault.AppCrashed:             "tell the person, or open it once more",
	fault.Busy:                   "wait until the other run has ended",
	fault.Provider:               "work from screenshot and list_ui_elements, which need no model",
	fault.NeedsApproval:          "tell the person what you meant to do, and try no other way to do it",
	fault.HardDenied:             "leave this part to the person",
	fault.ScreenLocked:           "wait until the person has unlocked it",
	fault.Cancelled:              "stop, and call no tool until the person tells you to go on",
	fault.Code(loop.CheckFailed): "look at the screen to see why",
	interrupted:                  "see with journal_recent what was sent, before you send anything again",
}
