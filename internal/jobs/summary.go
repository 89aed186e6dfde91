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

// summarise puts the outcome first, and then the stages. The evidence is in folder.
func summarise(accounts []account, folder string) (string, *End) {
	final := accounts[len(accounts)-1]
	end := &End{Verdict: final.Verdict, Verified: string(final.Verified), Answer: final.Answer, Screenshots: []Screenshot{}, Failure: final.Error}
	if final.Error != nil {
		end.Error = &final.Error.Message
	}
	if name := reportOf(accounts); name != "" {
		end.Report = filepath.Join(folder, filepath.FromSlash(name))
	}
	var took time.Duration
	for _, a := range accounts {
		took, end.ModelCalls, end.Tokens = took+a.Took, end.ModelCalls+a.ModelCalls, end.Tokens.Plus(a.Tokens)
	}
	end.Duration = seconds(took)

	lines, number := final.outcome(), 0
	var before *account
	for _, a := range shown(accounts) {
		lines, before = append(lines, "", a.heading(before)), &a
		for _, s := range a.Stages {
			number++
			if lines = append(lines, fmt.Sprintf("%d. %s", number, s.Text)); s.Picture != "" {
				path := filepath.Join(folder, filepath.FromSlash(s.Picture))
				lines, end.Screenshots = append(lines, "   "+path), append(end.Screenshots, Screenshot{path, s.Caption})
			}
		}
	}
	return strings.Join(lines, "\n"), end
}

func (a account) heading(before *account) string {
	switch {
	case before != nil && before.Given.Equal(a.Given):
		return "After an interruption:"
	case a.Message != "":
		return fmt.Sprintf("After the message %s:", excerpt.Quote(a.Message, 200))
	}
	return "Stages:"
}

func (a account) outcome() []string {
	summary := strings.TrimSuffix(a.Summary, ".") + "."
	switch a.Verdict {
	case Done:
		lines := []string{"Done: " + summary, a.proof()}
		if a.Answer != "" {
			lines = append(lines, "Answer: "+a.Answer)
		}
		return lines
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
		return "A separate look of the model's agrees. No check was given."
	}
	return "Nothing has verified it."
}
