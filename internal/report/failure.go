package report

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
)

const atTheFailure = "At the failure"

// fail makes the item that the page opens at. It repeats what led there, so that one look is enough.
func (t *timeline) fail(f trace.Failure) {
	if f.Error == nil {
		f.Error = &fault.Error{Message: "the run failed"}
	}
	earlier := slices.DeleteFunc(slices.Clone(t.items), func(it *item) bool { return it.Recipe != nil }) // a drift comes between a step and its failure
	it := t.close("Failure", f.Error.Message, "", bad)
	if it.Error = f.Error; t.failure == nil {
		t.failure = it
	}
	it.recall(earlier)
	if f.Error.Code == fault.AppCrashed {
		it.Outputs = t.apps
	}
	it.Figures, it.GoalExcerpt = t.lastScreens(f.Screen), t.goalAround(it.Source.At)
}

// recall takes up the checks, the command or the step that went wrong just before.
func (it *item) recall(earlier []*item) {
	for i, cause := range slices.Backward(earlier) {
		if cause.Checks == nil {
			if i == len(earlier)-1 {
				it.Diagnoses = cause.Diagnoses
				if cause.Tone == bad {
					it.Outputs, it.Guard, it.Approvals = cause.Outputs, cause.Guard, cause.Approvals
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
	it.Figures, it.GoalExcerpt = t.lastScreens(0), t.goalAround(it.Source.At)
	return it
}

// lastScreens pictures the last step, and then the screen at a failure, or where there is none, after that step.
func (t *timeline) lastScreens(atFailure int) (figures []*figure) {
	var step trace.Outcome
	if t.lastStep != nil {
		step = *t.lastStep.Step
	}
	// A step that found nothing to aim at would only repeat the failure's screen.
	if isAimless := step.Effect == action.NotSent && step.Point == nil && step.Box == (trace.Box{}); step.Screen != 0 && (!isAimless || atFailure == 0) {
		figures = append(figures, &figure{Caption: t.lastStep.Kind + ": " + t.lastStep.Title, screen: step.Screen, isMarked: true, aim: step.Aim})
	}
	switch {
	case atFailure != 0:
		return append(figures, &figure{Caption: atTheFailure, screen: atFailure, isMarked: figures == nil})
	case step.ScreenAfter != 0:
		return append(figures, &figure{Caption: "After it", screen: step.ScreenAfter})
	}
	return figures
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
