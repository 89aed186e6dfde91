package jobs

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
)

// standing is the summary of a job that has not ended.
func (j *job) standing() string {
	soFar := english.Plural(j.Steps, "step", "") + " so far."
	switch q := j.Question; {
	case j.State == Queued:
		return "Queued: " + cmp.Or(j.Doing, "waiting for a desktop") + "."
	case j.State == Waiting && q.Kind == ForApproval:
		return fmt.Sprintf("Waiting for a person to approve this: %s. Why: %s. %s", q.Text, q.Reason, soFar)
	case j.State == Waiting:
		return fmt.Sprintf("Waiting for an answer to %s. %s", excerpt.Quote(q.Text, 1000), soFar)
	case j.State == Interrupted:
		return "Interrupted: its worker has died, and it waits for another. " + soFar
	case j.State == Stopping:
		return "Stopping. " + soFar
	}
	return "Running: " + cmp.Or(j.Doing, "at work") + ". " + soFar
}

// shown returns the accounts whose stages a result has.
func shown(accounts []account) []account {
	const most = 3
	return last(slices.DeleteFunc(slices.Clone(accounts), func(a account) bool { return len(a.Stages) == 0 }), most)
}

func reportOf(accounts []account) (name string) {
	for _, a := range accounts {
		name = cmp.Or(a.Report, name)
	}
	return name
}

func citedBy(accounts []account) (names []string) {
	for _, a := range shown(accounts) {
		for _, s := range a.Stages {
			names = append(names, s.Picture)
		}
	}
	return slices.DeleteFunc(append(names, reportOf(accounts)), func(name string) bool { return name == "" })
}

// A Story puts the outcome first, and then the stages. It names files as [Board.Cited] does.
type Story struct {
	Outcome []string `json:"outcome"`
	// Hint is for a person.
	Hint     string    `json:"hint,omitempty"`
	Chapters []Chapter `json:"chapters"`
	Report   string    `json:"-"`
}

// A Chapter is the stages of one run.
type Chapter struct {
	Heading string  `json:"heading"`
	Stages  []Stage `json:"stages"`
}

func storyOf(accounts []account) Story {
	final := accounts[len(accounts)-1]
	story := Story{Outcome: final.outcome(), Chapters: []Chapter{}, Report: reportOf(accounts)}
	if final.Error != nil && final.Reason != loop.NeedsInput && final.Reason != loop.Denied { // those are about a terminal
		story.Hint = final.Error.Hint
	}
	var before *account
	number := 0
	for _, a := range shown(accounts) {
		stages := slices.Clone(a.Stages)
		for i := range stages {
			number++
			stages[i].Text = fmt.Sprintf("%d. %s", number, stages[i].Text)
		}
		story.Chapters, before = append(story.Chapters, Chapter{a.heading(before), stages}), &a
	}
	return story
}

// endOf finds the evidence in folder.
func endOf(accounts []account, folder string) *End {
	final := accounts[len(accounts)-1]
	end := &End{Verdict: final.Verdict, Verified: string(final.Verified), Answer: final.Answer, Screenshots: []Screenshot{}, Story: storyOf(accounts)}
	if final.Error != nil {
		end.Error = &final.Error.Message
	}
	if end.Story.Report != "" {
		end.Report = filepath.Join(folder, end.Story.Report)
	}
	for _, chapter := range end.Story.Chapters {
		for _, s := range chapter.Stages {
			if s.Picture != "" {
				end.Screenshots = append(end.Screenshots, Screenshot{filepath.Join(folder, s.Picture), s.Caption})
			}
		}
	}
	var took time.Duration
	for _, a := range accounts {
		took, end.ModelCalls, end.Tokens = took+a.Took, end.ModelCalls+a.ModelCalls, end.Tokens.Plus(a.Tokens)
	}
	end.Duration = seconds(took)
	return end
}

func (e *End) summary(folder string) string {
	lines := slices.Clone(e.Story.Outcome)
	if e.Verdict == Done && e.Answer != "" {
		lines = append(lines, "Answer: "+e.Answer)
	}
	for _, chapter := range e.Story.Chapters {
		lines = append(lines, "", chapter.Heading+":")
		for _, s := range chapter.Stages {
			if lines = append(lines, s.Text); s.Picture != "" {
				lines = append(lines, "   "+filepath.Join(folder, s.Picture))
			}
		}
	}
	return strings.Join(lines, "\n")
}

func (a account) heading(before *account) string {
	switch {
	case before != nil && before.Given.Equal(a.Given):
		return "After an interruption"
	case a.Message != "":
		return fmt.Sprintf("After the message %s", excerpt.Quote(a.Message, 200))
	}
	return "Stages"
}

func (a account) outcome() []string {
	summary := strings.TrimSuffix(a.Summary, ".") + "."
	switch a.Verdict {
	case Done:
		return []string{"Done: " + summary, a.proof()}
	case AppBroken:
		opening := "The app is broken."
		if a.Reason == loop.CheckFailed {
			opening = "The app is broken, if these were the right steps."
		}
		return []string{
			opening, "Expected: " + excerpt.Line(strings.Join(a.Expected, "; ")), "Seen: " + excerpt.Line(strings.Join(a.Seen, "; ")),
			"To get there: " + cmp.Or(excerpt.Line(strings.Join(a.Route, "; ")), "no step is needed"),
		}
	}
	opening := map[Verdict]string{GaveUp: "I gave up, which shows no fault of the app: ", Stopped: "Stopped early: ", CouldNotRun: "It could not be run: "}
	lines := []string{opening[a.Verdict] + strings.TrimPrefix(summary, "the model gave up: ")}
	for _, evidence := range a.Error.Evidence {
		lines = append(lines, "  "+excerpt.Line(evidence))
	}
	return lines
}

func (a account) proof() string {
	switch a.Verified {
	case loop.ByChecks:
		return "These checks hold: " + strings.Join(a.Expected, "; ")
	case loop.ByReplay:
		return "The window is as the recipe expects it at the end."
	case loop.ByModel:
		return "A separate look of the model's agrees. No check applies."
	}
	return "Nothing has verified it."
}
