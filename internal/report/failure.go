package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
)

const atTheFailure = "At the failure"

// fail makes the item that the page opens at. It repeats what led there, so that one look is enough.
func (t *timeline) fail(f trace.Failure) {
	if f.Error == nil {
		f.Error = &fault.Error{Message: "the run failed"}
	}
	earlier := t.items
	it := t.close("Failure", f.Error.Message, "", bad)
	if it.Error = f.Error; t.failure == nil {
		t.failure = it
	}
	it.recall(earlier)
	if f.Error.Code == fault.AppCrashed {
		it.Outputs = t.apps
		if last := len(earlier) - 1; last >= 0 && earlier[last].Kind == "Launch" {
			earlier[last].Status, earlier[last].Tone = "failed", bad
		}
	}
	it.Figures = t.lastAction()
	if f.Screen != 0 {
		it.Figures = append(it.Figures, &figure{Caption: atTheFailure, screen: f.Screen})
	}
	it.GoalExcerpt = t.goalAround(it.Source.At)
}

// recall takes up the checks, the command or the step that went wrong just before.
func (it *item) recall(earlier []*item) {
	for i, cause := range slices.Backward(earlier) {
		if cause.Checks == nil {
			if i == len(earlier)-1 {
				it.Diagnoses = cause.Diagnoses
				if cause.Tone == bad {
					it.Outputs, it.Guards, it.Approvals = cause.Outputs, cause.Guards, cause.Approvals
				}
			}
			return
		}
		if cause.Tone == bad && cause.Source == it.Source {
			it.Checks = slices.Concat(cause.Checks, it.Checks)
		}
	}
}

// breakOff marks where the trace of a run that has not ended stops.
func (t *timeline) breakOff(result trace.Result) *item {
	kind, title := "Interrupted", "the trace ends here"
	if result.Status == trace.Running {
		kind, title = "Running", "the run had got this far"
	}
	it := t.close(kind, title, "", doubt)
	it.Figures, it.Outputs, it.GoalExcerpt = t.lastAction(), t.apps, t.goalAround(it.Source.At)
	if t.lastStep != nil && t.lastStep.Step.ScreenAfter != 0 {
		it.Figures = append(it.Figures, &figure{Caption: "After it", screen: t.lastStep.Step.ScreenAfter})
	}
	return it
}

// lastAction pictures the last step, unless it was aimed at nothing and so would only repeat the screen.
func (t *timeline) lastAction() []*figure {
	if t.lastStep == nil {
		return nil
	}
	step := t.lastStep.Step
	if step.Screen == 0 || step.ScreenAfter == 0 && step.Error != nil && step.Point == nil && step.Box == (trace.Box{}) {
		return nil
	}
	return []*figure{{Caption: fmt.Sprintf("Step %d: %s", t.lastStep.Number, t.lastStep.Title), screen: step.Screen, aim: &step.Aim}}
}

// goalAround returns the lines around a place such as "save.yaml:9", if that is in the goal's own file.
func (t *timeline) goalAround(at string) (around []goalLine) {
	const margin = 2
	colon := strings.LastIndexByte(at, ':')
	if t.goal == nil || colon < 0 || filepath.Base(at[:colon]) != filepath.Base(t.goal.File) {
		return nil
	}
	here, _ := strconv.Atoi(at[colon+1:])
	number := 0
	for line := range strings.Lines(t.goal.Text) {
		if number++; here > 0 && here-margin <= number && number <= here+margin {
			around = append(around, goalLine{number, strings.TrimRight(line, "\r\n"), number == here})
		}
	}
	return around
}
