package report

import (
	"fmt"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/providers"
)

// A timeline gathers records into items. Calls, guards and approvals come
// before the record that says what they were for, and wait in next until then.
type timeline struct {
	items   []*item
	screens map[int]trace.Screen
	goal    *trace.Goal
	model   providers.Traits
	rows    rowTables
	apps    []*output
	// failure is the item of the first failure record, and lastStep that of the last action.
	failure, lastStep *item

	task   string
	source trace.Source
	next   *item
	now    time.Duration
	// launched is when the last app was started.
	launched time.Duration
	// Each is set from the record that begins an action, a command or a launch, until its end.
	isActing, isRunning, isLaunching bool
}

func newTimeline(run *trace.Run) *timeline {
	t := &timeline{screens: map[int]trace.Screen{}, task: run.Start.Task, next: &item{}}
	if from := run.Start.Inherited; from.IsResume {
		t.append(&item{Kind: "Resumes", Title: from.From, Tone: doubt})
	} else if from.From != "" {
		t.append(&item{Kind: "Follows", Title: from.From, Tone: neutral})
	}
	for _, record := range run.Records {
		if record.Type == "roster" { // it comes while a launch is still under way
			continue
		}
		if screen, ok := record.Data.(trace.Screen); ok { // it is written when it is ready, and says nothing of the time
			t.screens[screen.ID] = screen
			continue
		}
		t.now = max(t.now, record.Time())
		t.endLaunch(record.Type == "failure")
		t.add(record.Data)
	}
	t.now = max(t.now, run.Result.Time.Total)
	if t.isLaunching && !t.isActing && !run.Ended {
		t.close("Launch", t.next.Title, "no window yet", doubt)
	} else {
		t.endLaunch(false)
	}
	if t.isRunning {
		t.endCommand("no exit recorded", doubt)
	}
	return t
}

// endLaunch is called at each record, since a launch has none of its own to end it.
func (t *timeline) endLaunch(hasFailed bool) {
	if !t.isLaunching {
		return
	}
	t.next.Time.Starting += t.now - t.launched
	switch t.isLaunching = false; {
	case t.isActing: // it is part of a step
	case hasFailed:
		t.close("Launch", t.next.Title, "failed", bad)
	default:
		t.close("Launch", t.next.Title, "started", good)
	}
}

func (t *timeline) add(data any) {
	next := t.next
	switch data := data.(type) {
	case trace.Goal:
		t.goal = &data
	case trace.Source:
		t.source, next.Began = data, t.now
	case trace.Row:
		t.rows.add(data, t.items)
	case trace.Sentence:
		if t.goal != nil || data.Text != t.task {
			t.close("Do", data.Text, "", neutral)
		}
	case trace.Launch:
		t.apps = append(t.apps, t.start(trace.Program(data)))
		t.isLaunching, t.launched = true, t.now
	case trace.Program:
		t.start(data)
		t.isRunning, next.Began = true, t.now
	case trace.Exit:
		t.exit(data)
	case trace.Intent:
		t.isActing = true
	case trace.Outcome:
		t.step(data)
	case trace.Guard:
		next.Guard = new(trace.Verdict(data)) // one that is waited for is judged again and again, and the last counts
	case trace.Approval:
		next.Approvals = append(next.Approvals, data)
	case trace.Kept:
		next.Facts = append(next.Facts, fact{"Kept as " + data.As, data.Text})
	case trace.Diagnosis:
		if t.lastStep != nil {
			t.lastStep.Diagnoses = append(t.lastStep.Diagnoses, data)
		}
	case trace.Verdict:
		t.check(data)
	case trace.Question:
		next.Facts = append(next.Facts, fact{"Answer", data.Answer})
		t.close("Question", data.Question, "answered", neutral)
	case trace.Message:
		t.append(&item{Kind: "Message", Title: data.Text, Tone: neutral, Began: t.now})
	case trace.Notice:
		t.append(&item{Kind: "Notice", Title: data.Text, Tone: doubt, Began: t.now})
	case trace.Recipe:
		t.recipe(data)
	case trace.Failure:
		t.fail(data)
	default:
		t.addOfModel(data)
	}
}

func (t *timeline) addOfModel(data any) {
	last := &call{} // a damaged trace may have lost the request
	if calls := t.next.Calls; len(calls) > 0 {
		last = calls[len(calls)-1]
	}
	switch data := data.(type) {
	case providers.Traits:
		t.model = data
	case trace.Request:
		c := &call{Prompt: text{Text: data.Prompt}, asked: t.now}
		if data.Picture != "" {
			c.Figure = &figure{Caption: "The model's picture", file: data.Picture}
		}
		t.next.Calls = append(t.next.Calls, c)
	case trace.Reply:
		last.Reply = &data
	case trace.Rejection:
		last.Rejected = string(data)
	case trace.Plan:
		last.Plan, t.next.Note = data.Actions, data.Note
		if len(data.Actions) > 0 && (data.Actions[0].Verb == action.Done || data.Actions[0].Verb == action.Fail) {
			t.close("Model", "says "+data.Actions[0].String(), "", neutral)
		}
	}
}

// close ends the item that has been gathering, and returns it.
func (t *timeline) close(kind, title, status string, tone tone) *item {
	it := t.next
	it.Kind, it.Title, it.Status, it.Tone, it.Time.Total = kind, title, status, tone, t.now-it.Began
	for i, c := range it.Calls {
		if c.Reply != nil {
			it.Time.Model += c.Reply.Took
		} else if i == len(it.Calls)-1 {
			it.Time.Model += t.now - c.asked
		}
	}
	t.append(it)
	t.next, t.isActing, t.isRunning = &item{Began: t.now}, false, false
	return it
}

func (t *timeline) append(it *item) {
	var was trace.Source
	if len(t.items) > 0 {
		was = t.items[len(t.items)-1].Source
	}
	it.ID, it.Source = fmt.Sprint("item-", len(t.items)+1), t.source
	if it.Source.Part != was.Part || it.Source.Row != was.Row {
		it.Heading = headingOf(it.Source)
	}
	t.items = append(t.items, it)
}

func (t *timeline) start(p trace.Program) *output {
	out := &output{Program: commandLine(p.Args), File: p.Output}
	t.next.Title, t.next.Outputs = out.Program, append(t.next.Outputs, out)
	return out
}

func (t *timeline) exit(exit trace.Exit) {
	if exit.Error != "" {
		t.endCommand("failed", bad).Facts = []fact{{"Ended with", exit.Error}}
		return
	}
	t.endCommand("done", good)
}

func (t *timeline) endCommand(status string, tone tone) *item {
	it := t.close("Command", t.next.Title, status, tone)
	it.Time.Commands = it.Time.rest()
	return it
}

func (t *timeline) step(o trace.Outcome) {
	number := 1
	if t.lastStep != nil {
		number += t.lastStep.Number
	}
	status, tone := judgeStep(o)
	it := t.close(fmt.Sprint("Step ", number), o.Action.String(), status, tone)
	it.Number, it.Step, it.Error, it.Time.Settling = number, &o, o.Error, o.Settling
	if o.Screen != 0 {
		it.Figures = append(it.Figures, &figure{Caption: "Before", screen: o.Screen, isMarked: true, aim: o.Aim})
	}
	if o.ScreenAfter != 0 {
		it.Figures = append(it.Figures, &figure{Caption: "After", screen: o.ScreenAfter})
	}
	t.lastStep = it
}

func (t *timeline) check(v trace.Verdict) {
	status, tone := judgeCheck(v)
	it := t.close("Check", v.Check, status, tone)
	it.Checks, it.Time.Checks = []trace.Verdict{v}, it.Time.rest()
}
