package jobs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/providers"
)

// A Verdict says whose doing a job's end is.
type Verdict string

// The verdicts.
const (
	Done        Verdict = "done"
	AppBroken   Verdict = "app_broken"
	GaveUp      Verdict = "gave_up"
	Stopped     Verdict = "stopped"
	CouldNotRun Verdict = "could_not_run"
)

// An account is what one turn has come to.
type account struct {
	// Message is its order's, and Given tells that order from others.
	Message  string        `json:"message,omitempty"`
	Given    time.Time     `json:"given"`
	Status   loop.Status   `json:"status"`
	Reason   loop.Reason   `json:"reason,omitempty"`
	Verdict  Verdict       `json:"verdict"`
	Verified loop.Verified `json:"verified"`
	Summary  string        `json:"summary"`
	Answer   string        `json:"answer,omitempty"`
	Error    *fault.Error  `json:"error,omitempty"`
	// Expected and Seen are for a broken app. For a job that is done, Expected has the checks that hold.
	Expected []string `json:"expected,omitempty"`
	Seen     []string `json:"seen,omitempty"`
	Route    []string `json:"route,omitempty"`

	Stages   []Stage `json:"stages,omitempty"`
	Report   string  `json:"report,omitempty"`
	HasTrace bool    `json:"has_trace,omitempty"`

	Steps      int             `json:"steps"`
	ModelCalls int             `json:"model_calls"`
	Tokens     providers.Usage `json:"tokens"`
	Took       time.Duration   `json:"took_ns"`
}

// A Stage is some steps with one purpose, and the picture after them.
type Stage struct {
	Text    string `json:"text"`
	Caption string `json:"caption"`
	Picture string `json:"picture,omitempty"`
}

func accountOf(j *job, r loop.Result) account {
	const mostListed = 10
	a := account{
		Message: j.Order.Message, Given: j.Order.Given, Status: r.Status, Reason: r.Reason, Verdict: verdictOf(r), Verified: r.Verified,
		Summary: excerpt.Line(r.Summary), Answer: r.Answer, Error: r.Error,
		Steps: len(r.Steps), ModelCalls: r.ModelCalls, Tokens: r.Tokens, Took: r.Time.Total,
	}
	for _, v := range r.Checks {
		switch {
		case a.Verdict == Done && r.Verified == loop.ByChecks:
			a.Expected = append(a.Expected, v.Check)
		case a.Verdict == AppBroken && r.Reason == loop.CheckFailed && !v.Holds:
			a.Expected, a.Seen = append(a.Expected, v.Check), append(a.Seen, v.Got)
		}
	}
	if a.Expected = last(a.Expected, mostListed); a.Verdict == AppBroken && a.Expected == nil {
		a.Expected, a.Seen = contrast(j, r)
	}
	a.Seen = last(a.Seen, mostListed)
	return a
}

func verdictOf(r loop.Result) Verdict {
	hasWorked := slices.ContainsFunc(r.Steps, func(s loop.Step) bool { return s.Effect == action.Changed })
	// A look that is not convinced, or a check that could not be made, shows nothing of the app.
	isRefuted := slices.ContainsFunc(r.Checks, func(v loop.Verdict) bool { return !v.Holds && !v.Unknown && !v.ModelJudged })
	switch r.Reason {
	case "":
		return Done
	case loop.Cancelled, loop.Interrupted, loop.Denied, loop.DryRun:
		return Stopped
	case loop.ProviderFault, loop.DesktopFault, loop.BadUsage:
		return CouldNotRun
	}
	if r.Reason == loop.AppCrashed || r.Diagnosis == loop.AppBroken || r.Diagnosis == "app_hung" || r.Error.Code == fault.AppHung ||
		r.Reason == loop.CheckFailed && hasWorked && isRefuted {
		return AppBroken
	}
	return GaveUp
}

// contrast says what was expected and seen of an app that no check has found broken.
func contrast(j *job, r loop.Result) (expected, seen []string) {
	if r.Diagnosis == loop.AppBroken {
		_, words, _ := strings.Cut(r.Error.Message, ":") // after "Broken"
		return []string{"that this can be done: " + excerpt.Cut(cmp.Or(j.Order.Message, j.Title), 200)}, []string{"the model says:" + words}
	}
	return []string{"the app to go on working"}, append([]string{r.Error.Message}, r.Error.Evidence...)
}

// A stretch is a stage in the making.
type stretch struct {
	purposes []string
	steps    []trace.Outcome
	screen   int
}

// relate fills in the stages, and for a broken app, the way there. Pictures have their names in the run's folder.
func (a *account) relate(run *trace.Run) {
	const mostStages, mostRoute = 12, 30
	stretches, files, route := stretchesOf(run)
	size := max(1, (len(stretches)+mostStages-1)/mostStages)
	for group := range slices.Chunk(stretches, size) {
		whole := group[0]
		for _, s := range group[1:] {
			whole = stretch{slices.Concat(whole.purposes, s.purposes), slices.Concat(whole.steps, s.steps), cmp.Or(s.screen, whole.screen)}
		}
		a.Stages = append(a.Stages, Stage{Text: whole.describe(), Caption: whole.caption(), Picture: files[whole.screen]})
	}
	if a.Verdict != AppBroken {
		return
	}
	if a.Route = last(route, mostRoute); len(route) > mostRoute {
		a.Route = append([]string{fmt.Sprintf("%d steps that the report has", len(route)-mostRoute)}, a.Route...)
	}
}

func stretchesOf(run *trace.Run) (all []stretch, files map[int]string, route []string) {
	files = map[int]string{}
	var purpose string
	var source trace.Source
	isNew := true
	for _, record := range run.Records {
		switch data := record.Data.(type) {
		case trace.Screen:
			files[data.ID] = data.File
		case trace.Launch:
			route = append(route, "start "+excerpt.Cut(strings.Join(data.Args, " "), 200))
		case trace.Plan:
			purpose, isNew = data.Note, isNew || data.Note != purpose
		case trace.Recipe:
			if data.Event == trace.RecipeBegun || data.Event == trace.RecipeResumed {
				purpose, isNew = "Replayed from a recipe", true
			}
		case trace.Source:
			if data.Row != source.Row || data.Row == 0 && purpose != goalSteps {
				purpose, isNew = rowOrSteps(data), true
			}
			source = data
		case trace.Outcome:
			if isNew {
				all, isNew = append(all, stretch{purposes: []string{purpose}}), false
			}
			s := &all[len(all)-1]
			s.steps, s.screen = append(s.steps, data), cmp.Or(data.ScreenAfter, data.Screen, s.screen)
			if data.Effect != action.NotSent && data.Action.Verb.Acts() && data.Action.Verb != action.Launch { // that has its own record
				route = append(route, excerpt.Cut(data.Action.String(), 200))
			}
		case trace.Failure:
			if data.Screen != 0 && len(all) > 0 {
				all[len(all)-1].screen = data.Screen
			}
		}
	}
	return all, files, route
}

const goalSteps = "The goal's steps"

func rowOrSteps(s trace.Source) string {
	if s.Row == 0 {
		return goalSteps
	}
	return fmt.Sprint("Row ", s.Row)
}

func (s stretch) caption() string {
	purposes := slices.DeleteFunc(slices.Clone(s.purposes), func(p string) bool { return p == "" })
	for i, purpose := range purposes {
		purposes[i] = strings.TrimSuffix(excerpt.Cut(excerpt.Line(purpose), 150), ".")
	}
	switch len(purposes) {
	case 0:
		return excerpt.Cut(s.steps[len(s.steps)-1].Action.String(), 150)
	case 1, 2:
		return strings.Join(purposes, "; ")
	}
	return purposes[0] + " … " + purposes[len(purposes)-1]
}

// describe names the last steps, and says what came of the very last.
func (s stretch) describe() string {
	const mostNamed = 3
	var named []string
	if earlier := len(s.steps) - mostNamed; earlier > 1 {
		named, s.steps = []string{fmt.Sprint(earlier, " steps, then")}, s.steps[earlier:]
	}
	for i, o := range s.steps {
		text := excerpt.Cut(o.Action.String(), 100)
		if isLast := i == len(s.steps)-1; isLast || o.Effect != action.Changed {
			seen := o.Seen
			if o.Error != nil {
				seen = []string{o.Error.Message}
			}
			text += outcomeOf(o.Action.Verb, o.Effect, o.Skipped, seen)
		}
		named = append(named, text)
	}
	text := excerpt.Line(strings.Replace(strings.Join(named, ", "), "then,", "then", 1))
	if strings.Join(s.purposes, "") == "" {
		return text
	}
	return s.caption() + ": " + text
}
