package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/providers"
)

// A tone is a class of the style sheet, which gives it a colour and a sign.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	doubt   tone = "doubt"
	neutral tone = "neutral"
)

// An item is one line of the timeline, and all that is shown when it is selected.
type item struct {
	ID string
	// Kind says what it is, such as "Step 3" or "Check", and Number is a step's.
	Kind, Title string
	Number      int
	// Status says how it went, in a word or two.
	Status string
	Tone   tone
	Source trace.Source
	// Heading is set where a part or a row of the goal begins.
	Heading string
	Began   time.Duration
	Time    phases

	Note        string
	Error       *fault.Error
	Step        *trace.Outcome
	Recipe      *news
	Checks      []trace.Verdict
	Guard       *trace.Verdict
	Approvals   []trace.Approval
	Diagnoses   []trace.Diagnosis
	Facts       []fact
	Calls       []*call
	Outputs     []*output
	Figures     []*figure
	GoalExcerpt []goalLine
}

// A fact is a text with a label.
type fact struct{ Label, Text string }

// A call is one request to the model, and what came of it.
type call struct {
	Prompt   text
	Figure   *figure
	Reply    *trace.Reply
	Rejected string
	Plan     []action.Action

	asked time.Duration
}

// A text is long enough to be left out of a long run's page.
type text struct {
	Text string
	// Missing says why there is none.
	Missing string
}

// An output is the end of what an app or a command printed.
type output struct {
	text
	Program, File string
	IsCut         bool
}

// A goalLine is one line of a goal's file.
type goalLine struct {
	Number int
	Text   string
	IsHere bool
}

// Tokens is what the item's calls cost.
func (it *item) Tokens() (sum providers.Usage) {
	for _, c := range it.Calls {
		if c.Reply != nil {
			sum = sum.Plus(c.Reply.Tokens)
		}
	}
	return sum
}

// Rejected counts the replies that were not used.
func (it *item) Rejected() (n int) {
	for _, c := range it.Calls {
		if c.Rejected != "" {
			n++
		}
	}
	return n
}

func judgeStep(o trace.Outcome) (status string, _ tone) {
	switch verb := o.Action.Verb; {
	case o.Skipped:
		return "skipped", neutral
	case o.Effect == action.NotSent && o.Error == nil: // a dry run
		return "not sent", neutral
	case o.Effect == action.NotSent:
		return "not sent", bad
	case o.Error != nil:
		return "failed", bad
	case o.Effect == action.Changed:
		return "changed", good
	case o.Effect != action.Unchanged:
		return "effect unknown", doubt
	case verb == action.Read || verb == action.Zoom:
		return "done", good
	}
	return "no effect", doubt
}

func judgeCheck(v trace.Verdict) (status string, _ tone) {
	switch {
	case v.Holds && v.HeldBefore:
		return "held before", doubt
	case v.Holds:
		return "holds", good
	case v.Unknown:
		return "unknown", bad
	}
	return "does not hold", bad
}

// commandLine quotes the words that need it, so that each can be told from the next.
func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, word := range args {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n\"'") {
			words[i] = strconv.QuoteToGraphic(word)
		}
	}
	return strings.Join(words, " ")
}

func headingOf(s trace.Source) string {
	if s.Row > 0 {
		return fmt.Sprint("row ", s.Row)
	}
	return cmp.Or(s.Part, "steps")
}
