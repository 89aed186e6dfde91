package jobs

import (
	"fmt"
	"time"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
)

// A State is where a job stands. One that has ended has the [loop.Status] of its last turn.
type State string

// The states of a job that has not ended.
const (
	Queued      State = "queued"
	Running     State = "running"
	Waiting     State = "waiting"
	Stopping    State = "stopping"
	Interrupted State = "interrupted"
)

// HasEnded reports whether only a message would take the job further.
func (s State) HasEnded() bool {
	return s == State(loop.Completed) || s == State(loop.Failed) || s == State(loop.Partial)
}

// A job is all that changes about one. It is worked on in turns, each of which is one run.
//
// Until it ends, it has a worker, or a ticket in River, or it is a stray, which waits for a worker on its machine.
type job struct {
	ID        string    `json:"id"`
	Number    int64     `json:"number"`
	Revision  int64     `json:"revision"`
	Title     string    `json:"title"`
	Submitted time.Time `json:"submitted"`
	Place     place     `json:"place"`
	Secrets   []string  `json:"secrets,omitempty"`
	// VNC, IsGoal, MayRestart and Keep are the spec's.
	VNC        string        `json:"vnc,omitempty"`
	IsGoal     bool          `json:"is_goal,omitempty"`
	MayRestart bool          `json:"may_restart,omitempty"`
	Keep       time.Duration `json:"keep_ns"`
	// IsHired is set if a worker was started for it, and so another may be. IsBound is set if it is one server's own, and so in no queue.
	IsHired bool `json:"is_hired,omitempty"`
	IsBound bool `json:"is_bound,omitempty"`

	State State `json:"state"`
	// Since is when it ended, or lost its worker.
	Since  time.Time `json:"since,omitzero"`
	Worker string    `json:"worker,omitempty"`
	Ticket int64     `json:"ticket,omitempty"`
	// Machine is where it last ran, and Desktop the address of its private one there, while that is kept.
	Machine    string `json:"machine,omitempty"`
	Desktop    string `json:"desktop,omitempty"`
	LastWorker string `json:"last_worker,omitempty"`

	Order order `json:"order"`
	// Turns counts those that have an account, of which Traced is the last that had a run. RunDir is set while one is open.
	Turns  int    `json:"turns"`
	RunDir string `json:"run_dir,omitempty"`
	Traced int    `json:"traced,omitempty"`
	// Ending is that of the last turn.
	Ending loop.Reason `json:"ending,omitempty"`

	Doing string `json:"doing,omitempty"`
	Steps int    `json:"steps"`
	// StepsBefore counts those of the turns that have an account.
	StepsBefore  int `json:"steps_before,omitempty"`
	Observations int `json:"observations"`
	// Told counts the observations that polls have had, and Watched is when its picture was last asked for.
	Told    int       `json:"told"`
	Watched time.Time `json:"watched,omitzero"`

	// Inbox has the messages that no turn has read.
	Inbox []string `json:"inbox,omitempty"`
	// Question is open, or has just been answered by Reply.
	Question  *Question `json:"question,omitempty"`
	Questions int       `json:"questions,omitempty"`
	Reply     *string   `json:"reply,omitempty"`
	// Grants are what a person has allowed for the rest of the job.
	Grants []string `json:"grants,omitempty"`

	// news is the observations that are not stored yet.
	news []string
}

// An order is what a job has been told to do: its task, or a message after an end. Crashes make several turns of one.
type order struct {
	Given   time.Time `json:"given"`
	Message string    `json:"message,omitempty"`
	// Follows is the turn that had ended before the message, and Earlier what had been said until then.
	Follows int      `json:"follows,omitempty"`
	Earlier []string `json:"earlier,omitempty"`
	// IsChecked is set if the job's checks are to hold at its end.
	IsChecked bool `json:"is_checked,omitempty"`
	// Heard has the last messages that its turns have read.
	Heard []string `json:"heard,omitempty"`
	// Resumes is the turn that a crash broke off, if it is to go on from there.
	Resumes int `json:"resumes,omitempty"`
	Crashes int `json:"crashes,omitempty"`
}

// A Question is what a job waits with.
type Question struct {
	// Kind is "approval" or "answer".
	Kind   string `json:"kind"`
	Text   string `json:"question"`
	Reason string `json:"reason,omitempty"`
	// Number tells it from the job's other questions.
	Number int       `json:"number"`
	Until  time.Time `json:"until"`
}

// The kinds of question.
const (
	ForApproval = "approval"
	ForAnswer   = "answer"
)

func (j *job) observe(format string, args ...any) {
	j.news = append(j.news, excerpt.Cut(excerpt.Line(fmt.Sprintf(format, args...)), 600))
}

func (j *job) isStray() bool { return !j.State.HasEnded() && j.Worker == "" && j.Ticket == 0 }

// isAtGoal reports whether its order is a goal file, and not a message after one.
func (j *job) isAtGoal() bool { return j.IsGoal && j.Order.Message == "" }

// withQuestion is for an answer whose question has died with its run.
func (j *job) withQuestion(text string) string {
	if j.Question == nil || j.Question.Kind != ForAnswer {
		return text
	}
	return fmt.Sprintf("In answer to %s: %s", excerpt.Quote(j.Question.Text, 300), text)
}

// follow makes the unread messages the next order of a job whose turn has ended.
func (j *job) follow(now time.Time) {
	const mostEarlier = 5
	if j.State, j.Told = Queued, j.Observations; j.Machine == "" { // it was never begun, so they only steer it
		j.Order.Given = now
		return
	}
	earlier := j.Order.Earlier
	for _, message := range append([]string{j.Order.Message}, j.Order.Heard...) {
		if message != "" {
			earlier = append(earlier, excerpt.Cut(message, 300))
		}
	}
	isUnfinished := j.Ending == loop.LimitReached || j.Ending == loop.NeedsInput || j.Ending == loop.Interrupted
	j.Order = order{
		Given: now, Message: joinMessages(j.Inbox), Follows: j.Traced, Earlier: last(earlier, mostEarlier),
		IsChecked: j.Order.IsChecked && isUnfinished,
	}
	j.Inbox = nil
}

func last[T any](all []T, most int) []T { return all[max(0, len(all)-most):] }
