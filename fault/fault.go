// Package fault is the error that every other package returns when a person, a
// model or a program should be able to act on it.
//
// Make one with [New], and read one with [CodeOf] or [From].
package fault

import (
	"errors"
	"fmt"
)

// A Code names a kind of fault. Codes are stable; messages are not.
type Code string

// The kinds of fault.
const (
	Usage    Code = "usage"    // a bad flag, setting, file or action
	Desktop  Code = "desktop"  // the desktop cannot be reached, seen or driven
	Provider Code = "provider" // the model cannot be reached, or will not answer
	BadReply Code = "bad_reply"

	NotFound        Code = "not_found"
	Ambiguous       Code = "ambiguous"
	Unsupported     Code = "unsupported" // the control cannot do what was asked
	StaleSnapshot   Code = "stale_snapshot"
	StaleScreenshot Code = "stale_screenshot"
	WindowGone      Code = "window_gone"
	WindowMinimized Code = "window_minimized"
	FocusFailed     Code = "focus_failed"
	AppHung         Code = "app_hung"
	AppCrashed      Code = "app_crashed"
	GuardFailed     Code = "guard_failed" // the action's guard does not hold
	Repeated        Code = "repeated"     // the action was tried, and is not sent again

	Busy          Code = "desktop_busy" // another run holds the desktop
	ScreenLocked  Code = "screen_locked"
	HardDenied    Code = "hard_denied"    // nothing can allow it
	NeedsApproval Code = "needs_approval" // nobody has allowed it
	Cancelled     Code = "cancelled_by_user"
)

// An Error says what went wrong, what was seen, and what to do about it.
type Error struct {
	Code Code `json:"code"`
	// Message is one lower-case line in the user's terms.
	Message string `json:"message"`
	// Evidence is what was seen, one line each.
	Evidence []string `json:"evidence,omitempty"`
	// Hint tells a person what to do. It is never shown to a model.
	Hint string `json:"hint,omitempty"`

	cause error
}

// New formats its message as [fmt.Errorf] does, so %w keeps a cause.
func New(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithEvidence adds lines of evidence and returns e.
func (e *Error) WithEvidence(lines ...string) *Error {
	e.Evidence = append(e.Evidence, lines...)
	return e
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// From describes any error as an Error: err's whole message, with the code,
// evidence and hint of the first Error in its chain. From(nil) is nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	described := Error{}
	if inner, ok := errors.AsType[*Error](err); ok {
		described = *inner
	}
	described.Message, described.cause = err.Error(), err
	return &described
}

// CodeOf returns the code of the first Error in err's chain, or "".
func CodeOf(err error) Code {
	if inner, ok := errors.AsType[*Error](err); ok {
		return inner.Code
	}
	return ""
}
