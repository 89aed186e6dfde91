package loop

import (
	"context"
	"errors"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

// A Result is how a run ended. It is what `run-task --json` prints.
type Result struct {
	Status Status `json:"status"`
	// Reason is empty for a completed run.
	Reason Reason `json:"reason"`
	// Diagnosis says in which way a run was stuck, such as "repeat_loop", or is [AppBroken].
	Diagnosis string   `json:"diagnosis,omitempty"`
	Verified  Verified `json:"verified"`
	// Recipe is empty if none was played or made.
	Recipe  RecipeUse `json:"recipe,omitempty"`
	Summary string    `json:"summary"`
	// Answer is what the model said or a recipe has read, if the task asked a question and the run completed.
	Answer string `json:"answer"`
	Steps  []Step `json:"steps"`
	// Checks is how the user's checks, or the separate look, stood when they were last run.
	Checks     []Verdict       `json:"checks,omitempty"`
	ModelCalls int             `json:"model_calls"`
	Tokens     providers.Usage `json:"tokens"`
	Time       Timing          `json:"time"`
	// RunDir holds the trace, its pictures, the launched apps' output and report.html.
	RunDir string       `json:"run_dir"`
	Error  *fault.Error `json:"error,omitempty"`
}

// A Status is the outcome in one word.
type Status string

// The statuses.
const (
	Completed Status = "completed"
	Failed    Status = "failed"
	Partial   Status = "partial" // it ended early
)

// A Reason says why a run did not complete.
type Reason string

// The reasons.
const (
	CheckFailed   Reason = "check_failed"
	StepFailed    Reason = "step_failed" // an exact step or a command
	Drift         Reason = "drift"       // a recipe did not fit, and no model could take over
	GaveUp        Reason = "gave_up"
	Stuck         Reason = "stuck"
	LimitReached  Reason = "limit"
	NeedsInput    Reason = "needs_input"
	Denied        Reason = "denied"
	DryRun        Reason = "dry_run"
	Cancelled     Reason = "cancelled"
	Interrupted   Reason = "interrupted" // by no person's wish. To end a run so, cancel it with a fault of this code as the cause
	AppCrashed    Reason = "app_crashed"
	ProviderFault Reason = "provider"
	DesktopFault  Reason = "desktop"
	BadUsage      Reason = "usage"
)

// isStop reports whether the run was ended from outside, which says nothing of the way that it took.
func (r Reason) isStop() bool { return r == Cancelled || r == Interrupted }

// AppBroken is the [Result.Diagnosis] of a run that gave up because the app is at fault.
const AppBroken = "app_broken"

// Verified says who vouches for a completed run.
type Verified string

// The kinds of proof.
const (
	ByChecks   Verified = "checks"
	ByReplay   Verified = "replay" // the recipe's end state
	ByModel    Verified = "model"  // a separate look
	Unverified Verified = "none"
)

// A RecipeUse is the most that a run has done with a recipe.
type RecipeUse string

// The uses, from the least.
const (
	Replayed RecipeUse = "replayed"
	Learned  RecipeUse = "learned"
	Repaired RecipeUse = "repaired"
)

// A Step is one action and what came of it.
type Step struct {
	// Action is the verb, and Description the whole action in words.
	Action      action.Verb `json:"action"`
	Description string      `json:"description"`
	// Note is the model's reason, on the first step of each batch.
	Note string `json:"note,omitempty"`
	// Source is "model", "replay", "exact" for a step that the user wrote, or "host" for another agent's.
	Source string        `json:"source"`
	Effect action.Effect `json:"effect"`
	// Skipped is set for an optional step that found nothing to do.
	Skipped bool `json:"skipped,omitempty"`
	// Seen says what differed afterwards, or why the action failed.
	Seen       []string            `json:"seen,omitempty"`
	Divergence []action.Divergence `json:"divergence,omitempty"`
	// Diagnosis is set if the run looked stuck after this step, and says in which way.
	Diagnosis string `json:"diagnosis,omitempty"`
	// Time includes the wait for the model, on the first step of each batch.
	Time Timing `json:"time"`
}

// A Verdict is the result of one check.
type Verdict struct {
	Check string `json:"check"`
	Holds bool   `json:"holds"`
	// Unknown is set for a check that does not hold because it could not be found out.
	Unknown bool `json:"unknown,omitempty"`
	// Got says what was found.
	Got string `json:"got,omitempty"`
	// Found quotes the file of a check that does not hold, or lists its folder. No model is told it.
	Found       string `json:"found,omitempty"`
	ModelJudged bool   `json:"model_judged,omitempty"`
	// HeldBefore is set for a check that was already true before the first action.
	HeldBefore bool `json:"held_before,omitempty"`
}

// Timing says where time went. What Model and Settling leave of Total is our own work, and apps starting.
type Timing struct {
	Total    time.Duration `json:"total_ns"`
	Model    time.Duration `json:"model_ns"`
	Settling time.Duration `json:"settling_ns"`
}

// An Event is news of a run. It has one field set.
type Event struct {
	// RunDir is the run's folder. It is told once, as soon as that exists.
	RunDir string
	// Busy names what the run has begun to wait for, such as "thinking".
	Busy string
	// Step has just been taken.
	Step *Step
	// Notice is something that went wrong, and is being dealt with.
	Notice string
	// Recipe says that one is replayed, has stopped fitting, or has been learned.
	Recipe string
}

// end makes the error for an ending that the loop itself decides on.
func end(reason Reason, format string, args ...any) *fault.Error {
	return fault.New(fault.Code(reason), format, args...)
}

// Unstarted returns the result of a run that err kept from starting, such as an error from opening the desktop.
func Unstarted(err error) Result {
	result := Result{Verified: Unverified, Steps: []Step{}}
	result.fail(err)
	return result
}

func (r *Result) fail(err error) {
	r.Error = fault.From(err)
	r.Reason = reasonFor(r.Error.Code)
	if r.Error.Code == "" && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)) {
		r.Reason, r.Error = Cancelled, fault.New(fault.Cancelled, "stopped before the task was done")
	}
	if _, isOfStep := errors.AsType[stepFailure](err); isOfStep {
		r.Reason = StepFailed
	}
	r.Status, r.Summary = Failed, r.Error.Message
	if r.Reason.isStop() || r.Reason == LimitReached || r.Reason == NeedsInput || r.Reason == DryRun {
		r.Status = Partial
	}
}

func reasonFor(code fault.Code) Reason {
	switch reason := Reason(code); reason {
	case CheckFailed, StepFailed, Drift, GaveUp, Stuck, LimitReached, NeedsInput, DryRun, Interrupted, AppCrashed, ProviderFault, BadUsage:
		return reason // these codes are spelled as their reasons are
	}
	switch code {
	case fault.BadReply:
		return Stuck
	case fault.HardDenied, fault.NeedsApproval, fault.ScreenLocked:
		return Denied
	case fault.Cancelled:
		return Cancelled
	case fault.NotFound, fault.Ambiguous: // of an app or a window that the user named
		return BadUsage
	}
	return DesktopFault
}
