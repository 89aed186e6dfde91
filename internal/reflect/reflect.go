// Package reflect works out from a run's last steps why it is getting nowhere,
// and what to do about it. Call [Diagnose]. It does no input or output.
package reflect

import (
	"cmp"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/prompts"
)

// Memory is how many steps are looked back on, and so twice the longest loop that is seen.
const Memory = 40

// A Step is what is known of one action.
type Step struct {
	// Action names its target by a description or a point, and not by a mark.
	Action     action.Action
	Effect     action.Effect
	Code       fault.Code
	Divergence []action.Divergence
	// Before and After stand for the screen. Equal numbers mean equal screens, and 0 that no window is open.
	Before, After uint64
}

// A Class is one way of being stuck.
type Class string

// A Remedy is a cure that needs no model.
type Remedy string

// The remedies.
const (
	Refocus Remedy = "refocus" // give the window the keyboard again
	Rebind  Remedy = "rebind"  // take up the window that has opened in its place
	Wait    Remedy = "wait"    // give the app time
)

// A Stage says how far things have gone. Each does what the ones before it do, too.
type Stage int

// The stages.
const (
	Fine     Stage = iota
	Advising       // apply the remedy, and tell the model
	Refusing       // do not send the same action on the same screen again
	Stuck          // end the run
)

// A Diagnosis is the zero value if nothing is wrong.
type Diagnosis struct {
	Class  Class  `json:"class"`
	Stage  Stage  `json:"stage"`
	Remedy Remedy `json:"remedy,omitempty"`
	// Summary says what is wrong, and Hint what to do, both for a person.
	Summary string `json:"summary"`
	Hint    string `json:"-"`
	// Steps is how many of the last steps show it.
	Steps int `json:"steps"`

	tried []Step
}

// Diagnose returns the gravest diagnosis that steps bear out, and of equally grave ones the most specific.
func Diagnose(steps []Step) (gravest Diagnosis) {
	steps = creditLateEffects(steps[max(0, len(steps)-Memory):])
	for _, entry := range playbook {
		strength, shownBy := entry.detect(steps)
		if stage := entry.ladder.stageAt(strength); stage > gravest.Stage {
			gravest = Diagnosis{entry.class, stage, entry.remedy, entry.summary, cmp.Or(entry.hint, "see in the report what it tried, and say more in the task"), len(shownBy), shownBy}
		}
	}
	return gravest
}

// Refuses reports whether an action is not to be sent again on a screen.
func (d Diagnosis) Refuses(a action.Action, screen uint64) bool {
	return d.Stage >= Refusing && a.Verb != action.Wait &&
		slices.ContainsFunc(d.tried, func(s Step) bool { return s.Before == screen && s.Action.Resembles(a) })
}

// Advice is what to tell the model, or "".
func (d Diagnosis) Advice() (string, error) {
	if d.Stage == Fine {
		return "", nil
	}
	advice, err := prompts.Render("stuck-"+string(d.Class), d)
	if err != nil || d.Stage == Advising {
		return advice, err
	}
	return prompts.Render("refusing", struct{ Advice string }{advice})
}
