package trace

import (
	"encoding/json"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/providers"
)

// decoders has the Go type of each type of record. Those in this file are written by packages above this one, from types of their own.
var decoders = map[string]func([]byte) (any, error){
	"goal": decode[Goal], "source": decode[Source], "row": decode[Row], "task": decode[Sentence],
	"launch": decode[Launch], "command": decode[Program], "exit": decode[Exit],
	"model": decode[providers.Traits], "request": decode[Request], "reply": decode[Reply], "rejected": decode[Rejection], "plan": decode[Plan],
	"screen": decode[Screen], "intent": decode[Intent], "effect": decode[Outcome], "read": decode[Kept],
	"ask": decode[Question], "approval": decode[Approval], "diagnosis": decode[Diagnosis],
	"check": decode[Verdict], "guard": decode[Guard], "notice": decode[Notice], "failure": decode[Failure],
	"recipe": decode[Recipe], "message": decode[Message], "roster": decode[Roster],
}

func decode[T any](data []byte) (any, error) {
	var value T
	err := json.Unmarshal(data, &value)
	return value, err
}

// Start is the first record.
type Start struct {
	Time time.Time `json:"time"`
	// Task is the sentence, or a goal's name.
	Task    string         `json:"task"`
	Windows []string       `json:"windows"`
	Expect  []action.Check `json:"expect"`
	Allow   []string       `json:"allow"`
	// Secrets has their placeholders.
	Secrets []string `json:"secrets"`
	Dir     string   `json:"dir"`
	// Inherited is zero unless the run continues another.
	Inherited Inheritance `json:"inherited,omitzero"`
}

// A Launch is a [Program] that is an app.
type Launch Program

// A Sentence is what the model works on from here.
type Sentence struct {
	Text string `json:"text"`
	// Continued is set if it goes on with the inherited [Work].
	Continued bool `json:"continued,omitempty"`
}

// A Notice is a warning.
type Notice struct {
	Text string `json:"text"`
}

// A Request is what the model got. Picture names a file.
type Request struct {
	Prompt  string `json:"prompt"`
	Picture string `json:"picture"`
}

// A Reply answers the last request.
type Reply struct {
	Text      string               `json:"text"`
	Thinking  string               `json:"thinking"`
	ToolCalls []providers.ToolCall `json:"tool_calls"`
	Tokens    providers.Usage      `json:"tokens"`
	Took      time.Duration        `json:"took_ns"`
}

// A Rejection says why the last reply was not used.
type Rejection string

// A Plan is what the last reply was read as.
type Plan struct {
	Note    string          `json:"note"`
	Actions []action.Action `json:"actions"`
}

// Kept is the text that a read has kept under a name.
type Kept struct {
	As   string `json:"as"`
	Text string `json:"text"`
}

// A Question is the model's, with a person's answer.
type Question struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// An Approval is the policy's question about an action, and its answer.
type Approval struct {
	Question struct {
		Reason string `json:"reason"`
		Grant  string `json:"grant"`
	} `json:"question"`
	Answer string `json:"answer"`
}

// A Diagnosis says in which way the run looked stuck after the last step.
type Diagnosis struct {
	Class string `json:"class"`
	// Stage is 1 for advising, 2 for refusing and 3 for stuck.
	Stage   int    `json:"stage"`
	Remedy  string `json:"remedy"`
	Summary string `json:"summary"`
}

// A Guard is the [Verdict] of an action's guard.
type Guard Verdict
